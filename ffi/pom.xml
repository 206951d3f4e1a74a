<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.warmsort</groupId>
    <artifactId>warmsort-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>warmsort-ffi</artifactId>
  <description>Thin closeable wrappers over the GPU drivers.</description>
</project>

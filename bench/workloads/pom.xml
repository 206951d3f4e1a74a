<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.warmsort</groupId>
    <artifactId>warmsort-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>warmsort-workloads</artifactId>
  <description>Inputs and result checks that the tests and the benchmark share. It uses no product code.</description>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.warmsort</groupId>
    <artifactId>warmsort-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>warmsort-bench</artifactId>
  <description>Times warmsort beside its peers, and checks their results.</description>

  <dependencies>
    <dependency>
      <groupId>io.warmsort</groupId>
      <artifactId>warmsort-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.warmsort</groupId>
      <artifactId>warmsort-workloads</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>

    <dependency>
      <groupId>io.warmsort</groupId>
      <artifactId>warmsort-daemon</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../peers</directory>
        <targetPath>peers</targetPath>
        <includes>
          <include>*.cu</include>
          <include>*.h</include>
          <include>*.py</include>
          <include>*.sh</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>

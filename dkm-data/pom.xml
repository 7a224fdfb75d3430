<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dkm-data</artifactId>
  <description>Readers for tables and images, and the demo data.</description>
  <properties>
    <module.name>dev.dkm.data</module.name>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.drewnoakes</groupId>
      <artifactId>metadata-extractor</artifactId>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>dkm-example-plugin</artifactId>
  <name>dkm-example-plugin</name>
  <description>A plugin as an outsider would write it.</description>
  <properties>
    <module.name>dev.dkm.example.plugin</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

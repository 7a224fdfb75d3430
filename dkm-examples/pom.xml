<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dkm-examples</artifactId>
  <packaging>pom</packaging>
  <name>dkm-examples</name>
  <description>The code that the manual shows.</description>
  <modules>
    <module>example-plugin</module>
    <module>example-programs</module>
    <module>example-service</module>
  </modules>
</project>

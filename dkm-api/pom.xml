<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dkm-api</artifactId>
  <name>dkm-api</name>
  <description>The types that users and plugins program against.</description>
  <properties>
    <module.name>dev.dkm.api</module.name>
  </properties>
  <dependencies/>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>dkm-advice</artifactId>
  <name>dkm-advice</name>
  <description>Explanations and suggestions.</description>
  <properties>
    <module.name>dev.dkm.advice</module.name>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
    </dependency>
  </dependencies>
</project>

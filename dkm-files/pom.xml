<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dkm-files</artifactId>
  <name>dkm-files</name>
  <description>The format of models and checkpoints, and the safe writing of files.</description>
  <properties>
    <module.name>dev.dkm.files</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-samples</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

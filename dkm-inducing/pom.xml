<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dkm</groupId>
    <artifactId>dkm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dkm-inducing</artifactId>
  <name>dkm-inducing</name>
  <description>Inducing-point deep kernel machines.</description>
  <properties>
    <module.name>dev.dkm.inducing</module.name>
  </properties>
  <dependencies>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.dkm</groupId>
      <artifactId>dkm-samples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

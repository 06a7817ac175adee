<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>applications</artifactId>
    <version>1</version>
  </parent>

  <artifactId>mybatis-plus</artifactId>
  <description>MyBatis-Plus without Hibernate</description>

  <dependencies>
    <dependency>
      <groupId>dev.idstarter</groupId>
      <artifactId>id-starter</artifactId>
      <version>${id-starter.version}</version>
    </dependency>
    <dependency>
      <groupId>com.baomidou</groupId>
      <artifactId>mybatis-plus-spring-${boot}-starter</artifactId>
      <version>${mybatis-plus.version}</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
  </dependencies>
</project>

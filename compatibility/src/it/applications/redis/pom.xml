<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>applications</artifactId>
    <version>1</version>
  </parent>

  <artifactId>redis</artifactId>
  <description>Redis without a JDBC library</description>

  <dependencies>
    <dependency>
      <groupId>dev.idstarter</groupId>
      <artifactId>id-starter</artifactId>
      <version>${id-starter.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.idstarter</groupId>
      <artifactId>test-servers</artifactId>
      <version>${id-starter.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

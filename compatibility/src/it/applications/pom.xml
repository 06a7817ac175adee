<?xml version="1.0" encoding="UTF-8"?>
<!-- Applications that know id-starter only as an installed jar. Each module is one classpath. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>applications</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>readme</module>
    <module>jpa</module>
    <module>mybatis</module>
    <module>mybatis-plus</module>
    <module>data-jdbc</module>
    <module>mongodb</module>
    <module>r2dbc</module>
    <module>redis</module>
    <module>remote</module>
    <module>service</module>
    <module>public-ids</module>
  </modules>

  <properties>
    <id-starter.version>@project.version@</id-starter.version>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <maven.compiler.proc>none</maven.compiler.proc>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>target/${boot}</directory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The second root holds only what names a type that moved between the Boot versions. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/src/test/${boot}</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <failIfNoTests>true</failIfNoTests>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>boot3</id>
      <properties>
        <boot>boot3</boot>
        <boot.version>3.5.16</boot.version>
        <mybatis-starter.version>3.0.5</mybatis-starter.version>
        <mybatis-test.version>3.0.5</mybatis-test.version>
        <mybatis-plus.version>3.5.18</mybatis-plus.version>
      </properties>
    </profile>
    <profile>
      <id>boot4</id>
      <properties>
        <boot>boot4</boot>
        <boot.version>4.2.0</boot.version>
        <mybatis-starter.version>4.1.0</mybatis-starter.version>
        <mybatis-test.version>4.0.1</mybatis-test.version>
        <mybatis-plus.version>3.5.17</mybatis-plus.version>
      </properties>
    </profile>
  </profiles>
</project>

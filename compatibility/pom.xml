<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.idstarter</groupId>
    <artifactId>id-starter-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>compatibility</artifactId>
  <packaging>pom</packaging>
  <name>compatibility</name>
  <description>Builds and tests outside applications against the installed jars, on Boot 3.5 and Boot 4</description>

  <properties>
    <invoker.skip>${skipTests}</invoker.skip>
    <applications.goals>test</applications.goals>
    <applications.boot4-goals>${applications.goals}</applications.boot4-goals>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.idstarter</groupId>
      <artifactId>id-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.idstarter</groupId>
      <artifactId>test-servers</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <configuration>
          <cloneProjectsTo>${project.build.directory}/it</cloneProjectsTo>
          <cloneClean>true</cloneClean>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <filterProperties>
            <boot3Goals>${applications.goals}</boot3Goals>
            <boot4Goals>${applications.boot4-goals}</boot4Goals>
          </filterProperties>
          <scriptVariables>
            <readme>${project.parent.basedir}/README.md</readme>
          </scriptVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

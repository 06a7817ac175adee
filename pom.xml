<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>dev.idstarter</groupId>
  <artifactId>id-starter-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>
  <name>id-starter-parent</name>
  <description>Unique business IDs for Spring Boot applications</description>

  <modules>
    <module>test-servers</module>
    <module>id-starter-autoconfigure</module>
    <module>id-starter</module>
    <module>sample-app</module>
    <module>compatibility</module>
  </modules>

  <properties>
    <java.version>17</java.version>
    <skipTests>false</skipTests>
    <!-- Failsafe ignores -DskipTests unless it is passed on. -->
    <skipITs>${skipTests}</skipITs>
    <!-- A test JVM lives too briefly to gain from the optimising compiler. -->
    <quick-jvm>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</quick-jvm>
    <maven.test.skip>false</maven.test.skip>
    <fault-run.skip>${maven.test.skip}</fault-run.skip>
    <!-- Surefire and Failsafe read these two. -->
    <argLine>${quick-jvm} -Dservers.in-memory=true</argLine>
    <excludedGroups>slow</excludedGroups>
    <error-prone.args>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-test-sources/.* -XepOpt:NullAway:OnlyNullMarked=true</error-prone.args>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.idstarter</groupId>
        <artifactId>id-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idstarter</groupId>
        <artifactId>id-starter-autoconfigure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.idstarter</groupId>
        <artifactId>test-servers</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <excludePackageNames>dev.idstarter.internal,dev.idstarter.internal.*</excludePackageNames>
            <doclint>all,-missing</doclint>
            <detectOfflineLinks>false</detectOfflineLinks>
            <quiet>true</quiet>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The tests with the tag "slow", and every application of the compatibility module. -->
    <profile>
      <id>slow</id>
      <properties>
        <groups>slow</groups>
        <excludedGroups/>
      </properties>
    </profile>
    <!-- A test that -Dtest names runs whatever its tag. -->
    <profile>
      <id>named-tests</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <groups/>
        <fault-run.skip>true</fault-run.skip>
        <excludedGroups/>
      </properties>
    </profile>
    <!-- Spotless and Error Prone on all code, NullAway on the main source. A warning fails the build. -->
    <profile>
      <id>lint</id>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.args} -Xep:NullAway:ERROR</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${error-prone.args} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

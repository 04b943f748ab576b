<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.embeddedbroker</groupId>
    <artifactId>embedded-broker</artifactId>
    <version>0.3.0</version>
  </parent>

  <!-- No example inherits from this. It builds a copy of each as a user would, against installed jars. -->
  <artifactId>examples</artifactId>
  <packaging>pom</packaging>
  <name>Embedded Broker examples</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>junit-extension</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>schema-registry</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>junit4-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>testng-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>spock-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>quarkus-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>micronaut-adapter</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <configuration>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <cloneProjectsTo>${project.build.directory}/projects</cloneProjectsTo>
          <!-- A repository of their own, so that nothing is installed into the user's. -->
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>../config/examples-settings.xml</settingsFile>
          <postBuildHookScript>../../../../config/check-example</postBuildHookScript>
          <mergeUserSettings>true</mergeUserSettings>
          <goals>
            <goal>test</goal>
          </goals>
          <mavenOpts>${argLine}</mavenOpts>
          <properties>
            <argLine>${argLine}</argLine>
            <failIfNoTests>true</failIfNoTests>
          </properties>
          <skipInstallation>${skipTests}</skipInstallation>
          <skipInvocation>${skipTests}</skipInvocation>
          <streamLogsOnFailures>true</streamLogsOnFailures>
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

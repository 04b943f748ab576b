<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.embeddedbroker</groupId>
    <artifactId>embedded-broker</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>search</artifactId>
  <name>Embedded Broker fault search</name>

  <properties>
    <module.name>dev.embeddedbroker.search</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.embeddedbroker</groupId>
      <artifactId>broker-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

plugins { java }

repositories {
  mavenLocal { content { includeGroup("dev.embeddedbroker") } }
  mavenCentral()
}

dependencies {
  implementation("org.apache.kafka:kafka-clients:4.4.0")
  testImplementation("dev.embeddedbroker:junit-extension:0.3.0")
  testImplementation("org.junit.jupiter:junit-jupiter:6.1.3")
  testRuntimeOnly("org.junit.platform:junit-platform-launcher")
  testRuntimeOnly("org.slf4j:slf4j-nop:1.7.36")
}

tasks.test {
  useJUnitPlatform()
  // Gradle keeps its own -D options from the tests.
  systemProperties(providers.systemPropertiesPrefixedBy("embeddedbroker.").get())
  // Otherwise it leaves out the broker's report.
  testLogging.exceptionFormat = org.gradle.api.tasks.testing.logging.TestExceptionFormat.FULL
}

<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <root level="ERROR">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>

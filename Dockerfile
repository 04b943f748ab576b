# Build the jar first: mvn -q package -DskipTests -pl standalone -am
ARG JAVA_IMAGE=eclipse-temurin:21-jre
FROM ${JAVA_IMAGE}
COPY standalone/target/embedded-broker.jar /embedded-broker.jar
USER 65534
EXPOSE 9092
ENTRYPOINT ["java", "-jar", "/embedded-broker.jar", "--host", "0.0.0.0"]
CMD ["--advertised-host", "localhost"]

# From the root of the checkout:
#   mvn -Dmaven.test.skip package && docker build --file docker/Dockerfile --tag rejob:VERSION .
# The base needs Java 25 on its PATH, and no shell. A build option that rewrites the jars' modification times voids the
# ahead-of-time cache; the JVM then warns and starts without it.
ARG BASE_IMAGE=eclipse-temurin:25-jre

FROM ${BASE_IMAGE} AS application
WORKDIR /opt/rejob
# The libraries change least often.
COPY target/quarkus-app/lib/ lib/
COPY target/quarkus-app/app/ app/
COPY target/quarkus-app/quarkus/ quarkus/
COPY target/quarkus-app/quarkus-run.jar docker/jvm.options ./

# An ahead-of-time cache fits only the runtime and the jars that it was recorded with, so it is recorded here.
FROM application AS training
COPY target/training/ /tmp/classes/
RUN ["java", "-cp", "/tmp/classes", "dev.rejob.training.Training", "/opt/rejob", "/opt/rejob/jvm.options", "serve", "/tmp/rejob.aot"]

FROM application
COPY --from=training /tmp/rejob.aot ./
LABEL org.opencontainers.image.title="Rejob" \
      org.opencontainers.image.description="An admission webhook for updates to Kubernetes Jobs"
# glibc otherwise keeps up to eight arenas for each core of the node.
ENV MALLOC_ARENA_MAX=1
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8443 9000
ENTRYPOINT ["java", "@/opt/rejob/jvm.options", "-XX:AOTCache=/opt/rejob/rejob.aot", "-jar", "/opt/rejob/quarkus-run.jar"]
CMD ["--help"]

package dev.rejob.runs;

import dev.rejob.JobBuilder;
import dev.rejob.cli.Cli;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What stands beside a Job in its namespace: volume claims, a database, a quota, and a person with the command line. */
final class Neighbours {
    static final String CLAIM = """
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
             spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
            """;

    private Neighbours() {}

    static String claim(String name) {
        return CLAIM.replace("data}", name + "}");
    }

    /** It selects the pods that have its name as their {@code app}. */
    static String service(String name) {
        return "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {clusterIP: None, selector: {app: %1$s}}}"
                .formatted(name);
    }

    static String alias(String name, String host) {
        return "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: ExternalName, externalName: %s}}"
                .formatted(name, host);
    }

    /** It has no replicas, so that a test makes its pods when it wants them. The maps add to its container and its pod. */
    static String deployment(String name, String container, String pod) {
        return object("""
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: %s},
                 spec: {replicas: 0, selector: {matchLabels: {app: %1$s}},
                        template: {metadata: {labels: {app: %1$s}}, spec: {containers: [{name: c, image: 'server:1'}]}}}}
                """.formatted(name)).container(container).pod(pod).text();
    }

    /** A pod behind the Service of that name, with the claims named. */
    static String pod(String name, String service, String... claims) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s}}, spec: {containers: [{name: c, image: 'server:1'}], volumes: [%s]}}"
                .formatted(
                        name,
                        service,
                        Stream.of(claims)
                                .map("{name: %1$s, persistentVolumeClaim: {claimName: %1$s}}"::formatted)
                                .collect(Collectors.joining(", ")));
    }

    /** Any object, in the form that a chart of {@link RunSite} takes. */
    static JobBuilder object(String yaml) {
        return new JobBuilder(Trees.yaml(yaml));
    }

    static JobBuilder named(JobBuilder job, String name) {
        return job.metadata("{name: " + name + "}");
    }

    /** The controller that lifts a claim's protection finalizer does not run in the sandbox. */
    static void deleteClaim(Namespace namespace) {
        deleteClaim(namespace, "data");
    }

    static void deleteClaim(Namespace namespace, String name) {
        String path = namespace.path("persistentvolumeclaims/" + name);
        namespace.api().delete(path).orThrow();
        namespace.api().patch(path, Api.MERGE_PATCH, "{\"metadata\":{\"finalizers\":null}}");
        Wait.until("the claim to go", () -> !namespace.api().answers(path));
    }

    /** Returns once the API server refuses a Job beyond those that exist. */
    static void fillJobQuota(Namespace namespace) {
        namespace.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: jobs}, spec: {hard: {count/jobs.batch: %d}}}"
                        .formatted(namespace.api().list(namespace.jobsPath()).size()));
        Wait.until("the quota to hold", () -> probe(namespace).contains("exceeded quota"));
    }

    static void liftJobQuota(Namespace namespace) {
        namespace.api().delete(namespace.path("resourcequotas/jobs")).orThrow();
        Wait.until("the quota to go", () -> !probe(namespace).contains("quota"));
    }

    /** Rejob writes JobRuns in the background. A command whose own write comes second asks to be repeated, and is. */
    static Result rejob(Namespace namespace, String... arguments) {
        return Wait.forValue(
                "a moment at which the JobRun does not change",
                () -> Optional.of(Cli.piped(namespace, "", arguments))
                        .filter(result -> !result.stderr().contains(" changed just now, and ")));
    }

    private static String probe(Namespace namespace) {
        return namespace
                .api()
                .post(
                        namespace.jobsPath() + "?dryRun=All",
                        named(JobBuilder.job(), "probe").json())
                .message();
    }
}

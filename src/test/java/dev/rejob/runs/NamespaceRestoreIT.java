package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.CLAIM;
import static dev.rejob.runs.Neighbours.deleteClaim;
import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.Neighbours.object;
import static dev.rejob.runs.Neighbours.rejob;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A namespace is backed up, deleted and restored. Velero itself is not run: its requests are played. */
class NamespaceRestoreIT {
    enum Restorer {
        VELERO,
        KUBECTL
    }

    enum Order {
        JOBS_FIRST,
        JOBRUNS_FIRST,
        /** Velero restores no Job that has completed. */
        NO_JOBS
    }

    private static final JobBuilder MIGRATE = job("when-changed").image("migrate:1");

    /** The backup holds the Job that ran. */
    private static final JobBuilder INIT = named(job("once"), "init").image("init:1");

    /** The backup holds a skipped Job. */
    private static final JobBuilder SEED = named(job("once"), "seed").image("seed:1");

    private final RunSite site = new RunSite(Sandbox.shared().namespace());
    private final Namespace namespace = site.namespace;

    static Stream<Arguments> restores() {
        List<Arguments> all = new ArrayList<>();
        for (Restorer restorer : Restorer.values()) {
            for (Order order : Order.values()) {
                all.add(Arguments.of(restorer, order, true));
                all.add(Arguments.of(restorer, order, false));
            }
        }
        return Tier.pick(Stream.of(Arguments.of(Restorer.VELERO, Order.JOBS_FIRST, true)), all.stream());
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @ParameterizedTest(name = "{0}, {1}, with volumes: {2}")
    @MethodSource("restores")
    void noOnceJobRunsUnaskedAndLostDataIsMigrated(Restorer restorer, Order order, boolean withVolumes) {
        namespace.apply(object(CLAIM).spec("{volumeName: disk-1}").text());
        Stream.of(INIT, SEED, SEED, MIGRATE, MIGRATE).forEach(site::again);
        Wait.until(
                "the outcomes",
                () -> Stream.of("init", "seed", "migrate")
                        .allMatch(key -> site.jobRun(key).text().contains("Succeeded")));
        List<JsonNode> claims = backUp(restorer, "persistentvolumeclaims");
        List<JsonNode> jobs = backUp(restorer, "jobs");
        List<JsonNode> jobRuns = backUp(restorer, "jobruns");
        recreateNamespace();

        if (withVolumes) {
            restore(restorer, "persistentvolumeclaims", claims);
        } else if (order != Order.NO_JOBS) {
            namespace.apply(CLAIM);
        }
        if (order == Order.JOBS_FIRST) {
            restore(restorer, "jobs", jobs);
        }
        restore(restorer, "jobruns", jobRuns);
        if (order == Order.JOBRUNS_FIRST) {
            restore(restorer, "jobs", jobs);
        }
        Stream.of("init", "seed", "migrate").forEach(site::awaitEnd);
        assertThat(site.images()).containsOnlyOnce("init:1", "seed:1");

        site.again(MIGRATE);
        if (withVolumes) {
            Stream.of(INIT, SEED).forEach(this::deployOnSurvivingData);
            assertThat(site.images()).containsOnlyOnce("init:1", "seed:1");
        } else {
            assertThat(runsOf("migrate:1")).isGreaterThan(1);
            Stream.of(INIT, SEED).forEach(this::deployOnLostData);
            assertThat(List.of(runsOf("init:1"), runsOf("seed:1"))).containsOnly(2L);
        }
    }

    /** A restored claim is a new object, so Rejob may ask whether the data is the same. */
    private void deployOnSurvivingData(JobBuilder job) {
        site.delete(job.name());
        Response first = site.create(job);
        if (!first.succeeded()) {
            assertThat(first.message()).contains("rejob remember");
            rejob(namespace, "remember", job.name()).orThrow();
        }
        site.again(job);
    }

    private void deployOnLostData(JobBuilder job) {
        site.delete(job.name());
        Response first = site.create(job);
        assertThat(first.status()).as(first.text()).isEqualTo(403);
        assertThat(first.message()).contains("rejob forget");
        rejob(namespace, "forget", job.name()).orThrow();
        site.again(job);
        site.again(job);
    }

    private long runsOf(String image) {
        return site.images().stream().filter(image::equals).count();
    }

    private List<JsonNode> backUp(Restorer restorer, String resource) {
        if (restorer == Restorer.VELERO) {
            return namespace.api().list(path(resource));
        }
        return Trees.list(
                Trees.yaml(namespace.kubectl().ok("get", resource, "-o", "yaml").stdout())
                        .path("items"));
    }

    private void recreateNamespace() {
        String path = "/api/v1/namespaces/" + namespace.name();
        deleteClaim(namespace);
        namespace.api().delete(path).orThrow();
        Wait.until("the namespace to go", () -> !namespace.api().answers(path));
        namespace.cluster().namespaceNamed(namespace.name(), Map.of());
    }

    /** Both tools go on after a Job that is refused, and after a JobRun that exists already. */
    private void restore(Restorer restorer, String resource, List<JsonNode> objects) {
        for (JsonNode saved : objects) {
            ObjectNode copy = saved.deepCopy();
            if (resource.equals("jobs")) {
                // Kubernetes refuses a Job that brings the selector of another.
                copy.withObject("/spec").remove("selector");
                List<String> uidLabels = List.of("controller-uid", "batch.kubernetes.io/controller-uid");
                copy.withObject("/spec/template/metadata/labels").remove(uidLabels);
            }
            String answer = restorer == Restorer.VELERO
                    ? namespace
                            .api()
                            .post(path(resource) + "?fieldManager=velero", asVeleroSends(copy))
                            .message()
                    : namespace
                            .kubectl()
                            .stdin(copy.toString())
                            .run("create", "-f", "-")
                            .stderr();
            assertThat(answer).doesNotContain("is invalid");
        }
    }

    private static ObjectNode asVeleroSends(ObjectNode object) {
        object.remove("status");
        object.withObject("/metadata")
                .remove(List.of("uid", "resourceVersion", "creationTimestamp", "generation"))
                .withObject("/labels")
                .put("velero.io/backup-name", "nightly")
                .put("velero.io/restore-name", "nightly-1");
        return object;
    }

    private String path(String resource) {
        return switch (resource) {
            case "jobs" -> namespace.jobsPath();
            case "jobruns" -> "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns";
            default -> namespace.path(resource);
        };
    }
}

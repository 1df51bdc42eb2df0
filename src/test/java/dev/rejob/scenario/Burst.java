package dev.rejob.scenario;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Retried;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many Jobs under {@code recreate} that are changed at once, while bystanders deploy beside them. */
final class Burst {
    private final Namespace namespace;
    private final int jobs;
    private final List<Retried> changes = new ArrayList<>();
    private final List<Retried> bystanders = new ArrayList<>();
    private Duration time = Duration.ZERO;

    Burst(Namespace namespace, int jobs, int envEntries) {
        this.namespace = namespace;
        this.jobs = jobs;
        JobBuilder manifest = JobBuilder.job("recreate")
                .edit(job -> IntStream.range(0, envEntries)
                        .forEach(i -> job.withArray("/spec/template/spec/containers/0/env")
                                .addObject()
                                .put("name", "SETTING_NUMBER_" + i)
                                .put("value", "a-value-of-an-ordinary-length-for-setting-" + i)));
        IntStream.range(0, jobs).forEach(i -> create(manifest, "job-" + i));
        create(manifest, "previewed");
        create(manifest.setting("on-change", "keep"), "kept");
        Wait.until("the Jobs to start", () -> stored().noneMatch(Job::awaitsController));
    }

    Burst run() {
        long start = System.nanoTime();
        ExecutorService clients = Executors.newFixedThreadPool(jobs);
        List<CompletableFuture<Retried>> calls = IntStream.range(0, jobs)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> change("job-" + i, WaitingDeploy.RETRIES), clients))
                .toList();
        clients.shutdown();
        do {
            bystanders.add(change("kept", 0));
            bystanders.add(change("previewed?dryRun=All", 0));
            Wait.sleep(Duration.ofMillis(500));
        } while (!clients.isTerminated());
        calls.forEach(call -> changes.add(call.join()));
        time = Duration.ofNanos(System.nanoTime() - start);
        return this;
    }

    void assertFlawless() {
        assertThat(outcomes(changes)).as(toString()).isEqualTo(Map.of("ok", (long) jobs));
        assertThat(outcomes(bystanders)).as(toString()).containsOnlyKeys("ok");
        List<Job> replaced =
                stored().filter(job -> job.name().startsWith("job-")).toList();
        assertThat(replaced)
                .allMatch(
                        job -> job.podSpec().at("/containers/0/image").asText().equals("shop:2"))
                .noneMatch(job -> job.annotation(Markers.TICKET).isPresent())
                .extracting(Job::uid)
                .containsExactlyInAnyOrderElementsOf(changes.stream()
                        .map(call -> call.response().json().at("/metadata/uid").asText())
                        .toList());
        Wait.until("an Event for each swap", () -> swapEvents().size() >= jobs);
        assertThat(swapEvents()).hasSize(jobs);
    }

    int retries() {
        return changes.stream().mapToInt(Retried::retries).sum();
    }

    /** Frees a shared control plane of the Jobs and their pods. */
    void remove() {
        namespace.api().delete(namespace.jobsPath()).orThrow();
    }

    @Override
    public String toString() {
        return "%s in %d s with %d retries at most; bystanders %s, the slowest in %d ms"
                .formatted(
                        outcomes(changes),
                        time.toSeconds(),
                        changes.stream().mapToInt(Retried::retries).max().orElse(0),
                        outcomes(bystanders),
                        bystanders.stream()
                                .mapToLong(call -> call.time().toMillis())
                                .max()
                                .orElse(0));
    }

    private void create(JobBuilder manifest, String name) {
        namespace
                .api()
                .post(
                        namespace.jobsPath(),
                        manifest.metadata("{name: " + name + "}").json())
                .orThrow();
    }

    private Retried change(String job, int retries) {
        return Retried.call(
                retries,
                () -> namespace
                        .api()
                        .patch(namespace.jobPath(job), Api.STRATEGIC_PATCH, Trees.yaml(Site.imagePatch("shop:2"))));
    }

    private Stream<Job> stored() {
        return namespace.api().list(namespace.jobsPath()).stream().map(job -> new Job(job.deepCopy()));
    }

    private List<JsonNode> swapEvents() {
        return namespace.api().list(namespace.path("events") + "?fieldSelector=reason%3DRecreated");
    }

    private static Map<String, Long> outcomes(List<Retried> calls) {
        return calls.stream().collect(groupingBy(call -> outcome(call.response()), counting()));
    }

    private static String outcome(Response response) {
        return response.succeeded()
                ? "ok"
                : response.status() + " " + Text.clip(response.message().replaceAll("job-\\d+|[0-9a-f-]{36}", ""), 160);
    }
}

package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.NONE;
import static dev.rejob.bench.Report.Target.atMost;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Retried;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Many Complete Jobs that are changed at once, each by a client of its own, and a {@code keep} Job beside them. */
record BurstTimings(Sandbox sandbox, Namespace bystander, int jobs) {
    private static final int ENV_ENTRIES = 60;
    private static final Duration PAUSE = Duration.ofMillis(200);

    static void measure(Rig rig) {
        try (Sandbox sandbox = rig.sandbox().start()) {
            Namespace bystander = sandbox.namespace("bystander", Map.of("rejob.dev/on-change", "keep"));
            BenchJob.createFinished(bystander, job("kept", 1));
            new BurstTimings(sandbox, bystander, rig.pick(200, 10)).compare(new Namespace(rig.cluster(), Rig.STOCK));
        }
    }

    private void compare(Namespace stock) {
        Namespace recreating = sandbox.namespace("burst", BenchJob.RECREATE);
        var idle = new Samples();
        for (int i = 0; i < jobs / 4; i++) {
            keep(idle);
        }
        double plain = burst(stock, new Samples(), i -> {
            stock.api().delete(stock.jobPath(name(i))).orThrow();
            return stock.api().post(stock.jobsPath(), job(name(i), 2));
        });
        var busy = new Samples();
        double swaps = burst(
                recreating,
                busy,
                i -> Retried.call(WaitingDeploy.RETRIES, () -> BenchJob.changeImage(recreating, name(i), 2))
                        .response());
        Report.ratio(jobs + " swaps at once", "ms", swaps, plain, atMost(12), "as many deletes and creates");
        Report.ratio(
                "  a keep update meanwhile, median", "ms", busy.median(), idle.median(), atMost(10), "an idle one");
        Report.ratio("  the slowest", "ms", busy.most(), idle.median(), NONE, "the same");
        Report.alone("  the pod's peak RSS then", "MiB", Rig.sum(sandbox, Rig::peakMemory), NONE);
    }

    /** Returns the milliseconds until the last client has its new Job. The baseline has the bystander's load too. */
    private double burst(Namespace namespace, Samples keeps, IntFunction<Response> change) {
        Set<String> before = createFinished(namespace);
        var time = new Samples();
        CompletableFuture<List<Response>> all =
                CompletableFuture.supplyAsync(() -> time.time(() -> atOnce(change)), task -> new Thread(task).start());
        do {
            Wait.sleep(PAUSE);
            keep(keeps);
        } while (!all.isDone());
        Set<String> answered = uids(all.join().stream().map(Response::orThrow).toList());
        List<JsonNode> stored = stored(namespace);
        Rig.require(answered.equals(uids(stored)) && Collections.disjoint(before, answered), "a Job is the old one");
        Rig.require(stored.stream().allMatch(job -> BenchJob.version(job) == 2), "a Job has the old image");
        namespace.api().delete(namespace.jobsPath()).orThrow();
        Wait.until(
                "the pods to go",
                () -> namespace.api().list(namespace.path("pods")).isEmpty());
        return time.first();
    }

    /** This also opens the clients' connections. */
    private Set<String> createFinished(Namespace namespace) {
        try (var kubelet = new BusyKubelet(namespace)) {
            atOnce(i -> namespace.api().post(namespace.jobsPath(), job(name(i), 1)))
                    .forEach(Response::orThrow);
            Wait.until("a pod for each Job", () -> kubelet.ran().size() >= jobs);
            Wait.until(
                    "the Jobs to be Complete",
                    () -> stored(namespace).stream()
                            .allMatch(job -> job.path("status").has("completionTime")));
        }
        return uids(stored(namespace));
    }

    private List<Response> atOnce(IntFunction<Response> call) {
        ExecutorService clients = Executors.newFixedThreadPool(jobs);
        var calls = IntStream.range(0, jobs)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), clients))
                .toList();
        clients.shutdown();
        return calls.stream().map(CompletableFuture::join).toList();
    }

    private void keep(Samples times) {
        Response kept = times.time(() -> BenchJob.changeImage(bystander, "kept", 2));
        Rig.require(
                BenchJob.version(kept.orThrow()) == 1 && kept.warnings().get(0).contains("was kept"), kept.text());
    }

    private static List<JsonNode> stored(Namespace namespace) {
        return namespace.api().list(namespace.jobsPath()).stream()
                .filter(job -> job.at("/metadata/name").asText().startsWith("burst-"))
                .toList();
    }

    private static Set<String> uids(List<JsonNode> jobs) {
        return jobs.stream().map(job -> job.at("/metadata/uid").asText()).collect(Collectors.toSet());
    }

    private static ObjectNode job(String name, int version) {
        return BenchJob.withEnv(BenchJob.job(name, version), ENV_ENTRIES);
    }

    private static String name(int index) {
        return "burst-" + index;
    }
}

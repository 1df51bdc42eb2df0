package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.NONE;
import static dev.rejob.bench.Report.Target.atMost;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.bench.Bench.Row;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Creates that run memory decides on, in turn with plain ones, as their namespace fills up. */
record CreateTimings(Rig rig, Sandbox sandbox, RememberedJobs jobs, Namespace stock) {
    /** Lets the Job controller and Rejob's watch finish with one create before the next is timed. */
    private static final Duration PAUSE = Duration.ofMillis(60);

    private record Round(double plain, double skipped, double remembered, double later, double memory) {}

    static void measure(Rig rig, Set<Row> rows) {
        try (Sandbox sandbox = rig.sandbox().start()) {
            var timings = new CreateTimings(
                    rig, sandbox, RememberedJobs.in(sandbox.namespace()), new Namespace(rig.cluster(), Rig.STOCK));
            if (rows.contains(Row.CREATE)) {
                timings.amongJobs();
            }
            if (rows.contains(Row.JOBRUNS)) {
                timings.amongJobRuns();
            }
        }
    }

    private void amongJobs() {
        int many = rig.pick(2000, 100);
        addJobs(0, many / 10);
        Round few = round("few-jobs");
        String among = " among %,d Jobs".formatted(many / 10);
        Report.ratio("A skipped create" + among, "ms", few.skipped, few.plain, atMost(4), "a plain create");
        Report.ratio("  one that runs and is remembered", "ms", few.remembered, few.plain, NONE, "the same");
        underABlanket();
        withInputs();
        withLongHistory();
        addJobs(many / 10, many);
        Round all = round("all-jobs");
        Report.ratio(
                "A skipped create among %,d Jobs".formatted(many),
                "ms",
                all.skipped,
                few.skipped,
                atMost(1.3),
                "one" + among);
        Report.ratio(
                "  a key's first create there",
                "ms",
                all.remembered,
                all.later,
                atMost(1.5),
                "its second, which runs too");
    }

    private void underABlanket() {
        Namespace blanket = sandbox.namespace("blanket", Map.of("rejob.dev/run", "when-changed"));
        var plain = new Samples();
        var covered = new Samples();
        for (int i = 0; i < rig.pick(40, 3); i++) {
            create(stock, BenchJob.job("migrate", 1), plain);
            create(blanket, BenchJob.job("migrate", 1), covered);
        }
        Report.ratio("A create under a blanket", "ms", covered.median(), plain.median(), atMost(1.1), "a plain create");
    }

    private void withInputs() {
        var hook = new HookWithInputs(sandbox.namespace(), 10, 0);
        var plain = new Samples();
        var skipped = new Samples();
        for (int i = 0; i < rig.pick(40, 3); i++) {
            create(stock, HookWithInputs.job("migrate"), plain);
            hook.upgrade(skipped);
        }
        Report.ratio(
                "A skip with 5 Secrets, 3 claims, 2 Services, Helm",
                "ms",
                skipped.median() / HookWithInputs.HOOKS,
                plain.median(),
                atMost(9),
                "a plain create");
    }

    private void withLongHistory() {
        int many = rig.pick(256, 8);
        var lengthy = new HookWithInputs(sandbox.namespace(), many, 500_000);
        var brief = new HookWithInputs(sandbox.namespace(), 2, 500_000);
        var ofLengthy = new Samples();
        var ofBrief = new Samples();
        for (int i = 0; i < rig.pick(15, 3); i++) {
            lengthy.upgrade(ofLengthy);
            brief.upgrade(ofBrief);
        }
        Report.ratio(
                "Two skipped hooks, %d revisions of 500 KB".formatted(many),
                "ms",
                ofLengthy.median(),
                ofBrief.median(),
                atMost(2),
                "the same with 2");
        lengthy.namespace().api().delete(lengthy.namespace().path("secrets")).orThrow();
    }

    private void amongJobRuns() {
        int many = rig.pick(10_000, 200);
        addJobRuns(0, many / 10);
        // So that the two rounds differ in the JobRuns, and not in what has been compiled.
        round("first");
        Round few = round("few");
        addJobRuns(many / 10, many);
        Round all = round("all");
        String among = " among %,d JobRuns".formatted(many);
        Report.ratio("A skipped create" + among, "ms", all.skipped, few.skipped, atMost(1.2), Scale.TENTH);
        Report.ratio("  one that is remembered", "ms", all.remembered, few.remembered, atMost(1.2), Scale.TENTH);
        Report.ratio("  the pod's anonymous memory then", "MiB", all.memory, few.memory, atMost(1.2), Scale.TENTH);
    }

    private Round round(String prefix) {
        var plain = new Samples();
        var skipped = new Samples();
        var remembered = new Samples();
        var later = new Samples();
        for (int i = 0; i < rig.pick(40, 3); i++) {
            String name = prefix + "-" + i;
            create(stock, BenchJob.job(name, 1), plain);
            remove(jobs.namespace(), jobs.skip(skipped));
            for (Samples times : List.of(remembered, later)) {
                jobs.remember(name, times);
                jobs.namespace().kubelet().fail(name, 1, "");
                remove(jobs.namespace(), name);
            }
        }
        return new Round(
                plain.median(),
                skipped.median(),
                remembered.median(),
                later.median(),
                Rig.sum(sandbox, Rig::anonymousMemory));
    }

    private static void create(Namespace namespace, ObjectNode job, Samples times) {
        times.time(() -> namespace.api().post(namespace.jobsPath(), job)).orThrow();
        remove(namespace, job.at("/metadata/name").asText());
    }

    /** Jobs that the Job controller leaves alone, each with the Event that its first pod would have brought. */
    private void addJobs(int from, int to) {
        Namespace namespace = jobs.namespace();
        IntStream.range(from, to).parallel().forEach(i -> {
            JsonNode stored = namespace
                    .api()
                    .post(namespace.jobsPath(), BenchJob.idle(BenchJob.job("other-" + i, 1)))
                    .orThrow()
                    .path("metadata");
            namespace
                    .api()
                    .post(namespace.path("events"), Trees.yaml("""
                    metadata: {name: other-%d}
                    reason: SuccessfulCreate
                    firstTimestamp: %s
                    involvedObject: {kind: Job, namespace: %s, name: other-%1$d, uid: %s, resourceVersion: %s}
                    """.formatted(
                                    i,
                                    stored.path("creationTimestamp"),
                                    namespace.name(),
                                    stored.path("uid"),
                                    stored.path("resourceVersion"))))
                    .orThrow();
        });
        Wait.sleep(Duration.ofSeconds(rig.pick(3, 1)));
    }

    static void remove(Namespace namespace, String job) {
        Wait.sleep(PAUSE);
        namespace.api().delete(namespace.jobPath(job)).orThrow();
        Wait.sleep(PAUSE);
    }

    /** Copies of a JobRun that Rejob wrote, under other keys of the same namespace. */
    private void addJobRuns(int from, int to) {
        JsonNode model = sandbox.api()
                .get(jobs.jobRunsPath() + "/" + RememberedJobs.DONE)
                .orThrow();
        IntStream.range(from, to).parallel().forEach(i -> {
            ObjectNode copy = model.deepCopy();
            copy.putObject("metadata").put("name", "key-" + i).set("labels", model.at("/metadata/labels"));
            copy.withObject("/spec").put("key", "key-" + i);
            sandbox.api().post(jobs.jobRunsPath(), copy).orThrow();
        });
        Wait.sleep(Duration.ofSeconds(rig.pick(5, 1)));
    }
}

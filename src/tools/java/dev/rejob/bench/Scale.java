package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.atMost;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ten times the input against one time. The reviews go straight to the registered path, through both roles and the
 * policy, so that the API server's own growth stays out of the figure.
 */
record Scale(Rig rig, Sandbox sandbox, Namespace namespace, Api webhook) {
    static final String TENTH = "a tenth of it";

    static void measure(Rig rig) {
        try (Sandbox sandbox = rig.sandbox().start()) {
            var scale = new Scale(rig, sandbox, sandbox.namespace(), sandbox.webhookClient());
            scale.rules();
            scale.jobs();
            scale.size("A rejection for a Job of 1 MiB", 1024, Scale::withScript);
            scale.size("A rejection for a Job with 5,000 env entries", 5000, Scale::withEnv);
        }
    }

    private void size(String what, int large, IntFunction<ObjectNode> job) {
        String small = stored(job.apply(large / 10));
        String big = stored(job.apply(large));
        time(big);
        Report.ratio(what, "ms", time(big), time(small), atMost(10), TENTH);
    }

    private void rules() {
        String review = stored(BenchJob.job("rules", 1));
        IntStream.range(0, 10).forEach(warmUp -> time(review));
        sandbox.setPolicy(policy(500));
        double many = time(review);
        sandbox.setPolicy(policy(50));
        Report.ratio("A rejection under 500 rules", "ms", many, time(review), atMost(10), TENTH);
    }

    private void jobs() {
        int many = rig.pick(10_000, 500);
        String review = stored(BenchJob.job("crowd", 1));
        fill(0, many / 10);
        double fewTime = time(review);
        double fewMemory = memory();
        fill(many / 10, many);
        String what = "among %,d Jobs".formatted(many);
        Report.ratio("A rejection " + what, "ms", time(review), fewTime, atMost(10), TENTH);
        // The margin is for the compiler and the collector, which go on settling.
        Report.ratio("The pod's anonymous memory " + what, "MiB", memory(), fewMemory, atMost(1.1), TENTH);
    }

    private void fill(int from, int to) {
        ObjectNode idle = BenchJob.idle(BenchJob.job("idle", 1));
        IntStream.range(from, to).parallel().forEach(i -> {
            ObjectNode job = idle.deepCopy();
            job.withObject("/metadata").put("name", "idle-" + i);
            namespace.api().post(namespace.jobsPath(), job).orThrow();
        });
        Wait.sleep(Duration.ofSeconds(rig.pick(5, 1)));
    }

    private double memory() {
        return Rig.sum(sandbox, Rig::anonymousMemory);
    }

    private String stored(ObjectNode job) {
        return BenchJob.review((ObjectNode)
                namespace.api().post(namespace.jobsPath(), BenchJob.idle(job)).orThrow());
    }

    private double time(String review) {
        String path = sandbox.registeredPath();
        var times = new Samples();
        for (int i = 0; i < rig.pick(40, 5); i++) {
            Response answer = times.time(() -> webhook.post(path, review));
            Rig.require(
                    answer.text().contains("shop:1 -> shop:2") && answer.text().contains("\"code\":422"),
                    answer.text());
        }
        return times.median();
    }

    private static ObjectNode withScript(int kibibytes) {
        ObjectNode job = BenchJob.job("script-" + kibibytes, 1);
        String line = "psql --command 'select 1'".concat(" ".repeat(38)) + "\n";
        BenchJob.container(job).putArray("args").add(line.repeat(kibibytes * 1024 / line.length()));
        return job;
    }

    private static ObjectNode withEnv(int entries) {
        return BenchJob.withEnv(BenchJob.job("env-" + entries, 1), entries);
    }

    private static String policy(int rules) {
        return IntStream.range(0, rules)
                .mapToObj("  - {match: {namespaces: ['*'], names: ['*-init-%d']}, onChange: keep}\n"::formatted)
                .collect(Collectors.joining("", "rules:\n", ""));
    }
}

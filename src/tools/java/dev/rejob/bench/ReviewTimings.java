package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.NONE;
import static dev.rejob.bench.Report.Target.atLeast;
import static dev.rejob.bench.Report.Target.atMost;

import dev.rejob.bench.Bench.Row;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Authority;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Daemon;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Ports;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.SandboxBuilder;
import dev.rejob.sandbox.Tls;
import dev.rejob.sandbox.Tool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Reviews posted as the API server would, to a pod that has one core, and the memory that it takes. */
final class ReviewTimings {
    private static final String COMPARISON = """
            package system

            main := {
                "apiVersion": "admission.k8s.io/v1",
                "kind": "AdmissionReview",
                "response": {
                    "uid": input.request.uid,
                    "allowed": input.request.object.spec.template == input.request.oldObject.spec.template,
                },
            }
            """;

    private record Run(double perSecond, double p99, double peak, double podPeak, double podShare) {}

    private final Rig rig;
    private final Cores cores;
    private final String review;

    private ReviewTimings(Rig rig, Cores cores) {
        this.rig = rig;
        this.cores = cores;
        Namespace namespace = rig.cluster().namespace();
        BenchJob.createFinished(namespace, BenchJob.job("shop-migrate", 1));
        review = BenchJob.review(namespace.job("shop-migrate"));
    }

    static void measure(Rig rig, Set<Row> rows) {
        try (var cores = new Cores(rig.cluster())) {
            new ReviewTimings(rig, cores).report(rows);
        }
    }

    private void report(Set<Row> rows) {
        Run opa = opa();
        Run split = rejob(rig.sandbox());
        if (rows.contains(Row.REVIEWS)) {
            String what = "Rejections of %.1f KB, both roles on one core".formatted(review.length() / 1000.0);
            Report.ratio(
                    what, "/s", split.perSecond(), opa.perSecond(), atLeast(1.5), "OPA, only comparing the templates");
            Report.ratio("  their p99", "ms", split.p99(), opa.p99(), atMost(1), "OPA");
        }
        if (rows.contains(Row.MEMORY)) {
            Report.figure("Peak RSS of the pod, both summed", "MiB", split.podPeak(), opa.peak(), atMost(280), "OPA");
            Report.figure(
                    "  with shared pages counted once (PSS)", "MiB", split.podShare(), opa.peak(), atMost(200), "OPA");
            Report.figure("  the webhook's part of the sum", "MiB", split.peak(), opa.peak(), NONE, "OPA");
            Run all = rejob(rig.sandbox().singleProcess());
            Report.figure("Peak RSS of --role all", "MiB", all.peak(), opa.peak(), NONE, "OPA");
            Report.ratio("  its rejections", "/s", all.perSecond(), opa.perSecond(), NONE, "OPA");
        }
    }

    private Run rejob(SandboxBuilder options) {
        try (Sandbox sandbox = options.launcher(cores.pin(rig.tuned())).start()) {
            // A controller that had never swapped or skipped would look smaller than it is.
            Namespace namespace = sandbox.namespace("memory", BenchJob.RECREATE);
            BenchJob.createFinished(namespace, BenchJob.job("job", 1));
            BenchJob.changeImage(namespace, "job", 2).orThrow();
            RememberedJobs.in(sandbox.namespace()).skip(new Samples());

            // Only the controller knows the policy, so no answer of the webhook's own would pass.
            var load = new Load(
                    Tls.context(sandbox.authority().pem()),
                    sandbox.replicas().get(0).port(),
                    sandbox.registeredPath() + "?timeout=30s",
                    review,
                    List.of("\"code\":422", "shop:1 -> shop:2", "Policy: reject (default)"));
            Samples latencies = warmUpAndRun(load, 40_000);
            var run = new Run(
                    perSecond(latencies),
                    latencies.percentile(99),
                    Rig.peakMemory(sandbox.webhook()),
                    Rig.sum(sandbox, Rig::peakMemory),
                    Rig.sum(sandbox, Rig::proportionalMemory));
            // It has a line for each review.
            Io.delete(sandbox.controller().logFile());
            return run;
        }
    }

    private Run opa() {
        var authority = new Authority("opa");
        Path tls = authority.server().writeTo(rig.folder().resolve("opa"));
        int port = Ports.free();
        Command command = Tool.OPA
                .command()
                .with(
                        "run",
                        "--server",
                        "--skip-version-check",
                        "--log-level=error",
                        "--addr=https://127.0.0.1:" + port,
                        "--tls-cert-file=" + tls.resolve("tls.crt"),
                        "--tls-private-key-file=" + tls.resolve("tls.key"),
                        Io.write(tls.resolve("compare.rego"), COMPARISON).toString());
        Api api = Api.https("https://127.0.0.1:" + port, Tls.context(authority.pem()));
        try (var opa = new Daemon(cores.pin(command), tls.resolve("log"), () -> api.answers("/health"))) {
            opa.start();
            Samples latencies = warmUpAndRun(
                    new Load(Tls.context(authority.pem()), port, "/", review, List.of("\"allowed\":false")), 4000);
            double peak = Rig.peakMemory(opa);
            return new Run(perSecond(latencies), latencies.percentile(99), peak, peak, peak);
        }
    }

    /** By count, since the JVM compiles by count and a slow machine takes longer to get there. */
    private Samples warmUpAndRun(Load load, int reviews) {
        for (int done = 0; done < rig.pick(reviews, 1); ) {
            done += load.run(measured()).count();
        }
        return load.run(measured());
    }

    private Duration measured() {
        return Duration.ofSeconds(rig.pick(10, 2));
    }

    private double perSecond(Samples latencies) {
        return latencies.count() / (double) measured().toSeconds();
    }
}

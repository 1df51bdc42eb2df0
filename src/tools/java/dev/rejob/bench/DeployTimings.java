package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.atMost;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.bench.Bench.Row;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** What a client of the API server sees. Rejob and the baseline take turns, so that noise falls on both. */
record DeployTimings(Rig rig, Sandbox sandbox, Namespace stock) {
    private static final Duration SETTLE = Duration.ofMillis(600);

    static void measure(Rig rig, Set<Row> rows) {
        try (Sandbox sandbox = rig.sandbox().start()) {
            var deploys = new DeployTimings(rig, sandbox, new Namespace(rig.cluster(), Rig.STOCK));
            if (rows.contains(Row.SWAP)) {
                deploys.swaps();
            }
            if (rows.contains(Row.REJECT)) {
                deploys.reject();
            }
            if (rows.contains(Row.CALLS)) {
                deploys.calls();
            }
        }
    }

    private void swaps() {
        var swaps = new Samples();
        swap("recreate", sandbox.namespace("swap", BenchJob.RECREATE), Map.of(), swaps, 1.6);
        Report.ratio("  the first after a start", "ms", swaps.first(), swaps.median(), atMost(1.3), "that median");
        swap("when-changed", sandbox.namespace(), Map.of("rejob.dev/run", "when-changed"), new Samples(), 1.8);
    }

    private void swap(
            String policy, Namespace namespace, Map<String, String> annotations, Samples swaps, double target) {
        var forced = new Samples();
        BenchJob.addInputs(namespace);
        apply(namespace, annotations, 0).ok();
        apply(stock, annotations, 0).ok();
        for (int version = 1; version <= rig.pick(15, 3); version++) {
            replace(namespace, apply(namespace, annotations, version), swaps);
            replace(stock, apply(stock, annotations, version).with("--force"), forced);
        }
        stock.api().delete(stock.jobPath("swap")).orThrow();
        Report.ratio(
                "kubectl apply with a swap, under " + policy,
                "ms",
                swaps.median(),
                forced.median(),
                atMost(target),
                "kubectl apply --force");
    }

    private static Command apply(Namespace namespace, Map<String, String> annotations, int version) {
        ObjectNode job = BenchJob.job("swap", version);
        annotations.forEach(job.withObject("/metadata/annotations")::put);
        return namespace.kubectl().stdin(job.toString()).with("apply", "--filename=-");
    }

    private static void replace(Namespace namespace, Command apply, Samples times) {
        namespace.kubelet().succeed("swap");
        String before = namespace.uid("swap");
        // Rejob's watch is at work on that success, which is no part of the next deploy.
        Wait.sleep(SETTLE);
        times.time(apply::ok);
        Rig.require(!namespace.uid("swap").equals(before), "the Job is the old one");
    }

    private void reject() {
        Namespace rejecting = sandbox.namespace();
        BenchJob.createFinished(rejecting, BenchJob.job("reject", 1));
        BenchJob.createFinished(stock, BenchJob.job("reject", 1));
        reject(rejecting, "A rejection through the API server, median");
        for (int i = 0; i < rig.pick(3000, 50); i++) {
            BenchJob.changeImage(rejecting, "reject", 2);
        }
        reject(rejecting, "  after 3,000 more");
    }

    private void reject(Namespace rejecting, String what) {
        var ours = new Samples();
        var theirs = new Samples();
        for (int i = 0; i < rig.pick(500, 50); i++) {
            Response diff = ours.time(() -> BenchJob.changeImage(rejecting, "reject", 2));
            Response plain = theirs.time(() -> BenchJob.changeImage(stock, "reject", 2));
            Rig.require(diff.message().contains("shop:1 -> shop:2") && plain.status() == 422, diff.text());
        }
        Report.ratio(what, "ms", ours.median(), theirs.median(), atMost(2), "the stock rejection");
    }

    private void calls() {
        Namespace namespace = sandbox.namespace("calls", Map.of("rejob.dev/on-change", "keep"));
        double calls = webhookCalls();
        double updates = jobUpdates();
        for (int i = 0; i < rig.pick(20, 3); i++) {
            String name = "job-" + i;
            BenchJob.createFinished(namespace, BenchJob.job(name, 1));
            String patch = "{\"metadata\":{\"labels\":{\"a\":\"b\"}},\"spec\":{\"backoffLimit\":3}}";
            namespace
                    .api()
                    .patch(namespace.jobPath(name), Api.MERGE_PATCH, patch)
                    .orThrow();
        }
        double quiet = webhookCalls();
        Report.figure(
                "Webhook calls for other updates, status included",
                "",
                quiet - calls,
                jobUpdates() - updates,
                atMost(0),
                "the number of those updates");
        BenchJob.changeImage(namespace, "job-0", 2);
        Rig.require(webhookCalls() > quiet, "the API server's metric does not count a real call");
    }

    private double webhookCalls() {
        return rig.cluster().metrics().sum("apiserver_admission_webhook_request_total");
    }

    private double jobUpdates() {
        var metrics = rig.cluster().metrics();
        return metrics.sum("apiserver_request_total", "resource=jobs", "verb=PUT")
                + metrics.sum("apiserver_request_total", "resource=jobs", "verb=PATCH");
    }
}

package dev.rejob.bench;

import static dev.rejob.bench.Report.Target.atMost;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An unchanged {@code helm upgrade} of a chart with five hooks, with Rejob and without. Every pod ends at once. */
final class HookTimings {
    private static final int HOOKS = 5;

    private HookTimings() {}

    static void measure(Rig rig) {
        Path chart = chart(Io.newFolder(rig.folder(), "hooks"));
        Namespace stock = new Namespace(rig.cluster(), Rig.STOCK);
        try (Sandbox sandbox = rig.sandbox().start()) {
            Namespace skipping = sandbox.namespace("hooks", Map.of());
            try (var pods = new BusyKubelet(skipping);
                    var stockPods = new BusyKubelet(stock)) {
                for (Namespace namespace : List.of(skipping, stock)) {
                    BenchJob.addInputs(namespace);
                    namespace.helm3().ok("install", "shop", chart.toString());
                }
                var skipped = new Samples();
                var run = new Samples();
                int upgrades = rig.pick(5, 1);
                for (int i = 0; i < upgrades; i++) {
                    skipped.time(() -> skipping.helm3().ok("upgrade", "shop", chart.toString()));
                    run.time(() -> stock.helm3().ok("upgrade", "shop", chart.toString()));
                }
                Rig.require(pods.ran().size() == HOOKS, "with Rejob, " + pods.ran());
                Rig.require(stockPods.ran().size() == HOOKS * (1 + upgrades), "without Rejob, " + stockPods.ran());
                Report.ratio(
                        "An unchanged helm upgrade with five hooks",
                        "ms",
                        skipped.median(),
                        run.median(),
                        atMost(1),
                        "the same without Rejob");
            }
        }
    }

    private static Path chart(Path folder) {
        Io.write(folder.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Path templates = Io.call(() -> Files.createDirectory(folder.resolve("templates")));
        for (int i = 0; i < HOOKS; i++) {
            ObjectNode job = BenchJob.job("migrate-" + i, 1);
            job.withObject("/metadata/annotations")
                    .put("helm.sh/hook", "pre-install,pre-upgrade")
                    .put("rejob.dev/run", "when-changed");
            Io.write(templates.resolve(i + ".yaml"), Trees.toYaml(job));
        }
        return folder;
    }
}

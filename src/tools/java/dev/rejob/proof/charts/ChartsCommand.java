package dev.rejob.proof.charts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import dev.rejob.sandbox.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code scripts/charts}. Each chart's schema is left out, and its webhook configurations and API services are made
 * inert. The suggested policy is what {@code scan --suggest} printed after the scaling.
 */
@CommandLine.Command(
        name = "scripts/charts",
        showDefaultValues = true,
        description =
                "Deploys each chart of a folder without Rejob, with the one line, and with the suggested policy, and counts pods.")
public final class ChartsCommand implements Callable<Integer> {
    private static final String ONE_LINE = "defaults: {run: when-changed}\nrules: []\n";

    @Parameters(paramLabel = "FOLDER", description = "Holds a folder for each chart, with its dependencies.")
    Path folder;

    @Option(names = "--scenarios", paramLabel = "FILE", description = "The values and labels of each chart.")
    Path scenarios = Project.ROOT.resolve("src/tools/resources/proof/charts.yaml");

    @Option(
            names = "--results",
            paramLabel = "FOLDER",
            description = "Keeps each play. One that is there is not played again. Default: a new folder.")
    Path results;

    public static void main(String[] arguments) {
        Script.run(new ChartsCommand(), arguments);
    }

    @Override
    public Integer call() {
        results = results != null ? results : Project.scratch("charts");
        ObjectNode entries = Trees.yaml(Io.read(scenarios));
        List<ChartScenario> charts = Stream.of(requireNonNull(folder.toFile().list(), folder + " is no folder"))
                .sorted()
                .map(name -> new ChartScenario(name, entries.path(name)))
                .toList();
        List<String> unknown = charts.stream()
                .filter(chart -> chart.entry().isMissingNode())
                .map(ChartScenario::name)
                .toList();
        if (charts.isEmpty() || !unknown.isEmpty()) {
            System.err.println(
                    charts.isEmpty()
                            ? folder + " is empty."
                            : scenarios + " has no entry for " + String.join(", ", unknown) + ".");
            return 2;
        }
        play("stock", charts, Optional.empty());
        play("one-line", charts, Optional.of(ONE_LINE));
        List<ChartScenario> withRules = charts.stream()
                .filter(chart -> !suggestedRules(chart).isEmpty())
                .toList();
        ObjectNode suggested = Trees.yaml(ONE_LINE);
        withRules.forEach(chart -> suggested.withArray("rules").addAll(suggestedRules(chart)));
        play("suggested", withRules, Optional.of(Trees.toYaml(suggested)));

        ChartScore oneLine = new ChartScore();
        ChartScore ruled = new ChartScore();
        for (ChartScenario chart : charts) {
            oneLine.add(chart, read("stock", chart), read("one-line", chart));
            ruled.add(chart, read("stock", chart), read(withRules.contains(chart) ? "suggested" : "one-line", chart));
        }
        ruled.left.forEach(run -> System.out.println("Needless under the suggested policy: " + run));
        oneLine.faults.forEach(fault -> System.out.println("Fault under the one line: " + fault));
        ruled.faults.forEach(fault -> System.out.println("Fault under the suggested policy: " + fault));
        System.out.printf(
                "%d charts. The plays are in %s%nThe one line: %s%nThe suggested policy: %s%n",
                charts.size(), results, oneLine, ruled);
        return oneLine.faults.isEmpty() && ruled.faults.isEmpty() ? 0 : 1;
    }

    /** From the scan of the cluster without Rejob, as a team would make it. */
    private List<JsonNode> suggestedRules(ChartScenario chart) {
        return Trees.list(
                Trees.yaml(read("stock", chart).path("suggested").asText()).at("/policy/rules"));
    }

    private void play(String world, List<ChartScenario> charts, Optional<String> policy) {
        List<ChartScenario> unplayed = charts.stream()
                .filter(chart -> !Files.exists(file(world, chart)))
                .toList();
        if (unplayed.isEmpty()) {
            return;
        }
        ExecutorService lanes = Executors.newFixedThreadPool(5);
        try (ControlPlane cluster = ControlPlane.builder()
                        .withoutDeployments()
                        .apiServerFlags("--allow-privileged")
                        .start();
                Sandbox unused = policy.map(rules ->
                                Sandbox.builder().on(cluster).policy(rules).start())
                        .orElse(null)) {
            InertChart.defineKinds(cluster);
            unplayed.stream()
                    .map(chart -> CompletableFuture.runAsync(() -> play(world, chart, cluster), lanes))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            lanes.shutdownNow();
        }
    }

    private void play(String world, ChartScenario chart, ControlPlane cluster) {
        Path copy = InertChart.copy(folder.toAbsolutePath().resolve(chart.name()));
        Io.write(
                file(world, chart),
                new ChartPlay(chart, copy, cluster.namespaceNamed(chart.name(), Map.of()))
                        .play()
                        .toPrettyString());
        Io.delete(copy);
        System.err.println("Played " + chart.name() + ": " + world);
    }

    private JsonNode read(String world, ChartScenario chart) {
        return Trees.parse(Io.read(file(world, chart)));
    }

    private Path file(String world, ChartScenario chart) {
        return results.resolve(world).resolve(chart.name() + ".json");
    }
}

package dev.rejob.proof.charts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Daemon;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code scripts/charts}. Each chart's schema is left out, and its webhook configurations and API services are made
 * inert.
 */
@CommandLine.Command(
        name = "scripts/charts",
        showDefaultValues = true,
        description =
                "Deploys each chart of a folder without Rejob, with the one line, and with the suggested rules accepted, and counts pods.")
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

    @Option(names = "--at-once", paramLabel = "NUMBER", description = "How many charts are played side by side.")
    int atOnce = 5;

    @Option(names = "--stock-only", description = "Only play without Rejob, and score nothing.")
    boolean stockOnly;

    public static void main(String[] arguments) {
        Script.run(new ChartsCommand(), arguments);
    }

    @Override
    public Integer call() {
        results = results != null ? results : Project.scratch("charts");
        ObjectNode entries = Trees.yaml(Io.read(scenarios));
        List<String> charts = Stream.of(requireNonNull(folder.toFile().list(), folder + " is no folder"))
                .sorted()
                .toList();
        List<String> unknown = charts.stream()
                .filter(chart -> ChartScenario.of(chart, entries).isEmpty())
                .toList();
        if (charts.isEmpty() || !unknown.isEmpty()) {
            System.err.println(
                    charts.isEmpty()
                            ? folder + " is empty."
                            : scenarios + " has no entry for " + String.join(", ", unknown) + ".");
            return 2;
        }
        List<ChartScenario> all = charts.stream()
                .flatMap(chart -> ChartScenario.of(chart, entries).stream())
                .toList();
        play("stock", all, Optional.empty());
        if (stockOnly) {
            return 0;
        }
        List<ChartScenario> withRules = all.stream()
                .filter(scenario -> !acceptedRules(scenario).isEmpty())
                .toList();
        ObjectNode accepted = Trees.yaml(ONE_LINE);
        withRules.forEach(scenario -> accepted.withArray("rules").addAll(acceptedRules(scenario)));
        play("accepted", withRules, Optional.of(Trees.toYaml(accepted)));
        play("one-line", all.stream().filter(scenario -> !scenario.variant()).toList(), Optional.of(ONE_LINE));

        ChartScore oneLine = new ChartScore(false);
        ChartScore ruled = new ChartScore(true);
        for (ChartScenario scenario : all) {
            JsonNode stock = read("stock", scenario);
            if (!scenario.variant()) {
                oneLine.add(scenario, stock, read("one-line", scenario));
            }
            if (withRules.contains(scenario)) {
                ruled.add(scenario, stock, read("accepted", scenario));
            } else if (!scenario.variant()) {
                ruled.add(scenario, stock, read("one-line", scenario));
            } else {
                System.out.println("No rule is suggested, so this variant is not scored: " + scenario.name());
            }
        }
        ruled.left.forEach(run -> System.out.println("A set-up hook runs with the rules accepted: " + run));
        oneLine.stillFailing.forEach(deploy -> System.out.println("Still fails under the one line: " + deploy));
        oneLine.faults.forEach(fault -> System.out.println("Fault under the one line: " + fault));
        ruled.faults.forEach(fault -> System.out.println("Fault with the rules accepted: " + fault));
        System.out.printf(
                "%d charts and %d variants. The plays are in %s%nThe one line: %s%nWith %d rules accepted: %s%n",
                charts.size(),
                all.size() - charts.size(),
                results,
                oneLine,
                accepted.path("rules").size(),
                ruled);
        return oneLine.faults.isEmpty() && ruled.faults.isEmpty() ? 0 : 1;
    }

    /**
     * Removes the comment marks from a scan of the cluster without Rejob, as a team would.
     */
    private List<JsonNode> acceptedRules(ChartScenario scenario) {
        String values = read("stock", scenario).path("suggested").asText();
        String chosen = scenario.acceptsOthers() ? values : values.split("## == Other Jobs", 2)[0];
        return Trees.list(Trees.yaml(chosen.replaceAll("(?m)^( *)# ", "$1")).at("/policy/rules"));
    }

    private void play(String world, List<ChartScenario> wanted, Optional<String> policy) {
        // A chart's scenarios follow each other, since they share what it has outside its namespace.
        Map<String, List<ChartScenario>> unplayed = wanted.stream()
                .filter(scenario -> !Files.exists(file(world, scenario)))
                .sorted(Comparator.comparing(ChartScenario::pause).reversed())
                .collect(Collectors.groupingBy(ChartScenario::chart, LinkedHashMap::new, Collectors.toList()));
        if (unplayed.isEmpty()) {
            return;
        }
        ExecutorService lanes = Executors.newFixedThreadPool(atOnce);
        try (ControlPlane cluster = ControlPlane.builder()
                        .apiServerFlags("--allow-privileged")
                        .start();
                Daemon statefulSets = new Daemon(
                        Tool.CONTROLLER_MANAGER_1_34
                                .command()
                                .with(
                                        "--kubeconfig=" + cluster.kubeconfig(),
                                        "--controllers=statefulset",
                                        "--secure-port=0",
                                        "--leader-elect=false",
                                        "--kube-api-qps=500"),
                        Project.scratch("stateful-sets").resolve("controller.log"),
                        () -> true);
                Sandbox unused = policy.map(rules ->
                                Sandbox.builder().on(cluster).policy(rules).start())
                        .orElse(null)) {
            statefulSets.start();
            InertChart.defineKinds(cluster);
            // One play that breaks off does not cost the others.
            CompletableFuture.allOf(unplayed.values().stream()
                            .map(ofChart -> CompletableFuture.runAsync(
                                    () -> ofChart.forEach(scenario -> play(world, scenario, cluster)), lanes))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } finally {
            lanes.shutdownNow();
        }
    }

    private void play(String world, ChartScenario scenario, ControlPlane cluster) {
        Path copy = InertChart.copy(folder.toAbsolutePath().resolve(scenario.chart()));
        try {
            ChartPlay play = new ChartPlay(scenario, copy, cluster.namespaceNamed(scenario.name(), Map.of()));
            Io.write(file(world, scenario), play.play().toPrettyString());
            System.err.println("Played " + scenario.name() + ": " + world);
        } catch (RuntimeException e) {
            System.err.println("Could not play " + scenario.name() + ": " + e.getMessage());
            throw e;
        } finally {
            Io.delete(copy);
        }
    }

    private JsonNode read(String world, ChartScenario scenario) {
        return Trees.parse(Io.read(file(world, scenario)));
    }

    private Path file(String world, ChartScenario scenario) {
        return results.resolve(world).resolve(scenario.name() + ".json");
    }
}

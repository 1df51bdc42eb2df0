package dev.rejob.proof.forecast;

import dev.rejob.proof.Tally;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Launchers;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * {@code scripts/differential} draws pairs of manifests from a seed, with up to three Jobs each, across nine ways to
 * deploy with kubectl and Helm 3 and 4, policies, hooks, changes and Job states. It deploys the first, runs {@code
 * check} or {@code rejob helm} on the second, deploys that, and compares the exit status and which Jobs got a pod.
 * {@code --only N} repeats one pair. {@code DifferentialIT} plays six. Argo CD and Flux are not among the clients. A
 * {@code kubectl replace} that loses to a change of status is repeated once.
 */
@CommandLine.Command(
        name = "scripts/differential",
        showDefaultValues = true,
        description = "Holds rejob check and rejob helm against real deploys of random pairs of manifests.")
public final class DifferentialCommand implements Callable<Integer> {

    @Option(names = "--pairs", paramLabel = "N", description = "How many.")
    int pairs = 500;

    @Option(names = "--only", paramLabel = "N", split = ",", description = "Only the pairs with these numbers.")
    List<Integer> only = List.of();

    @Option(names = "--seed", description = "Decides the pairs.")
    long seed = 1;

    @Option(names = "--lanes", paramLabel = "N", description = "How many at once.")
    int lanes = 8;

    final Tally tally = new Tally();

    public static void main(String[] arguments) {
        Script.run(new DifferentialCommand(), arguments);
    }

    @Override
    public Integer call() {
        try (Sandbox sandbox = Sandbox.builder().singleProcess().start()) {
            int disagreements = play(sandbox).size();
            System.out.print(tally);
            System.out.printf("%d disagreements.%n", disagreements);
            return disagreements == 0 ? 0 : 1;
        }
    }

    List<String> play(Sandbox sandbox) {
        sandbox.addRules(DeployPair.RULES);
        Path helm3 = Launchers.of(Stage.thrifty(sandbox.cluster().helm3()));
        Path helm4 = Launchers.of(Stage.thrifty(sandbox.cluster().helm4()));
        Path folder = Project.scratch("pairs");
        ExecutorService threads = Executors.newFixedThreadPool(lanes);
        try {
            List<Future<Optional<String>>> trials = (only.isEmpty()
                            ? IntStream.range(0, pairs).boxed()
                            : only.stream())
                    .map(number -> threads.submit(() -> {
                        DeployPair pair = DeployPair.draw(seed, number);
                        return reported(
                                number,
                                () -> trial(
                                        sandbox, pair, folder, pair.pipeline().helm4() ? helm4 : helm3));
                    }))
                    .toList();
            return trials.stream()
                    .flatMap(trial -> Io.call(trial::get).stream())
                    .toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private Optional<String> trial(Sandbox sandbox, DeployPair pair, Path folder, Path helm) {
        Namespace namespace = sandbox.namespace(pair.name(), pair.labels());
        try (FatedKubelet kubelet = new FatedKubelet(namespace)) {
            return new PairTrial(new Stage(pair, namespace, kubelet, folder.resolve(pair.name())), helm, tally).run();
        }
    }

    private static Optional<String> reported(int number, Supplier<Optional<String>> trial) {
        Optional<String> disagreement;
        try {
            disagreement = trial.get();
        } catch (RuntimeException e) {
            disagreement = Optional.of("Pair " + number + " broke off: " + e);
        }
        disagreement.ifPresent(System.out::println);
        if (number % 25 == 24) {
            System.out.println("Pair " + number + " is done.");
        }
        return disagreement;
    }
}

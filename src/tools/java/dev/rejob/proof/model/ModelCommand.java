package dev.rejob.proof.model;

import dev.rejob.proof.Tally;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code scripts/model}. */
@CommandLine.Command(
        name = "scripts/model",
        showDefaultValues = true,
        description =
                "Deploys to simulated databases at random, amid failures, and checks that no needed run is skipped.")
public final class ModelCommand implements Callable<Integer> {
    @Option(names = "--steps", paramLabel = "N", description = "How many, over all lanes.")
    int steps = 2000;

    @Option(names = "--lanes", paramLabel = "N", description = "How many applications are played side by side.")
    int lanes = 2 * Shape.COUNT;

    @Option(names = "--replicas", paramLabel = "N", description = "How many replicas of Rejob run.")
    int replicas = 2;

    @Option(
            names = "--disturb-every",
            paramLabel = "N",
            description = "The number of steps between one kill, pause or backlog and the next.")
    int disturbEvery = 150;

    @Option(
            names = "--longest-pause",
            paramLabel = "SECONDS",
            description = "How long a process stays stopped at most.")
    int longestPause = 15;

    @Option(names = "--backlog", paramLabel = "N", description = "How many Jobs flood another namespace.")
    int backlog = 300;

    @Option(names = "--seed", description = "Decides the dice. Timing varies, and so do the steps that depend on it.")
    long seed = 1;

    final Tally tally = new Tally();

    public static void main(String[] arguments) {
        Script.run(new ModelCommand(), arguments);
    }

    @Override
    public Integer call() {
        if (steps < 1 || lanes < 1 || replicas < 1 || disturbEvery < 1) {
            System.err.println("--steps, --lanes, --replicas and --disturb-every must be positive.");
            return 2;
        }
        try (Sandbox sandbox =
                Sandbox.builder().replicas(replicas).set("swapLimit=100000").start()) {
            List<String> faults = play(sandbox);
            faults.forEach(System.out::println);
            System.out.print(tally);
            System.out.printf("%d faults. Logs, and the story of each lane: %s%n", faults.size(), logs(sandbox));
            return faults.isEmpty() ? 0 : 1;
        }
    }

    List<String> play(Sandbox sandbox) {
        Weather weather = new Weather(sandbox, this, tally);
        Random seeds = new Random(seed);
        List<Application> all = IntStream.range(0, lanes)
                .mapToObj(number -> new Application(
                        sandbox.namespace(), Shape.of(number), weather, new Random(seeds.nextLong()), tally))
                .toList();
        CompletableFuture<Void> disturbances = async(weather::run);
        all.stream().map(lane -> async(lane::play)).toList().forEach(CompletableFuture::join);
        weather.stop();
        disturbances.join();
        for (int number = 0; number < lanes; number++) {
            Io.write(
                    logs(sandbox).resolve("lane-" + number + ".txt"),
                    all.get(number).story().toString());
            all.get(number).close();
        }
        return all.stream().flatMap(lane -> lane.story().faults().stream()).toList();
    }

    private static Path logs(Sandbox sandbox) {
        return sandbox.controller().logFile().getParent();
    }

    private static CompletableFuture<Void> async(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}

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

/**
 * {@code scripts/model} deploys 32 applications side by side, at random, through two replicas. Its oracle is a
 * simulated world that knows nothing of Rejob's rules. Each application has a database, on a volume claim or behind an
 * address in a Secret. A pod that runs migrates or seeds that database, by its image and by the Secret and ConfigMap as
 * they are when it starts.
 *
 * <p>The Jobs vary in setting, name, TTL and token. Deploys fail, time out, race, roll back and uninstall. Pods fail,
 * start late and outlive their Jobs. Volumes and Secrets are replaced, and a person answers each doubt truthfully.
 * After every 150 steps, processes are killed or paused, reviews move to the other replica, or 300 Jobs flood another
 * namespace.
 *
 * <p>These count as faults:
 * <ul>
 *   <li>A false skip: a deploy created a Job and succeeded, but the schema does not fit the release, or the data is not
 *       seeded.
 *   <li>A pod of a {@code once} Job starts on seeded data, and nobody asked for that.
 *   <li>Two pods run at once, unless one is of a {@code when-changed} Job that Rejob could not decide on.
 *   <li>A refusal has no cause, or a person's answer does not end the doubt.
 *   <li>While Rejob is down, a {@code once} Job is created or a {@code when-changed} Job is refused.
 * </ul>
 *
 * <p>A new volume is not deleted until Rejob has had 45 s to see it, since that is a known limit. Needless runs and
 * refusals are counted too, but are no faults. A fault is printed with the steps that led to it. Helm is not run: the
 * model writes its release Secrets and sends its requests, and applies a down hook's effect without a pod. {@code
 * HelmReleaseIT} covers real Helm. {@code ModelIT} plays 128 steps on one replica.
 */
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

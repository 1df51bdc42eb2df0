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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * {@code scripts/model} deploys 50 applications side by side, at random, through two replicas. Its oracle is a
 * simulated {@link World} that knows nothing of Rejob's rules. Each application has a database: on a claim, in a pod
 * without a volume, or outside the cluster; reached directly, through a pooler or through an ExternalName Service. A pod
 * that runs migrates or seeds the database that it reaches as it starts, by its image and by the ConfigMap as it is then.
 * It fails if that database is destroyed under it.
 *
 * <p>The Jobs vary in setting, name, TTL and token. Deploys fail, time out, race and roll back, and Helm or kubectl
 * uninstalls. Pods fail, start late and outlive their Jobs. Databases restart, lose their claim or move to another.
 * Secrets, poolers and aliases are pointed elsewhere, also in the middle of a deploy. Other applications' claims come and
 * go beside {@code once} Jobs, and a person answers each doubt truthfully. After every 150 steps, processes are killed or
 * paused, reviews move to the other replica, or 300 Jobs flood another namespace.
 *
 * <p>Rejob is told of a change, by {@code forget} or a token, only where the manual asks for that. One case is a wipe that
 * leaves no trace in the cluster. The others concern {@code once} alone: a new or emptied database that comes with no lost
 * claim and no reinstall; and the reinstall of an application without a claim, beside another's claim that was there when
 * its Job ran.
 *
 * <p>These count as faults:
 * <ul>
 *   <li>A false skip: a Job is skipped, but the schema does not fit the release, or the data is not seeded. Nothing
 *       excuses one. Under a blanket, any skip is a fault.
 *   <li>A pod of a {@code once} Job starts on seeded data, and nobody asked for that.
 *   <li>Two pods of named Jobs run at once, unless one is of a {@code when-changed} Job that Rejob could not decide on.
 *   <li>A {@linkplain Refusals refusal} or a {@linkplain Certainty doubt} has no cause, or a person's answer does not end
 *       the doubt.
 *   <li>While Rejob is down, a {@code once} Job is created or a {@code when-changed} Job is refused.
 * </ul>
 *
 * <p>The command also fails if some kind of database had no skip. Needless runs are counted, but are no faults. A fault is
 * printed with the steps that led to it. Helm is not run: the model writes its release Secrets and sends its requests, and
 * applies a down hook's effect without a pod. {@code HelmReleaseIT} covers real Helm. {@code ModelIT} plays 128 steps on
 * one replica.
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
    int lanes = Shape.ALL.size();

    @Option(names = "--at-once", paramLabel = "N", description = "How many lanes are in a step at a time.")
    int atOnce = 12;

    @Option(
            names = "--only",
            paramLabel = "REGEX",
            description = "Plays only the applications whose title, as a fault gives it, has a match.")
    Pattern only = Pattern.compile(".");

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
        if (steps < 1 || lanes < 1 || atOnce < 1 || replicas < 1 || disturbEvery < 1) {
            System.err.println("--steps, --lanes, --at-once, --replicas and --disturb-every must be positive.");
            return 2;
        }
        if (shapes().isEmpty()) {
            System.err.println("--only matches no application. Their titles are like: " + Shape.ALL.get(1));
            return 2;
        }
        try (Sandbox sandbox =
                Sandbox.builder().replicas(replicas).set("swapLimit=100000").start()) {
            List<String> faults = play(sandbox);
            System.out.print(tally);
            System.out.printf("%d faults. Logs, and the story of each lane: %s%n", faults.size(), logs(sandbox));
            List<String> missing = missingSkips();
            missing.forEach(skips -> System.out.println("This run proves too little: it had no " + skips + "."));
            return faults.isEmpty() && missing.isEmpty() ? 0 : 1;
        }
    }

    /** One for each lane, in turn. */
    private List<Shape> shapes() {
        List<Shape> chosen = Shape.ALL.stream()
                .filter(shape -> only.matcher(shape.toString()).find())
                .toList();
        return IntStream.range(0, chosen.isEmpty() ? 0 : lanes)
                .mapToObj(lane -> chosen.get(lane % chosen.size()))
                .toList();
    }

    /** Where nothing is skipped, nothing is skipped falsely. */
    private List<String> missingSkips() {
        return shapes().stream()
                .filter(shape -> !shape.blanket())
                .map(Shape::skips)
                .distinct()
                .filter(skips -> tally.of(skips) == 0)
                .toList();
    }

    List<String> play(Sandbox sandbox) {
        Weather weather = new Weather(sandbox, this, tally);
        Random seeds = new Random(seed);
        List<Application> all = shapes().stream()
                .map(shape -> new Application(sandbox.namespace(), shape, weather, new Random(seeds.nextLong()), tally))
                .toList();
        weather.awaitDecisions();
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

package dev.rejob.proof.property;

import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * {@code scripts/property} draws Jobs and changes from {@code fields.yaml}: every immutable field, most of the pod
 * template, feature-gated fields, other spellings of one amount, and empty, reordered and invalid values. Jobs are
 * started or suspended, and changes are sent as PUTs, patches and server-side applies. {@code --job N} repeats one Job.
 *
 * <p>Each change is a dry run made twice: through Rejob, and as Rejob's own account, for which the API server answers
 * alone.
 *
 * <p>What the API server accepts must be accepted unchanged. What it refuses for an immutable field must be treated as
 * the mode says. What it refuses for another reason must be kept, or refused without a claim that a field is immutable.
 *
 * <p>Rejob differs on purpose twice. It puts the generated selector and labels back into a PUT. And on 1.30, which
 * drops {@code managedBy} from a new Job, it takes that field for no change.
 *
 * <p>Every env value is a unique marker, repeated in arguments, scripts, probes, paths and annotations. The test looks
 * for any six characters of one in everything that Rejob prints, in each mode.
 */
@CommandLine.Command(
        name = "scripts/property",
        showDefaultValues = true,
        description = "Compares Rejob's verdict on generated Job changes with the API server's own.")
public final class PropertyCommand implements Callable<Integer> {
    @Option(names = "--changes", paramLabel = "N", description = "How many on each version, 20 to a Job.")
    int changes = 10_000;

    @Option(names = "--seed", description = "Decides the Jobs and the changes.")
    long seed = 1;

    @Option(names = "--job", paramLabel = "N", split = ",", description = "Only the Jobs whose names end in -N.")
    List<Integer> jobs;

    @Option(names = "--kubernetes", paramLabel = "VERSION", split = ",", description = "The versions to run on.")
    List<ControlPlane.Version> versions = List.of(ControlPlane.Version.values());

    public static void main(String[] arguments) {
        Script.run(new PropertyCommand(), arguments);
    }

    @Override
    public Integer call() {
        if (changes < 1) {
            System.err.println("--changes must be at least 1.");
            return 2;
        }
        int faults = 0;
        for (ControlPlane.Version version : versions) {
            System.out.printf("Kubernetes %s, seed %d%n", version, seed);
            try (Sandbox sandbox = start(version)) {
                Trial trial = new Trial(sandbox, seed);
                trial.run(
                        jobs != null
                                ? jobs.stream().mapToInt(Integer::intValue)
                                : IntStream.rangeClosed(1, (changes - 1) / Trial.CHANGES_PER_JOB + 1));
                trial.tally.add("disagreements", trial.disagreements.size());
                trial.tally.add("leaked env values", trial.leaks.size());
                System.out.println(trial.tally);
                faults += trial.disagreements.size() + trial.leaks.size();
            }
        }
        return faults == 0 ? 0 : 1;
    }

    private static Sandbox start(ControlPlane.Version version) {
        return Sandbox.builder()
                .controlPlane(ControlPlane.builder().version(version))
                .singleProcess()
                .launcher(Command.of(Project.LAUNCHER).env("REJOB_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xms128m"))
                .start();
    }
}

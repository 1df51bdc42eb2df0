package dev.rejob.bench;

import dev.rejob.sandbox.Script;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code scripts/bench}. */
@CommandLine.Command(
        name = "scripts/bench",
        description =
                "Measures Rejob beside its baselines, on loopback. The image's figures need a JDK 25 as JAVA_HOME.")
public final class Bench implements Callable<Integer> {
    enum Row {
        REVIEWS,
        MEMORY,
        REJECT,
        SWAP,
        CALLS,
        BURST,
        CREATE,
        HOOKS,
        JOBRUNS,
        ARCHIVE,
        START,
        CHECK,
        PREFLIGHT,
        SCALE,
        CONFIGMAPS,
        INPUTS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "ROW", description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    private List<Row> chosen = List.of(Row.values());

    @Option(names = "--short", description = "Few samples and no real warm-up: shows that it works, not how fast.")
    private boolean brief;

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "Added to the image's JVM options, to try it out.")
    private List<String> jvmOptions = List.of();

    @Option(names = "--no-cache", description = "Run without the ahead-of-time cache.")
    private boolean noCache;

    public static void main(String[] arguments) {
        Script.run(new Bench(), arguments);
    }

    @Override
    public Integer call() {
        Set<Row> rows = EnumSet.copyOf(chosen);
        try (var rig = Rig.start(brief, !noCache, jvmOptions)) {
            Report.heading(rig.describe());
            if (rows.contains(Row.SWAP) || rows.contains(Row.REJECT) || rows.contains(Row.CALLS)) {
                DeployTimings.measure(rig, rows);
            }
            if (rows.contains(Row.REVIEWS) || rows.contains(Row.MEMORY)) {
                ReviewTimings.measure(rig, rows);
            }
            if (rows.contains(Row.BURST)) {
                BurstTimings.measure(rig);
            }
            if (rows.contains(Row.ARCHIVE)) {
                ArchiveTimings.measure(rig);
            }
            if (rows.contains(Row.START) || rows.contains(Row.CHECK)) {
                Starts.measure(rig, rows);
            }
            if (rows.contains(Row.PREFLIGHT)) {
                Preflight.measure(rig);
            }
            if (rows.contains(Row.SCALE)) {
                Scale.measure(rig);
            }
            if (rows.contains(Row.CONFIGMAPS)) {
                ConfigMaps.measure(rig);
            }
            if (rows.contains(Row.INPUTS)) {
                LargeInputs.measure(rig);
            }
            if (rows.contains(Row.HOOKS)) {
                HookTimings.measure(rig);
            }
            // Last, since their Jobs and JobRuns stay.
            if (rows.contains(Row.CREATE) || rows.contains(Row.JOBRUNS)) {
                CreateTimings.measure(rig, rows);
            }
        }
        return 0;
    }
}

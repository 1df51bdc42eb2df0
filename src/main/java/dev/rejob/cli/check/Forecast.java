package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.SharedTrees;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a deploy would do to one Job, and under which policy.
 *
 * @param trial what would happen instead if what is on trial were in force
 */
public record Forecast(
        Manifest source,
        Job job,
        Settings settings,
        PredictedAction predicted,
        Optional<Trial> trial,
        List<String> warnings) {

    public Forecast {
        // All forecasts are held until the last is made.
        job = SharedTrees.share(job);
        predicted = predicted.withDiff(predicted.diff().map(SharedTrees::share));
    }

    /** The outcome under an audit rule, or outside Rejob's audit mode. */
    public record Trial(Settings settings, Action action) {}

    public String name() {
        return job.name().isEmpty() ? Json.text(job.metadata().path("generateName")) + "*" : job.name();
    }

    Forecast with(PredictedAction other) {
        return new Forecast(source, job, settings, other, trial, warnings);
    }

    Forecast withWarning(String warning) {
        return new Forecast(
                source,
                job,
                settings,
                predicted,
                trial,
                Stream.concat(warnings.stream(), Stream.of(warning)).toList());
    }

    /** Whether {@code --strict} objects to it. */
    public boolean doubtful() {
        return !warnings.isEmpty() || predicted.action() == Action.UNKNOWN;
    }
}

package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.policy.Settings;
import java.util.Optional;

/**
 * What a deploy would do to one Job, and under which policy.
 *
 * @param trial what would happen instead if what is on trial were in force
 * @param place there if Helm deploys it, which unlike kubectl stops at a failure
 */
record Forecast(
        Manifest source, Settings settings, PredictedAction predicted, Optional<Trial> trial, Optional<Place> place) {

    /** The outcome under an audit rule, or outside Rejob's audit mode. */
    record Trial(Settings settings, Action action) {}

    /** When Helm comes to the Job, and the last thing that it does if the Job fails. */
    record Place(WriteOrder.Turn turn, WriteOrder.Turn stop) {}

    String name() {
        return source.name().isEmpty() ? source.job().baseName() + "*" : source.name();
    }

    String fullName() {
        return source.namespace() + "/" + name();
    }

    Action action() {
        return predicted.action();
    }

    Forecast with(PredictedAction other) {
        return new Forecast(source, settings, other, trial, place);
    }

    /** Once Helm has stopped there. A Job that would fail too keeps its own forecast, since that has to be mended as well. */
    Forecast stoppedAt(WriteOrder.Turn stop) {
        boolean unreached = place.isPresent() && place.get().turn().isAfter(stop);
        return unreached && action().passes() && action() != Action.UNCHANGED
                ? with(predicted.instead(Action.UNREACHED, "Otherwise: it " + action().phrase() + ".", ""))
                : this;
    }
}

package dev.rejob.core.decision;

import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunToken;
import java.util.Optional;

/** A real change to a Job or a new token on it, and the settings that apply. */
public record Finding(Diff diff, Settings settings, Optional<RunToken> token) {
    public String policy() {
        return settings.describe();
    }

    Finding hidingArguments() {
        return new Finding(diff.hidingArguments(), settings, token);
    }

    public String summary(int room) {
        String asked = token.map(fresh -> fresh + (diff.isEmpty() ? "" : "; ")).orElse("");
        return asked + new DiffText(diff).summary(room - asked.length());
    }
}

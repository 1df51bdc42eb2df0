package dev.rejob.core.decision;

import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunToken;
import java.util.List;
import java.util.Optional;

/** The settings that apply to a request, and for an update what it really changes and its new token. */
public record Finding(Diff diff, Settings settings, Optional<RunToken> token) {
    static Finding of(Job job, Settings settings) {
        return new Finding(new Diff(job, job, List.of()), settings, Optional.empty());
    }

    public String policy() {
        return settings.describe();
    }

    public Finding hidingArguments() {
        return new Finding(diff.hidingArguments(), settings, token);
    }

    public String summary(int room) {
        String asked = token.map(fresh -> fresh + (diff.isEmpty() ? "" : "; ")).orElse("");
        return asked + new DiffText(diff).summary(room - asked.length());
    }
}

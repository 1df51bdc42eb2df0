package dev.rejob.runs;

import dev.rejob.core.decision.RunRule;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.InstallationDoubt;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunMemory;
import java.util.Optional;

/** What can be told of a run only when its Job is first seen. */
record RunNotes(RunStore store, RunTransaction transaction, Job job) {
    /** What suggests that the data of the success before this run is gone. */
    Optional<String> dataLost(RecordedRun run, RunMemory before) {
        return before.installation()
                .filter(known -> !run.request().occasion().continues())
                .flatMap(known -> new InstallationDoubt(
                                known.ignoredChanges(),
                                before,
                                new Installations(transaction.inputs(), store.caches::mayExist)
                                        .around(job, known.ignoredChanges(), false))
                        .find());
    }

    /** Why Rejob did not decide on the Job's create. */
    String undecided(Settings settings) {
        RunSettings run = settings.run();
        if (job.controller().isPresent()) {
            return "It belongs to " + job.controller().get() + ".";
        }
        if (!run.remembers()) {
            return ("Its policy was " + run.describe() + ". " + run.whyNeverSkipped()).strip();
        }
        if (store.options.audit()
                || store.policy().rules().stream()
                        .anyMatch(rule ->
                                rule.audit() && rule.name().equals(run.origin().rule()))) {
            return "Its policy, " + run.describe() + ", was only audited.";
        }
        if (!RunRule.remembers(job, settings)) {
            return "Its annotations leave no room for Rejob's.";
        }
        return job.createdAt().filter(store.marker::followedSince).isPresent()
                ? "Rejob was up, but the create was not sent to it, as when the setting comes later."
                : "It was created before Rejob had started.";
    }
}

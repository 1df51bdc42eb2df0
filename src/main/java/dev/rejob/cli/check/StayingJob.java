package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Job that the deploy leaves alone. It runs again for a ConfigMap or Secret that it watches, and misses any other change. */
record StayingJob(JobInDeploy in, Job live, Settings settings, Facts facts) {

    PredictedAction explain(PredictedAction stays, List<ConfigWrite> changed) {
        Installation installation = in.target().installation();
        boolean secrets = installation.watching() == Installation.Watching.WITH_SECRETS;
        WatchSettings interest = new WatchSettings(settings, Optional.empty());
        Set<ConfigSource> watched = interest.uses(Workload.of(live), secrets).keySet();
        List<ConfigWrite> seen = changed.stream()
                .filter(write -> watched.contains(write.source()))
                .toList();
        if (seen.isEmpty() || in.bypass().isPresent()) {
            return withMissed(stays, changed);
        }
        String reason = "It watches " + ConfigWrite.names(seen, " and ") + ", which the deploy changes. ";
        if (installation.watching() == Installation.Watching.OFF) {
            return stays.because(reason + "Rejob was installed without configWatch.");
        }
        Rerun rerun = Rerun.of(live, in.target().requester(), Trigger.CONFIG_CHANGE, "", true);
        DecisionResult result = Decision.of(rerun, subject -> settings, installation.limits(), facts);
        return result.verdict().is(Verdict.Kind.REFUSE)
                ? stays.because(reason + result.cause())
                : stays.instead(Action.RECREATE, reason + "The new run starts after the deploy.", "");
    }

    /** A Job that is meant to run once misses nothing, and nor does one that has yet to start. */
    private PredictedAction withMissed(PredictedAction stays, List<ConfigWrite> changed) {
        if (settings.mode().guards() || settings.run().once() || live.suspended()) {
            return stays;
        }
        List<String> missed = new ArrayList<>();
        List<String> waysOut = new ArrayList<>();
        if (!changed.isEmpty()) {
            missed.add("It will not run with the new content of " + ConfigWrite.names(changed, " and ") + ".");
            waysOut.add("To run it on such a change, put a checksum of that into its pod template, or set "
                    + Keys.WATCH_CONFIG + ".");
        }
        ImageName.movingIn(live, settings.ignoreChanges()).findFirst().ifPresent(image -> {
            missed.add("It will not run if the tag of " + Text.clip(image, 100) + " has moved.");
            waysOut.add("To run it on a new build, give the image a digest, or each build a tag of its own.");
        });
        if (missed.isEmpty()) {
            return stays;
        }
        if (settings.mode() != Mode.RECREATE) {
            waysOut.add("That also needs " + Keys.ON_CHANGE + ": recreate.");
        }
        waysOut.add("To run it after this deploy:  " + Advice.rejob("rerun", live));
        return stays.instead(
                stays.action(), stays.reason() + " " + String.join(" ", missed), String.join("\n", waysOut));
    }
}

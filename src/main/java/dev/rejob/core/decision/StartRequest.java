package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.run.WaitingDeploy;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A request that may start a Job: a create, an update, or a {@link Rerun}. All of them go the same way. */
public interface StartRequest extends JobRequest {

    /** What the client sent. A rerun has only the stored Job. */
    default Job sent() {
        return job();
    }

    /** The Job that would run. */
    Job fresh();

    /** The ownership that the new Job is to have. */
    default JsonNode managedFields() {
        return sent().managedFields();
    }

    Trigger trigger();

    default boolean isCreate() {
        return trigger() == Trigger.CREATE;
    }

    StartRequest asDryRun();

    /** There only for an update. */
    default Optional<Update> update() {
        return this instanceof Update update ? Optional.of(update) : Optional.empty();
    }

    /** That of {@code rejob check}. Anyone can write the annotation, so it counts only in a dry run, which changes nothing. */
    default Optional<DeployPlan> plan() {
        return dryRun() && trigger().isDeploy() ? DeployPlan.on(sent()) : Optional.empty();
    }

    /** There only for a restore: the name of the record that it is made from. */
    default Optional<String> backup() {
        return Optional.empty();
    }

    /** The note that an earlier try of this deploy has left, or else a new one. */
    default WaitingDeploy asDeploy(RunFacts facts) {
        Set<String> edits = update().stream()
                .flatMap(update -> update.diff().changes().stream())
                .filter(change -> change.kind() != Change.Kind.REORDERED)
                .limit(WaitingDeploy.MOST_EDITS)
                .map(change -> facts.digest(Diff.editDigest(change)))
                .collect(Collectors.toUnmodifiableSet());
        String target = facts.digest(Diff.fingerprint(sent()));
        Instant now = facts.now();
        WaitingDeploy deploy =
                new WaitingDeploy(job().name(), Digest.of(requester().name()), target, edits, now, now, 0);
        return facts.memory().deploys().firstTryOf(deploy);
    }
}

package dev.rejob.core.decision;

import dev.rejob.core.diff.Change;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Ownership;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Optional;

/** Tells a client's changes from those that defaults and other mutating webhooks make on its behalf. */
record Drift(Update update, Ownership ownership) {
    private Drift(Update update) {
        this(update, Ownership.in(update.live(), update.sent()));
    }

    /** The shortest honest account of what the client changed. Stops looking once the policy ignores all of it. */
    static Diff realChanges(Update update, Settings settings, IgnoreChanges ignored, Facts facts) {
        Diff raw = update.diff();
        Drift drift = new Drift(update);
        // Taking out what nobody owns is a third of a rejection's cost, and can do nothing to a new image or the like.
        Diff best = raw.changes().stream().allMatch(drift::replacesOwnedValue)
                ? new Diff(update.live(), update.sent(), raw.changes())
                : drift.owned(update.live(), update.marked());

        if (best.coveredBy(ignored)) {
            return best;
        }
        boolean swaps = settings.mode() == Mode.RECREATE;
        if (swaps) {
            facts.expectSwap(settings);
        }
        // Without other webhooks, only a field that this server drops as unknown can vanish, and that is an addition.
        if (best.without(ignored).replacesValue() && !(swaps ? facts.othersMayMutateNow() : facts.othersMayMutate())) {
            return best;
        }
        Optional<Job> created = facts.asCreated(update.fresh());
        if (created.isPresent()) {
            // A webhook rewrites on create: the manifest, once rewritten, is the live Job.
            best = better(best, drift.owned(update.live(), created.get()), ignored);
            if (best.coveredBy(ignored)) {
                return best;
            }
            // A webhook has come or changed since: both Jobs, created today, are the same.
            Optional<Job> recreated = facts.asCreated(FreshJob.of(update.live()));
            if (recreated.isPresent()) {
                best = better(best, drift.owned(recreated.get(), created.get()), ignored);
            }
        }
        // A webhook rewrites on every update, even an empty one.
        if (!best.coveredBy(ignored)
                && facts.driftFingerprint()
                        .filter(Diff.fingerprint(update.sent())::equals)
                        .isPresent()) {
            return new Diff(update.live(), update.sent(), List.of());
        }
        return best;
    }

    /** Whether the client itself has given some field another value, which no default can account for. */
    static boolean replacesOwnedValue(Update update) {
        return update.diff().changes().stream().anyMatch(new Drift(update)::replacesOwnedValue);
    }

    private boolean replacesOwnedValue(Change change) {
        return change.before().isValueNode()
                && change.after().isValueNode()
                && ownership.lists(change.path().stream()
                        .map(step -> step.into() == Change.Into.ITEM
                                ? "k:{\"name\":\"" + step.name() + "\"}"
                                : "f:" + step.name())
                        .toList());
    }

    private Diff owned(Job before, Job after) {
        Diff diff = Diff.between(asked(before), asked(after));
        return new Diff(update.live(), update.sent(), diff.changes());
    }

    /** The default for completions has no owner, but does not come back if it is removed while parallelism is set. */
    private Job asked(Job stored) {
        Job job = SkipMark.undo(stored);
        return ownership.ownedPart(job).editSpec(spec -> Json.copyField(job.spec(), spec, "completions"));
    }

    private static Diff better(Diff known, Diff other, IgnoreChanges ignored) {
        return other.coveredBy(ignored)
                        || other.changes().size() < known.changes().size()
                ? other
                : known;
    }
}

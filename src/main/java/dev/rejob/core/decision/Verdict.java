package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Optional;

/**
 * What is to become of a create, an update or a rerun.
 *
 * @param finding empty if an update changes nothing that Rejob has a say in
 * @param obstacle why the request fails, if that is more than its policy
 * @param awaited what comes first. In a dry run, which cannot wait, the kind is what would follow.
 * @param swap there if it falls to Rejob to create the Job
 * @param stopped the earlier Jobs that were suspended for this one, and are to stay so
 * @param accepted what the API server made of the update in a dry run
 */
public record Verdict(
        Kind kind,
        Optional<Finding> finding,
        Reason reason,
        Optional<Obstacle> obstacle,
        Optional<Hold> awaited,
        Optional<Replacing> swap,
        List<Job> stopped,
        Optional<Job> accepted) {
    public enum Kind {
        /** Kubernetes accepts it, or has a better error for it than Rejob. */
        PASS,
        /** The immutable fields differ, but not by the client's doing. They are put back. */
        UNCHANGED,
        /** The stored Job has moved on, so the request is to be applied to it afresh. */
        NEW_PASS,
        IGNORE,
        KEEP,
        /** The 422 that Kubernetes would give, on which force options and operators act. */
        REJECT,
        /** A 403, which no force option overrides. */
        REFUSE,
        NAME_TAKEN,
        WAIT,
        RUN,
        /** The Job is created Complete, without a pod. */
        SKIP,
        /** Rejob could not carry the request out. After a swap, the Job may be missing. */
        FAULT
    }

    /**
     * One Job in place of another.
     *
     * @param old as last read
     * @param pods the old Job's. In a dry run they may still be running.
     */
    public record Replacing(Job old, Job fresh, List<Pod> pods) {}

    public static Verdict of(Kind kind) {
        return of(kind, Optional.empty(), Reason.NONE, Optional.empty());
    }

    static Verdict of(Kind kind, Finding finding) {
        return of(kind, finding, Reason.NONE);
    }

    static Verdict of(Kind kind, Finding finding, Reason reason) {
        return of(kind, Optional.of(finding), reason, Optional.empty());
    }

    private static Verdict of(Kind kind, Optional<Finding> finding, Reason reason, Optional<Job> accepted) {
        return new Verdict(
                kind, finding, reason, Optional.empty(), Optional.empty(), Optional.empty(), List.of(), accepted);
    }

    static Verdict pass(Optional<Job> accepted) {
        return of(Kind.PASS, Optional.empty(), Reason.NONE, accepted);
    }

    static Verdict refuse(Finding finding, Obstacle obstacle) {
        return of(Kind.REFUSE, finding).failing(Kind.REFUSE, obstacle);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean waitsFor(Hold.For what) {
        return is(Kind.WAIT) && awaited.orElseThrow().what() == what;
    }

    /** Not for a verdict without a finding. */
    public Settings settings() {
        return finding.orElseThrow().settings();
    }

    /** What stands in the way, now or for good. */
    public Optional<Obstacle> objection() {
        return obstacle.or(() -> awaited.map(Hold::obstacle));
    }

    /** For a change that Rejob is unable to make. A blanket must leave it to whoever would act on a 422 without Rejob. */
    public Verdict stoppedBy(Obstacle cause) {
        boolean byBlanket = finding.filter(found -> found.settings().replacedByBlanket()
                        && found.token().isEmpty()
                        && !found.diff().isEmpty())
                .isPresent();
        return failing(byBlanket ? Kind.REJECT : Kind.REFUSE, cause);
    }

    public Verdict failing(Kind how, Obstacle cause) {
        return new Verdict(
                how, finding, Reason.NONE, Optional.of(cause), Optional.empty(), Optional.empty(), List.of(), accepted);
    }

    public Verdict as(Kind other) {
        return new Verdict(other, finding, reason, obstacle, awaited, swap, stopped, accepted);
    }

    public Verdict after(Hold wait) {
        return new Verdict(kind, finding, reason, obstacle, Optional.of(wait), swap, stopped, accepted);
    }

    Verdict by(Replacing replacing) {
        return new Verdict(kind, finding, reason, obstacle, awaited, Optional.of(replacing), stopped, accepted);
    }

    Verdict leavingStopped(List<Job> jobs) {
        return new Verdict(kind, finding, reason, obstacle, awaited, swap, jobs, accepted);
    }
}

package dev.rejob.core.run;

import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.InvalidValueException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The installation in which a run took place.
 *
 * @param version while the basis is {@code Awaited}, the resourceVersion at which the Job succeeded, if that is known
 * @param ignored the run's {@code ignore-changes}
 * @param makesSecrets the Job's service account may create Secrets
 * @param helm the revision at which Rejob last saw the Job
 */
public record KnownInstallation(
        Basis basis,
        String version,
        Optional<KnownTarget> target,
        String ignored,
        boolean makesSecrets,
        Optional<HelmRevision> helm) {
    public static final KnownInstallation BLANK = ignoring(IgnoreChanges.NONE);

    public static final String START_UNSEEN =
            "Rejob did not see its last run begin, and so does not know that its target stayed the same meanwhile.";

    /** What is kept of a person's word, until the next skip shows which claims are the Job's own. */
    private static final int MOST_CANDIDATES = 500;

    /** Where the target comes from. Spelt as they are stored. */
    public enum Basis {
        /** It is that at the start of the run. */
        Start,
        /** The same, but the run has succeeded, and the target at that moment is yet to be read. */
        Awaited,
        /** It is that at the moment of the success. No other lets a {@code when-changed} Job be skipped. */
        Success,
        /** The cluster no longer had that moment. */
        Late,
        /** A person has said that the Job has run here, and no Job has come since. */
        Vouched,
        /** It is from a release of Rejob that kept only the namespace's claims. */
        EarlierRelease
    }

    /** For a run whose start Rejob did not see. */
    public static KnownInstallation ignoring(IgnoreChanges ignored) {
        return new KnownInstallation(Basis.Start, "", Optional.empty(), ignored.toString(), false, Optional.empty());
    }

    public static KnownInstallation atStart(CurrentInstallation now, IgnoreChanges ignored, boolean makesSecrets) {
        return new KnownInstallation(
                Basis.Start,
                "",
                now.target().map(target -> KnownTarget.of(target, ignored)),
                ignored.toString(),
                makesSecrets,
                now.release().map(HelmRelease::current));
    }

    static KnownInstallation vouchedAmong(List<ObjectRef> claims) {
        List<ObjectRef> oldest = claims.stream()
                .sorted(Comparator.comparing(ObjectRef::created))
                .limit(MOST_CANDIDATES)
                .toList();
        return BLANK.on(Basis.Vouched, Optional.of(KnownTarget.ofCandidates(oldest)));
    }

    public IgnoreChanges ignoredChanges() {
        try {
            return IgnoreChanges.parse(ignored);
        } catch (InvalidValueException edited) {
            return IgnoreChanges.NONE;
        }
    }

    /** The Services that the run addressed. */
    public Set<String> addressed() {
        return target.map(known -> known.addressed().keySet()).orElse(Set.of());
    }

    /** Notes the resourceVersion at which the run succeeded, which is empty if that is not known. */
    KnownInstallation succeededAt(String moment) {
        return new KnownInstallation(Basis.Awaited, moment, target, ignored, makesSecrets, helm);
    }

    public KnownInstallation atSuccess(Target end, boolean mayCreateSecrets) {
        IgnoreChanges left = ignoredChanges();
        KnownTarget known = target.map(start -> start.endingAs(end, left)).orElseGet(() -> KnownTarget.of(end, left));
        return new KnownInstallation(Basis.Success, "", Optional.of(known), ignored, mayCreateSecrets, helm);
    }

    /** No skip under {@code when-changed} is to rest on it, for this reason. */
    public KnownInstallation flawed(String why) {
        return on(
                basis,
                target.map(known -> known.withFlaw(Optional.of(known.flaw().orElse(why)))));
    }

    /** As it would be if Rejob had let the run through itself, which an audit does not. */
    public KnownInstallation asIfAdmitted() {
        return new KnownInstallation(
                basis,
                version,
                target.map(known -> known.withFlaw(known.flaw().filter(why -> !why.equals(START_UNSEEN)))),
                ignored,
                makesSecrets,
                helm);
    }

    /** Takes what is left of the run's target. If a claim has gone since the start, the start is the better evidence. */
    public KnownInstallation readLate(Optional<Target> left) {
        IgnoreChanges leftOut = ignoredChanges();
        return on(
                Basis.Late,
                left.filter(now ->
                                target.stream().allMatch(start -> start.claims().isWholeIn(now.claims(leftOut))))
                        .map(now -> KnownTarget.of(now, leftOut))
                        .or(() -> target));
    }

    /** Whether it has yet to be worked out which claims are the Job's own. */
    boolean provisional() {
        return basis == Basis.Vouched || basis == Basis.EarlierRelease || target.isEmpty();
    }

    /** Works that out at a skip. A claim that came after the success, or after the person's word, is none of them. */
    KnownInstallation settledIn(Target now, Instant success, IgnoreChanges current) {
        KnownTarget known = KnownTarget.of(now.until(success), current);
        return new KnownInstallation(Basis.Late, "", Optional.of(known), current.toString(), makesSecrets, helm);
    }

    /** A first hook ends before its application has a Service, which would leave nothing to show a reinstall. */
    KnownInstallation withFirstServices(Target now) {
        return on(
                basis,
                target.map(known -> known.services().hasMembers()
                        ? known
                        : known.withServices(UidSet.of(now.services(ignoredChanges())))));
    }

    public KnownInstallation makingSecrets(boolean may) {
        return new KnownInstallation(basis, version, target, ignored, may, helm);
    }

    public KnownInstallation seenAt(Optional<HelmRevision> revision) {
        return new KnownInstallation(basis, version, target, ignored, makesSecrets, revision.or(() -> helm));
    }

    private KnownInstallation on(Basis other, Optional<KnownTarget> known) {
        return new KnownInstallation(other, "", known, ignored, makesSecrets, helm);
    }
}

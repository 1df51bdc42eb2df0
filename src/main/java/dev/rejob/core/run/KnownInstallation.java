package dev.rejob.core.run;

import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.InvalidValueException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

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
        Optional<KnownTarget> target = now.target().map(found -> KnownTarget.of(found, ignored));
        Optional<HelmRevision> helm = now.release().map(HelmRelease::current);
        return new KnownInstallation(Basis.Start, "", target, ignored.toString(), makesSecrets, helm);
    }

    static KnownInstallation vouchedAmong(List<ObjectRef> claims) {
        List<ObjectRef> oldest = claims.stream()
                .sorted(Comparator.comparing(ObjectRef::created))
                .limit(MOST_CANDIDATES)
                .toList();
        return new KnownInstallation(
                Basis.Vouched,
                "",
                Optional.of(KnownTarget.ofCandidates(oldest)),
                BLANK.ignored,
                false,
                Optional.empty());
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
        return withTarget(known -> known.flaw().isPresent() ? known : known.withFlaw(Optional.of(why)));
    }

    /** As it would be if Rejob had let the run through itself, which an audit does not. */
    public KnownInstallation asIfAdmitted() {
        return withTarget(known -> known.withFlaw(known.flaw().filter(why -> !why.equals(START_UNSEEN))));
    }

    /** Takes what is left of the run's target. If a claim has gone since the start, the start is the better evidence. */
    public KnownInstallation readLate(Optional<Target> left) {
        IgnoreChanges leftOut = ignoredChanges();
        UidSet atStart = target.map(KnownTarget::claims).orElse(UidSet.EMPTY);
        Optional<KnownTarget> late =
                left.filter(now -> atStart.isWholeIn(now.claims(leftOut))).map(now -> KnownTarget.of(now, leftOut));
        return new KnownInstallation(Basis.Late, "", late.or(() -> target), ignored, makesSecrets, helm);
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
        UidSet first = UidSet.of(now.services(ignoredChanges()));
        return withTarget(known -> known.services().hasMembers() ? known : known.withServices(first));
    }

    public KnownInstallation makingSecrets(boolean may) {
        return new KnownInstallation(basis, version, target, ignored, may, helm);
    }

    public KnownInstallation seenAt(Optional<HelmRevision> revision) {
        return new KnownInstallation(basis, version, target, ignored, makesSecrets, revision.or(() -> helm));
    }

    private KnownInstallation withTarget(UnaryOperator<KnownTarget> change) {
        return new KnownInstallation(basis, version, target.map(change), ignored, makesSecrets, helm);
    }
}

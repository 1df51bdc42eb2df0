package dev.rejob.core.decision;

import dev.rejob.core.decision.Facts.DryRun;
import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides whether an update really changes a Job, and if so, what the policy makes of that. */
record UpdateRule(Update update, Function<Subject, Settings> policy, SwapLimits limits, Facts facts) {
    /** Whether {@link #decide} will ask for no fact but the namespace's cached labels. */
    boolean needsNoFacts(boolean othersMayMutate) {
        if (update.stale()) {
            return false;
        }
        if (update.harmless() || begun()) {
            return true;
        }
        Settings settings = policy.apply(update.subject(facts.cachedNamespace().labels()));
        return (settings.mode() == Mode.REJECT || settings.mode() == Mode.PROTECT)
                && settings.ignoreChanges().equals(IgnoreChanges.NONE)
                && update.changedToken().isEmpty()
                && !LegalChanges.possiblyLegal(update.diff())
                && !othersMayMutate
                && Drift.replacesOwnedValue(update);
    }

    Verdict decide() {
        Diff raw = update.diff();
        if (update.harmless()) {
            return passed();
        }
        if (begun()) {
            return Verdict.of(Kind.UNCHANGED);
        }
        Settings settings = settings();
        Optional<RunToken> token = update.changedToken()
                .map(changed -> facts.runs(settings).memory().withTokensOf(update.live()))
                .flatMap(known -> RunToken.fresh(
                        update.sent(), known.tokens(), update.live().phase() == Job.Phase.FAILED));
        if (raw.isEmpty() && token.isEmpty()) {
            return passed();
        }
        // Kubernetes would take some changes to a skipped Job, which then would never run with them.
        boolean needsRun = token.isPresent() || SkipMark.on(update.live());
        // With a ticket of its own this may still be the second pass, which must not be applied a second time.
        if (update.ownTicket(facts.now()).isEmpty()
                && !needsRun
                && LegalChanges.possiblyLegal(raw)
                && !(settings.mode() == Mode.RECREATE && Replacement.interrupted(update.live(), facts))
                && leftToServer(settings)) {
            return Verdict.pass(facts.tryUpdate(update.incoming()).accepted());
        }
        IgnoreChanges ignored = ignored(settings);
        Finding finding = new Finding(Drift.realChanges(update, settings, ignored, facts), settings, token);
        if (finding.diff().isEmpty() && token.isEmpty()) {
            return Verdict.of(Kind.UNCHANGED);
        }
        if (!settings.problems().isEmpty()) {
            return Verdict.refuse(finding, Obstacle.mistyped(settings.problems()));
        }
        if (token.isEmpty() && finding.diff().coveredBy(ignored)) {
            return Verdict.of(Kind.IGNORE, finding);
        }
        return needsRun ? rule(finding) : droppedByServer(finding).orElseGet(() -> rule(finding));
    }

    /** Whether it is the second pass of a swap that has happened, or the rest of a deletion. */
    private boolean begun() {
        return update.releasesFinalizer()
                || update.ownTicket(facts.now())
                        .filter(own -> own.edit().equals(update.diff().editDigest()))
                        .isPresent();
    }

    private Verdict passed() {
        return Verdict.of(SkipMark.on(update.live()) ? Kind.UNCHANGED : Kind.PASS);
    }

    private IgnoreChanges ignored(Settings settings) {
        IgnoreChanges all = settings.ignoreChanges();
        return all.equals(all.withoutPossibleFixes())
                        || Safeguards.fault(update.live(), facts).isEmpty()
                ? all
                : all.withoutPossibleFixes();
    }

    /**
     * An added field is no change if it is behind a closed feature gate. A dry-run create shows that, unless some other
     * fault makes it fail.
     */
    private Optional<Verdict> droppedByServer(Finding finding) {
        if (LegalChanges.possiblyLegal(update.diff())
                || finding.diff().replacesValue()
                || facts.asCreated(update.fresh()).isPresent()) {
            return Optional.empty();
        }
        DryRun dryRun = facts.tryUpdate(update.incoming());
        return switch (dryRun.result()) {
            case ACCEPTED -> Optional.of(Verdict.pass(dryRun.accepted()));
            case INVALID -> Optional.of(Verdict.of(Kind.UNCHANGED));
            case IMMUTABLE, MOVED, DENIED -> Optional.empty();
        };
    }

    private Settings settings() {
        Settings cached = policy.apply(update.subject(facts.cachedNamespace().labels()));
        return cached.mode() == Mode.RECREATE
                ? policy.apply(update.subject(facts.namespace().labels()))
                : cached;
    }

    private boolean leftToServer(Settings settings) {
        return switch (facts.tryUpdate(update.incoming()).result()) {
            case IMMUTABLE -> false;
            // The server's own error says best what is wrong, but would send a force option on to delete the Job.
            case INVALID, MOVED -> mode(settings) == Mode.REJECT;
            case ACCEPTED, DENIED -> true;
        };
    }

    private Verdict rule(Finding finding) {
        Settings settings = finding.settings();
        Map<String, String> labels = facts.cachedNamespace().labels();
        Settings before = policy.apply(JobRequest.subjectOf(update.live(), update.requester(), labels));
        Mode mode = mode(settings) == Mode.RECREATE && ranOnce(settings) ? Mode.KEEP : mode(settings);
        if (before.meant().guards() && !mode.guards()) {
            return Verdict.refuse(finding, Obstacle.lifted(update.live(), before, mode));
        }
        boolean stillOnce =
                settings.run().once() && RunKey.of(update.live(), settings).equals(RunKey.of(update.live(), before));
        if (!stillOnce && (mode == Mode.RECREATE || finding.token().isPresent()) && ranOnce(before)) {
            return Verdict.refuse(finding, RunObstacles.lifted(before.run()));
        }
        if (update.stale()) {
            // Admission comes before the server's conflict check. Its 409 is right, unless force may act on it.
            return mode.guards() ? Verdict.refuse(finding, Obstacle.STALE) : Verdict.of(Kind.PASS);
        }
        Optional<Obstacle> forbidden = finding.token()
                .flatMap(token -> RunObstacles.against(token, settings).or(() -> RunObstacles.against(token, before)));
        if (forbidden.isPresent()) {
            return Verdict.refuse(finding, forbidden.get());
        }
        boolean byToken = finding.token().isPresent() && (finding.diff().isEmpty() || !leftToOwner(settings));
        return switch (byToken ? Mode.RECREATE : mode(settings)) {
            case REJECT -> Verdict.of(Kind.REJECT, finding);
            case PROTECT -> Verdict.refuse(finding, Obstacle.protectedJob(update.live(), finding));
            case KEEP -> kept(finding, ranOnce(settings));
            case RECREATE -> facts.readOnly() ? notRecreated(finding) : recreated(finding);
        };
    }

    private Verdict recreated(Finding finding) {
        Verdict ruled = RunRule.decide(update, finding, limits, facts.runs(finding.settings()));
        Replacement replacement = new Replacement(update, ruled, limits, facts);
        if (!ruled.is(Kind.SKIP)) {
            return replacement.decide();
        }
        if (ruled.reason().kind() != Reason.Kind.REVERT) {
            return kept(finding, true);
        }
        // A client that waits for the Job would never get past a broken one, so a skipped one takes its place.
        boolean broken = Safeguards.fault(update.live(), facts).isPresent()
                && SkipMark.obstacle(update.fresh()).isEmpty();
        Verdict verdict = broken ? replacement.decide() : ruled.as(Kind.KEEP);
        return verdict.is(Kind.REFUSE) ? ruled.as(Kind.KEEP) : verdict;
    }

    /** The 422 lets a force option do what the Job's settings ask for. For {@code once} or a token, it would do more. */
    private Verdict notRecreated(Finding finding) {
        boolean token = finding.token().isPresent();
        if (!token && ranOnce(finding.settings())) {
            return kept(finding, true);
        }
        return Verdict.refuse(finding, Obstacle.READ_ONLY)
                .as(token || finding.settings().run().once() ? Kind.REFUSE : Kind.REJECT);
    }

    /** Keeping a Job that has not done its work would swallow the change that is meant to fix it. */
    private Verdict kept(Finding finding, boolean ranOnce) {
        return Safeguards.fault(update.live(), facts)
                .map(fault -> Verdict.refuse(finding, Obstacle.keptButBroken(update.live(), fault, ranOnce)))
                .orElse(Verdict.of(Kind.KEEP, finding));
    }

    private Mode mode(Settings settings) {
        return leftToOwner(settings) ? Mode.REJECT : settings.mode();
    }

    /** An operator that changes its own Job waits for Kubernetes' 422, and then replaces the Job itself. */
    private boolean leftToOwner(Settings settings) {
        return update.live().controller().isPresent()
                && !settings.replaceOwned()
                && !settings.mode().guards();
    }

    private boolean ranOnce(Settings settings) {
        return settings.run().once() && facts.runs(settings).memory().success().isPresent();
    }
}

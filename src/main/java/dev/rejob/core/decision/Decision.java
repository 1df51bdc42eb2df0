package dev.rejob.core.decision;

import dev.rejob.core.decision.Facts.DryRun;
import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Ignore;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Reject;
import dev.rejob.core.decision.Verdict.Unchanged;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunToken;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Decides whether an update really changes a Job, and if so, what the policy makes of that. */
public final class Decision {
    private final Update update;
    private final Function<Subject, Settings> policy;
    private final SwapLimits limits;
    private final Facts facts;

    private Decision(Update update, Function<Subject, Settings> policy, SwapLimits limits, Facts facts) {
        this.update = update;
        this.policy = policy;
        this.limits = limits;
        this.facts = facts;
    }

    public static Verdict of(Update update, Policy policy, SwapLimits limits, Facts facts) {
        return new Decision(update, policy::resolve, limits, facts).decide();
    }

    /** The verdict of a dry run with the audit rules in force, if one of them applies to this Job. */
    public static Optional<Verdict> trial(Update update, Policy policy, SwapLimits limits, Facts facts) {
        Function<Subject, Settings> inForce = subject -> policy.trial(subject).orElseGet(() -> policy.resolve(subject));
        return policy.trial(update.subject(facts.cachedNamespace().labels()))
                .map(settings -> new Decision(update.asDryRun(), inForce, limits, facts).decide());
    }

    private Verdict decide() {
        Diff raw = update.diff();
        if (raw.isEmpty() && update.changedToken().isEmpty()) {
            return passed();
        }
        Optional<Ticket> ticket = update.ownTicket(facts.now());
        boolean secondPass =
                ticket.filter(own -> own.edit().equals(raw.editDigest())).isPresent();
        if (secondPass || update.releasesFinalizer()) {
            return new Unchanged();
        }

        Settings settings = settings();
        Optional<RunToken> token = update.changedToken()
                .flatMap(changed -> RunToken.fresh(
                        update.sent(), knownTokens(settings), update.live().phase() == Job.Phase.FAILED));
        if (raw.isEmpty() && token.isEmpty()) {
            return passed();
        }
        // Kubernetes would take some changes to a skipped Job, which then would never run with them.
        boolean needsRun = token.isPresent() || SkipMark.on(update.live());
        // With a ticket of its own this may still be the second pass, which must not be applied a second time.
        if (ticket.isEmpty()
                && !needsRun
                && LegalChanges.possiblyLegal(raw)
                && !interrupted(settings)
                && leftToServer(settings)) {
            return new Accept(facts.tryUpdate(update.incoming()).accepted());
        }
        IgnoreChanges ignored = ignored(settings);
        Finding finding = new Finding(Drift.realChanges(update, raw, settings, ignored, facts), settings, token);
        if (finding.diff().isEmpty() && token.isEmpty()) {
            return new Unchanged();
        }
        if (!settings.problems().isEmpty()) {
            return new Refuse(finding, Obstacle.mistyped(settings.problems()));
        }
        if (token.isEmpty() && finding.diff().coveredBy(ignored)) {
            return new Ignore(finding);
        }
        return needsRun ? rule(finding) : droppedByServer(raw, finding).orElseGet(() -> rule(finding));
    }

    private Verdict passed() {
        return SkipMark.on(update.live()) ? new Unchanged() : new Accept();
    }

    private List<String> knownTokens(Settings settings) {
        return facts.runs(settings).memory().withTokensOf(update.live()).tokens();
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
    private Optional<Verdict> droppedByServer(Diff raw, Finding finding) {
        if (LegalChanges.possiblyLegal(raw)
                || finding.diff().replacesValue()
                || facts.asCreated(update.fresh()).isPresent()) {
            return Optional.empty();
        }
        DryRun dryRun = facts.tryUpdate(update.incoming());
        return switch (dryRun.result()) {
            case ACCEPTED -> Optional.of(new Accept(dryRun.accepted()));
            case INVALID -> Optional.of(new Unchanged());
            case IMMUTABLE, MOVED, DENIED -> Optional.empty();
        };
    }

    private Settings settings() {
        Settings cached = policy.apply(update.subject(facts.cachedNamespace().labels()));
        return cached.mode() == Mode.RECREATE
                ? policy.apply(update.subject(facts.namespace().labels()))
                : cached;
    }

    private boolean interrupted(Settings settings) {
        return settings.mode() == Mode.RECREATE && Replacement.interrupted(update.live(), facts);
    }

    private boolean leftToServer(Settings settings) {
        DryRun.Result result = facts.tryUpdate(update.incoming()).result();
        return switch (result) {
            case IMMUTABLE -> false;
            // The server's own error says best what is wrong, but would send a force option on to delete the Job.
            case INVALID, MOVED -> mode(settings) == Mode.REJECT;
            case ACCEPTED, DENIED -> true;
        };
    }

    private Verdict rule(Finding finding) {
        Settings settings = finding.settings();
        Settings before =
                policy.apply(update.subjectBefore(facts.cachedNamespace().labels()));
        Mode mode = mode(settings) == Mode.RECREATE && ranOnce(settings) ? Mode.KEEP : mode(settings);
        if (before.meant().guards() && !mode.guards()) {
            return new Refuse(finding, Obstacle.lifted(update.live(), before, mode));
        }
        boolean stillOnce =
                settings.run().once() && RunKey.of(update.live(), settings).equals(RunKey.of(update.live(), before));
        if (!stillOnce && (mode == Mode.RECREATE || finding.token().isPresent()) && ranOnce(before)) {
            return new Refuse(finding, RunObstacles.lifted(before.run()));
        }
        if (update.stale()) {
            // Admission comes before the server's conflict check. Its 409 is the right answer, unless force may act on
            // it.
            return mode.guards() ? new Refuse(finding, Obstacle.stale()) : new Accept();
        }
        Optional<Obstacle> forbidden = finding.token()
                .flatMap(token -> RunObstacles.against(token, settings).or(() -> RunObstacles.against(token, before)));
        if (forbidden.isPresent()) {
            return new Refuse(finding, forbidden.get());
        }
        boolean byToken = finding.token().isPresent() && (finding.diff().isEmpty() || !leftToOwner(settings));
        return switch (byToken ? Mode.RECREATE : mode(settings)) {
            case REJECT -> new Reject(finding);
            case PROTECT -> new Refuse(finding, Obstacle.protectedJob(update.live(), finding));
            case KEEP -> Replacement.kept(update.live(), finding, ranOnce(settings), facts);
            case RECREATE ->
                RunRule.decide(Trigger.UPDATE, update.fresh(), settings, limits, facts.runs(settings))
                        .match(new Replacement(update, finding, limits, facts));
        };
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

package dev.rejob.core.decision;

import dev.rejob.core.decision.Verdict.Kind;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The one rule for every request that may start a Job. It is a pure function of the request, the policy and the facts. */
public final class Decision {
    private Decision() {}

    public static DecisionResult of(
            StartRequest request, Function<Subject, Settings> policy, SwapLimits limits, Facts facts) {
        if (request.update().isPresent()) {
            Update update = withoutOwnConflict(request.update().get(), facts);
            return DecisionResult.of(update, new UpdateRule(update, policy, limits, facts).decide(), facts.now());
        }
        Settings settings = policy.apply(request.subject(facts.namespace().labels()));
        if (request.isCreate()) {
            return ofCreate(request, settings, limits, () -> facts.runs(settings), facts.now());
        }
        Verdict ruled = RunRule.decide(request, Finding.of(request.fresh(), settings), limits, facts.runs(settings));
        return DecisionResult.of(request, new Replacement(request, ruled, limits, facts).decide(), facts.now());
    }

    /** For a create, which needs no facts but those of its key, and none at all unless its runs are remembered. */
    public static DecisionResult ofCreate(
            StartRequest create, Settings settings, SwapLimits limits, Supplier<RunFacts> facts, Instant now) {
        Finding finding = Finding.of(create.job(), settings);
        Verdict verdict;
        if (!RunRule.remembers(create.job(), settings)) {
            Reason exempt = new Reason(Reason.Kind.OTHER, settings.run().whyNeverSkipped(), false, "");
            verdict = Verdict.of(Kind.PASS, finding, exempt);
        } else if (facts.get().nameTaken() && !create.dryRun()) {
            // Refused here and now: if the stored Job went before the write, this one would be created undecided.
            // A dry run is told what would happen once that Job is gone, as a hook's will be.
            verdict = Verdict.refuse(finding, RunObstacles.nameTaken(create.job()))
                    .as(Kind.NAME_TAKEN);
        } else {
            verdict = RunRule.decide(create, finding, limits, facts.get());
        }
        return DecisionResult.of(create, verdict, now);
    }

    /**
     * The result of an update that the review and these cached facts settle, as they do most rejections and every second
     * pass. It is the one that {@link #of} would give.
     */
    public static Optional<DecisionResult> atOnce(
            Update update, Policy policy, Map<String, String> namespaceLabels, boolean othersMayMutate, Instant now) {
        Facts known = new QuietFacts(update.live(), new Facts.Namespace(namespaceLabels, false), now, job -> job);
        UpdateRule rule = new UpdateRule(update, policy::resolve, SwapLimits.DEFAULT, known);
        return rule.needsNoFacts(othersMayMutate)
                        && policy.trial(update.subject(namespaceLabels)).isEmpty()
                ? Optional.of(DecisionResult.of(update, rule.decide(), now))
                : Optional.empty();
    }

    /** Whether an audit rule would make a difference to the request. */
    public static boolean onTrial(StartRequest request, Policy policy, Facts facts) {
        if (policy.rules().stream().noneMatch(Rule::audit)) {
            return false;
        }
        Subject subject = request.subject(facts.cachedNamespace().labels());
        return policy.trial(subject)
                .filter(tried -> request.update().isPresent()
                        || !tried.run().equals(policy.resolve(subject).run()))
                .isPresent();
    }

    /** For a create whose facts could not be read or written. One that is to run once must then fail, and any other runs. */
    public static Optional<DecisionResult> failed(
            StartRequest request, Function<Subject, Settings> policy, Facts facts, String cause) {
        if (!request.isCreate()) {
            return Optional.empty();
        }
        return Optional.of(policy.apply(request.subject(facts.namespace().labels())))
                .filter(settings -> settings.run().once() || settings.run().mistyped())
                .map(settings -> Verdict.refuse(Finding.of(request.job(), settings), RunObstacles.unreadable(cause))
                        .as(Kind.FAULT))
                .map(verdict -> DecisionResult.of(request, verdict, facts.now()));
    }

    /** Rejob writes a skipped Job's status just after it has completed, which is when {@code kubectl replace} may be reading it. */
    private static Update withoutOwnConflict(Update update, Facts facts) {
        return update.stale() && update.wholeManifest() && SkipMark.on(update.live()) && facts.onlyStatusMoved()
                ? update.atLiveVersion()
                : update;
    }
}

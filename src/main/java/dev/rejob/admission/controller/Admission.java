package dev.rejob.admission.controller;

import dev.rejob.config.BuildVersion;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.VerdictReport;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.SettingsInForce;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.RunStore;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.swap.ClusterFacts;
import dev.rejob.runs.swap.Interrupter;
import dev.rejob.runs.swap.Swap;
import dev.rejob.runs.swap.SwapListener;
import dev.rejob.runs.swap.WaitingRoom;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** One verified review, from top to bottom: gather facts, decide, act, answer, record. */
public final class Admission {
    private static final Logger LOG = Logger.getLogger(Admission.class);

    static final String AUDIT = "audit: ";

    private final Options options;
    private final Supplier<Policy> policy;
    private final BiFunction<Update, Deadline, ClusterFacts> factsOf;
    private final Cluster cluster;
    private final RunStore runs;
    private final Reporter reporter;
    private final VerdictActor.Tools tools;

    /** The operator's choices. In audit, Rejob only says what would be done. */
    public record Options(SwapLimits limits, boolean audit, boolean hideArguments, Set<String> excluded) {}

    public Admission(
            Options options,
            Supplier<Policy> policy,
            BiFunction<Update, Deadline, ClusterFacts> factsOf,
            Cluster cluster,
            Records records,
            RunStore runs,
            Function<Verdict.Recreate, SwapListener> listener,
            Reporter reporter) {
        this.cluster = cluster;
        this.runs = runs;
        this.options = options;
        this.policy = policy;
        this.factsOf = factsOf;
        this.reporter = reporter;
        this.tools = new VerdictActor.Tools(
                new Swap(cluster, records),
                new Interrupter(cluster, records),
                new WaitingRoom(records),
                reporter,
                listener);
    }

    public Answer review(JobRequest request, Deadline deadline) {
        boolean asksForSettings = request.match(create -> false, DoctorProbe::asksForSettings, delete -> false);
        if (DoctorProbe.is(request) && !asksForSettings) {
            return DoctorProbe.answer(new DoctorProbe.ControllerInfo(
                    BuildVersion.read(), policy.get().digest(), options.audit(), covers(request)));
        }
        // The registration leaves these out, but it can be edited, and a review can be forged.
        if (!covers(request)) {
            reporter.passed(request);
            return Answer.Allowed.untouched();
        }
        try {
            Policy current = policy.get();
            return request.match(
                    create -> new CreateAdmission(
                                    options, runs, tools, create, namespaceLabels(create, deadline), deadline)
                            .review(current),
                    update -> update(update.hidingArguments(options.hideArguments()), current, deadline),
                    delete -> delete(delete, deadline));
        } catch (ClusterException e) {
            LOG.warnf("No decision on Job %s: %s", request.job(), e.getMessage());
            return reporter.fault(request, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.errorf(e, "No decision on Job %s", request.job());
            // A swap turns its faults into results, so nothing has been deleted on the way here.
            return reporter.fault(request, "a fault inside Rejob, which its controller has logged");
        }
    }

    /**
     * The answer to an update that takes no call to the API server, as most rejections and every second pass do. It never blocks:
     * the facts get no time, so the first call fails, before anything has been done or told.
     */
    Optional<Answer> tryWithoutCalls(Update sent, Deadline deadline) {
        if (options.audit() || DoctorProbe.is(sent) || !covers(sent)) {
            return Optional.empty();
        }
        Policy current = policy.get();
        Update update = sent.hidingArguments(options.hideArguments());
        ClusterFacts known = factsOf.apply(update, deadline.movedTo(Instant.EPOCH));
        try {
            Verdict verdict = Decision.of(update, current, options.limits(), known);
            boolean onTrial = current.trial(
                            update.subject(known.cachedNamespace().labels()))
                    .isPresent();
            return onTrial || !verdict.match(new NeedsNoCalls())
                    ? Optional.empty()
                    : Optional.of(verdict.match(new VerdictActor(tools, update, known, deadline)));
        } catch (RuntimeException notKnown) {
            // Whatever else went wrong will again in review(), which reports it.
            return Optional.empty();
        }
    }

    private boolean covers(JobRequest request) {
        return !options.excluded().contains(request.job().namespace());
    }

    private Answer delete(JobRequest.Delete delete, Deadline deadline) {
        if (!delete.dryRun()) {
            runs.deleting(delete, namespaceLabels(delete, deadline), deadline);
        }
        return Answer.Allowed.untouched();
    }

    private Map<String, String> namespaceLabels(JobRequest request, Deadline deadline) {
        return cluster.namespaceLabels(request.job().namespace(), deadline);
    }

    private Answer update(Update update, Policy current, Deadline deadline) {
        if (DoctorProbe.is(update)) {
            return DoctorProbe.answer(
                    SettingsInForce.of(current.resolve(update.subject(namespaceLabels(update, deadline)))));
        }
        ClusterFacts facts = factsOf.apply(update, deadline);
        if (options.audit()) {
            Verdict verdict = Decision.trial(update, current, options.limits(), facts)
                    .orElseGet(() -> Decision.of(update.asDryRun(), current, options.limits(), facts));
            return withAudit(Answer.Allowed.untouched(), update, verdict);
        }
        Verdict verdict = Decision.of(update, current, options.limits(), facts);
        // Asked before acting, and apart from the decision, so that a trial can change nothing.
        Optional<Verdict> trial =
                VerdictReport.of(verdict).finding().flatMap(change -> trial(update, current, deadline));
        Answer answer = verdict.match(new VerdictActor(tools, update, facts, deadline));
        return trial.map(would -> withAudit(answer, update, would)).orElse(answer);
    }

    private Optional<Verdict> trial(Update update, Policy current, Deadline deadline) {
        try {
            return Decision.trial(update, current, options.limits(), factsOf.apply(update, deadline));
        } catch (ClusterException e) {
            LOG.warnf("No trial of the audit rules on Job %s: %s", update.live(), e.getMessage());
            return Optional.empty();
        }
    }

    private Answer withAudit(Answer answer, Update update, Verdict verdict) {
        VerdictReport would = VerdictReport.of(verdict);
        reporter.audited(update, would);

        return would.notice(update.live(), true, Answer.WARNING_LENGTH - AUDIT.length())
                .map(notice -> answer.withWarning(AUDIT + notice))
                .orElse(answer);
    }
}

package dev.rejob.admission.controller;

import dev.rejob.config.BuildVersion;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.DryRunVerdict;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Outcome;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.SettingsInForce;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.Caches;
import dev.rejob.runs.Launcher;
import dev.rejob.runs.RunStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jboss.logging.Logger;

/** One verified review: it has the launcher decide and act, tells of the result, and answers. */
public final class Admission {
    private static final Logger LOG = Logger.getLogger(Admission.class);
    private static final String AUDIT = "audit: ";
    private static final Set<Outcome> LEAVES_THE_JOB =
            Set.of(Outcome.ALLOWED, Outcome.UNCHANGED, Outcome.IGNORED, Outcome.KEPT);

    private final RunStore store;
    private final RunStore.Options options;
    private final Launcher launcher;
    private final Reporter reporter;

    public Admission(RunStore store, Reporter reporter) {
        this.store = store;
        this.options = store.options();
        this.launcher = new Launcher(store);
        this.reporter = reporter;
    }

    public Answer review(JobRequest request, Deadline deadline) {
        Policy policy = store.policy();
        if (DoctorProbe.is(request) && !(covers(request) && DoctorProbe.asksForSettings(request))) {
            return DoctorProbe.answer(new DoctorProbe.ControllerInfo(
                    BuildVersion.read(), policy.digest(), options.audit(), covers(request)));
        }
        // The registration leaves these out, but it can be edited, and a review can be forged.
        if (!covers(request)) {
            return reporter.passed(request);
        }
        try {
            if (DoctorProbe.is(request)) {
                return DoctorProbe.answer(SettingsInForce.of(
                        policy.resolve(request.subject(store.namespaceLabels(request.job(), deadline)))));
            }

            if (request instanceof Update update) {
                return admit(update.hidingArguments(options.hideArguments()), policy, deadline);
            }
            if (options.readOnly()) {
                return reporter.passed(request);
            }
            return request instanceof StartRequest create ? admit(create, policy, deadline) : delete(request, deadline);
        } catch (ClusterException e) {
            LOG.warnf("No decision on Job %s: %s", request.job(), e.getMessage());
            return reporter.fault(request, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.errorf(e, "No decision on Job %s", request.job());
            // A swap turns its faults into results, so nothing has been deleted on the way here.
            return reporter.fault(request, "a fault inside Rejob, which its controller has logged");
        }
    }

    /** The answer to an update that takes no call to the API server, and so needs no thread that may wait for one. */
    Optional<Answer> answerAtOnce(Update update, Instant now) {
        if (options.audit() || DoctorProbe.is(update) || !covers(update)) {
            return Optional.empty();
        }
        Caches caches = store.caches();
        Update shown = update.hidingArguments(options.hideArguments());
        return caches.labels(update.live().namespace())
                .flatMap(labels -> Decision.atOnce(shown, store.policy(), labels, caches.othersMayMutate(), now))
                .map(this::answer);
    }

    /** Good enough to choose a lane by. Empty while the cache does not know the namespace. */
    Optional<Settings> likelySettings(JobRequest request) {
        return store.caches()
                .labels(request.job().namespace())
                .map(labels -> store.policy().resolve(request.subject(labels)));
    }

    private Answer admit(StartRequest request, Policy policy, Deadline deadline) {
        // Asked before acting, and apart from the decision, so that a trial can change nothing.
        Optional<DecisionResult> would = trial(request, policy, deadline);
        Answer answer = options.audit()
                ? Answer.Allowed.untouched()
                        .withWarnings(would.map(this::leftFailed).orElse(List.of()))
                : answer(launcher.launch(request, policy::resolve, deadline));
        Optional<String> notice =
                would.flatMap(result -> Reporter.notice(result, false, Answer.WARNING_LENGTH - AUDIT.length()));
        would.filter(result -> options.audit() || notice.isPresent())
                .ifPresent(result -> reporter.audited(request, result));
        if (notice.isPresent() && request.isCreate() && request.plan().isPresent()) {
            // The check shows no warning but the verdict, and cannot work out a create's by itself.
            DryRunVerdict told = DryRunVerdict.in(answer.warnings()).orElse(DryRunVerdict.of(Outcome.ALLOWED));
            String reason = (told.reason() + " Audit: " + notice.get()).strip();
            return new DryRunVerdict(told.outcome(), reason, told.remedy(), told.policy(), told.waits())
                    .onto(answer, request);
        }
        return notice.map(text -> answer.withWarning(AUDIT + text)).orElse(answer);
    }

    private Optional<DecisionResult> trial(StartRequest request, Policy policy, Deadline deadline) {
        try {
            return launcher.trial(request, policy, deadline);
        } catch (ClusterException e) {
            LOG.warnf("No trial of the audit rules on Job %s: %s", request.job(), e.getMessage());
            return Optional.empty();
        }
    }

    private Answer answer(DecisionResult result) {
        reporter.decided(result);
        return result.answer(Long.toHexString(ThreadLocalRandom.current().nextLong()))
                .withWarnings(leftFailed(result));
    }

    /** The warnings for an update that goes through, and leaves a failed Job as it is. The check has its own. */
    private List<String> leftFailed(DecisionResult result) {
        Job job = result.request().job();
        if (job.phase() != Job.Phase.FAILED
                || job.terminating()
                || job.controller().isPresent()
                || result.request().update().isEmpty()
                || result.request().plan().isPresent()
                || !LEAVES_THE_JOB.contains(result.outcome())) {
            return List.of();
        }
        boolean guarded = likelySettings(result.request())
                .filter(settings -> settings.mode().guards())
                .isPresent();
        return List.of(
                "The Job has failed, and this does not run it again. For the cause:  " + Advice.rejob("why", job),
                "To retry:  " + Advice.rejob("rerun", job) + (guarded ? " --force" : ""));
    }

    private Answer delete(JobRequest delete, Deadline deadline) {
        if (!delete.dryRun()) {
            store.deleting(delete, deadline);
        }
        return Answer.Allowed.untouched();
    }

    private boolean covers(JobRequest request) {
        return !options.excluded().contains(request.job().namespace());
    }
}

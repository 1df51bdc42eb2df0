package dev.rejob.cli.rerun;

import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.JobName;
import dev.rejob.cli.options.TimeLimit;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Safeguards;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rerun",
        header = "Run a finished or failed Job again, as it is.",
        description =
                "Replaces the Job as a swap does: a dry run and a record come first, and old and new pods never run together.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  rejob rerun -n shop shop-migrate",
            "  rejob rerun -n shop shop-migrate --if-failed --wait --timeout 30m"
        })
public final class RerunCommand extends ClusterCommand {

    /** Outlasts a ticket, and a pod's usual grace period. */
    private static final Duration WINDING_DOWN = Duration.ofMinutes(1);

    /** A Job that has just finished or been skipped gets a write or two from Rejob, and each undoes an attempt. */
    private static final int ATTEMPTS = 3;

    @Parameters(paramLabel = "JOB", converter = JobName.class, description = "The Job to run again.")
    private String name = "";

    @Option(names = "--if-failed", description = "Leave the Job alone unless it has failed.")
    private boolean ifFailed;

    @Option(
            names = "--wait",
            description = "Follow the run. Exit with 0 if it succeeds, 1 if not, 2 if that is not known.")
    private boolean follow;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeLimit.class,
            description = "Stop waiting after this long, such as 90s or 30m. The Job goes on. Default: no limit.")
    private @Nullable Duration timeout;

    @Mixin
    private final StartOptions options = new StartOptions();

    @Override
    protected void validate() throws InputException {
        if (timeout != null && !follow) {
            throw new InputException("--timeout", "needs --wait too.");
        }
    }

    @Override
    protected int run() throws InputException {
        Optional<Policy> given = options.policy.read(terminal);
        Discovery discovery = home.discover(session);
        Optional<Job> stored = find().map(job -> job.hidingArguments(discovery.hidesArguments()));
        Optional<Job> running;
        if (stored.isEmpty()) {
            requireRememberedSuccess();
            running = Optional.empty();
        } else if (ifFailed && stored.get().phase() != Job.Phase.FAILED) {
            Job left = stored.get();
            terminal.out().printf("Job %s has not failed (%s), so it is not run again.%n", left, left.phase());
            running = stored.filter(job -> !job.phase().finished());
        } else {
            running = rerun(discovery, given, stored.get());
        }
        terminal.notes(session.notes());
        if (!follow || options.dryRun || running.isEmpty()) {
            return 0;
        }
        Job job = running.get().hidingArguments(discovery.hidesArguments());
        return new RunProgress(terminal, session, job).follow(Optional.ofNullable(timeout));
    }

    /** Whoever waits for the run also waits for the last one to wind down, as it may not have right after a failed deploy. */
    private Optional<Job> find() {
        if (!follow || options.dryRun) {
            return liveJob(name);
        }
        Duration patience = timeout != null && timeout.compareTo(WINDING_DOWN) < 0 ? timeout : WINDING_DOWN;
        Predicate<Optional<Job>> settled =
                stored -> stored.filter(this::windsDown).isEmpty();
        return Session.deadline().poll(() -> liveJob(name), settled, patience, Duration.ZERO);
    }

    private boolean windsDown(Job job) {
        return (ifFailed ? job.phase() == Job.Phase.FAILED : job.phase().finished())
                && (Ticket.validOn(job, Instant.now()).isPresent()
                        || Safeguards.running(job, session.jobs().pods(job, Session.deadline())));
    }

    /** A Job that has succeeded may have been deleted by its TTL, or as a hook. */
    private void requireRememberedSuccess() {
        String job = session.namespace() + "/" + name;
        boolean succeeded = ifFailed
                && new RememberedRuns(session)
                        .latest(run -> run.job().equals(name))
                        .filter(run -> run.outcome() == RunResult.State.Succeeded)
                        .isPresent();
        if (!succeeded) {
            throw new Refusal(
                    ("There is no Job %s. If its TTL or its deploy tool has removed it, deploy it again, with a new"
                                    + " value of %s if it would be skipped. If a swap lost it, use rejob restore.")
                            .formatted(job, Keys.RERUN));
        }
        terminal.out().printf("Job %s is gone, and its last run succeeded, so it is not run again.%n", job);
    }

    /** Returns the new Job, unless this is a dry run. */
    private Optional<Job> rerun(Discovery discovery, Optional<Policy> given, Job old) throws InputException {
        boolean temporary = options.records.fallBackToOwn(session, discovery);
        Records records = options.records.open(session, discovery, "create", "patch");
        UserLaunch launch = new UserLaunch(session, discovery.installation(given), records.namespace());
        Optional<String> right = launch.missingRight(old, "delete", "create", "patch");
        if (right.isPresent()) {
            throw untouched(old, "Running it again takes the right to " + right.get() + ", which you lack.");
        }
        DecisionResult result = attempt(launch, old, ATTEMPTS);
        if (result.verdict().is(Verdict.Kind.FAULT)) {
            throw new Refusal("Job %s may have been deleted, and was not created again: %s%nTo bring it back:  %s%s"
                    .formatted(
                            old,
                            Text.clip(result.cause(), 600),
                            Advice.rejob("restore", old),
                            options.records.asArguments()));
        }
        if (result.verdict().objection().isPresent()) {
            throw untouched(old, UserLaunch.objection(result));
        }
        if (old.diverged()) {
            session.note(
                    "The Job was kept while its manifest changed, so this runs the old version. For the new one, delete it and deploy again.");
        }
        if (options.dryRun) {
            terminal.out().printf("Job %s (%s) would be run again.%n", old, old.phase());
        } else if (temporary && session.may("delete", ApiResource.SECRETS, old.namespace())) {
            // Nothing prunes records outside Rejob's namespace, and this one has served its purpose.
            records.discard(result.record(), Session.deadline());
            terminal.out().printf("Job %s runs again. The old run was %s.%n", old, old.phase());
        } else {
            terminal.out()
                    .printf(
                            "Job %s runs again. The old run (%s) is in record %s.%n",
                            old, old.phase(), result.record());
        }
        return result.created();
    }

    private DecisionResult attempt(UserLaunch launch, Job old, int attempts) {
        Trigger trigger = options.force ? Trigger.FORCED : Trigger.RERUN;
        DecisionResult result =
                launch.run(Rerun.of(old, session.user(), trigger, "rejob rerun", options.dryRun), launch.settings(old));
        if (!result.verdict().is(Verdict.Kind.NEW_PASS)) {
            return result;
        }
        Job same = liveJob(name)
                .filter(job -> attempts > 1
                        && job.uid().equals(old.uid())
                        && job.spec().equals(old.spec()))
                .orElseThrow(() -> new Refusal("Someone else changed or replaced Job " + old
                        + " at the same moment. Look at it, then try again."));
        return attempt(launch, same.hidingArguments(old.argumentsHidden()), attempts - 1);
    }

    private static Refusal untouched(Job job, String cause) {
        return new Refusal("Job " + job + " was not run again. " + cause);
    }
}

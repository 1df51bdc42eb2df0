package dev.rejob.core.decision;

import dev.rejob.core.decision.Reason.Kind;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.InstallationDoubt;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.core.run.RunToken;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The one answer to "may this Job run now?". Whatever starts a Job asks here before its first write.
 *
 * <p>Under {@code when-changed} a false skip is the worst fault, so doubt runs the Job. Under {@code once} a second run
 * is, so doubt refuses it.
 */
public record RunRule(Trigger trigger, Job job, Finding finding, Settings settings, RunFacts facts) {
    /** Decides whether the Job, which does not exist yet, is to run, be skipped or be refused. */
    static Verdict decide(StartRequest request, Finding finding, SwapLimits limits, RunFacts facts) {
        Trigger trigger = triggerOf(request, facts);
        Job job = request.isCreate() ? request.job() : request.fresh();
        Verdict need = new RunRule(trigger, job, finding, finding.settings(), facts).need();
        return new OneAtATime(request, trigger, need, limits, facts).decide();
    }

    /**
     * Whether the Job's runs are remembered. A Job that has a controller is its controller's business, and one
     * that has no room for Rejob's annotations is left alone unless it is to run once.
     */
    public static boolean remembers(Job job, Settings settings) {
        return job.controller().isEmpty()
                && !SkipMark.undo(job).runsNoPod()
                && (settings.run().once()
                        || settings.run().mistyped()
                        || (settings.run().remembers() && Markers.roomOn(job) >= Markers.ROOM_NEEDED));
    }

    /**
     * What is behind a request. The commands mark their creates with a ticket, having asked this rule themselves. Anyone can
     * write one, but whoever may delete the Job may forget its runs too.
     */
    public static Trigger triggerOf(StartRequest request, RunFacts facts) {
        boolean byCommand = request.isCreate()
                && Ticket.validOn(request.job(), facts.now())
                        .filter(ticket -> ticket.edit().isEmpty())
                        .isPresent();
        return byCommand && facts.mayDelete(request.job().name()) ? Trigger.FORCED : request.trigger();
    }

    /** Whether the Job is to run, were no other in the way. */
    private Verdict need() {
        if (trigger != Trigger.FORCED && !settings.problems().isEmpty()) {
            return deny(Obstacle.mistyped(settings.problems()));
        }
        return switch (trigger) {
            case CREATE -> create();
            case UPDATE -> update();
            case RERUN ->
                settings.mode().guards() ? deny(RunObstacles.guarded(settings)) : again("A command asks for it.");
            case RESTORE -> again("A command asks for it.");
            case FORCED -> start("A command asks for it.");
            case CONFIG_CHANGE -> configChange();
        };
    }

    private Verdict create() {
        String id = facts.memory().id();
        if (!new Stamp(facts.memory().key(), id, id).fitsOn(job)) {
            return deny(RunObstacles.NO_ROOM_FOR_STAMP);
        }
        Verdict unasked = settings.run().once() ? once() : whenChanged();
        RunMemory memory = facts.memory();
        // Of a run that Rejob did not see, it does not know the tokens either.
        boolean unseenRun = settings.run().once()
                && memory.tokens().isEmpty()
                && (copiedFromElsewhere() || memory.basis() == KnownInstallation.Basis.Vouched);
        return unasked.is(Verdict.Kind.RUN) || unseenRun ? unasked : byToken().orElse(unasked);
    }

    private Verdict update() {
        Verdict unasked = settings.run().once() ? once() : changedTemplate();
        // As on a create, a step back is one also if it has a new token.
        return unasked.is(Verdict.Kind.RUN) && unasked.reason().kind() == Kind.REVERT
                ? unasked
                : byToken().orElse(unasked);
    }

    private Verdict configChange() {
        if (HookEvents.in(job.annotations()).any()) {
            return deny(RunObstacles.HOOK);
        }
        return settings.mode() == Mode.RECREATE
                ? again("Its configuration has changed.")
                : deny(RunObstacles.notRecreated(settings));
    }

    /** Decides on running a Job again as it is. It is started or refused, and never skipped. */
    private Verdict again(String why) {
        if (!settings.run().once()) {
            return start(why);
        }
        return facts.memory().success().isPresent() ? deny(RunObstacles.ranOnce(settings)) : once();
    }

    /** A new token asks for a run, and goes on asking until one has succeeded. */
    private Optional<Verdict> byToken() {
        RunMemory memory = facts.memory();
        Optional<RunToken> fresh = RunToken.fresh(job, memory.tokens(), memory.latestIs(State.Failed));
        if (fresh.isPresent()) {
            Optional<Obstacle> obstacle = RunObstacles.against(fresh.get(), settings);
            return Optional.of(obstacle.isPresent() ? deny(obstacle.get()) : start("It has " + fresh.get() + "."));
        }
        if (!settings.run().once() || memory.success().isEmpty() || memory.latestIs(State.Unknown)) {
            return Optional.empty();
        }
        return memory.latest()
                .flatMap(run -> RunToken.unmet(job, run))
                .filter(token -> RunObstacles.against(token, settings).isEmpty())
                .map(token -> start("The run that its " + token.key() + " token asked for has not succeeded."));
    }

    private Verdict once() {
        RunMemory memory = facts.memory();
        // After a success, a mere trace of some other Job raises no doubt. A run that Rejob let through does.
        Optional<RecordedRun> unknown = memory.latest()
                .filter(run -> run.remembered() && run.outcome() == State.Unknown)
                .filter(run -> memory.success().isEmpty() || !run.request().id().isEmpty());
        if (unknown.isPresent()) {
            return inDoubt(
                    "Rejob could not see how its run of " + age(unknown.get().time()) + " ago ended.");
        }
        if (trigger == Trigger.CREATE && memory.success().isEmpty() && memory.everSucceeded()) {
            return inDoubt(
                    "It succeeded under another setting, and Rejob does not know whether the data of that run is still there.");
        }
        if (memory.success().isEmpty()) {
            return copiedFromElsewhere()
                    ? deny(RunObstacles.copied(RunKey.of(job, settings)))
                    : start("No run under its key has succeeded.");
        }
        Optional<String> lostData = trigger == Trigger.CREATE ? doubt() : Optional.empty();
        return lostData.isPresent()
                ? inDoubt(lostData.get())
                : skip(Kind.OTHER, memory.success().get(), "");
    }

    /** As from a backup whose JobRun has not been restored yet. The Job that it is a copy of may have succeeded. */
    private boolean copiedFromElsewhere() {
        Optional<Stamp> stamp = Stamp.on(job);
        if (stamp.isEmpty()) {
            return SkipMark.on(job);
        }
        return stamp.get().key().equals(facts.memory().key())
                && !stamp.get().memory().equals(facts.memory().id());
    }

    private Verdict whenChanged() {
        Optional<RecordedRun> latest = facts.memory().latest();
        if (latest.isEmpty()) {
            return start("Rejob knows of no earlier run.");
        }
        SkipProof proof = new SkipProof(job, settings, facts);
        Optional<RecordedRun> earlier = revertsTo();
        if (earlier.isPresent() && settings.onRevert() == OnRevert.KEEP) {
            Optional<String> gap = proof.gapToEarlier(earlier.get());
            return gap.isPresent()
                    ? stepBack(Kind.NO_PROOF, gap.get())
                    : skip(Kind.REVERT, earlier.get(), ", with the same inputs, and on-revert is keep");
        }
        Optional<String> gap = proof.gapToLatest(latest.get());
        if (gap.isEmpty()) {
            return skip(Kind.OTHER, latest.get(), ", with the same inputs");
        }
        return earlier.isPresent() ? stepBack(Kind.NO_PROOF, gap.get()) : start(Kind.NO_PROOF, gap.get());
    }

    private Verdict changedTemplate() {
        Optional<RecordedRun> earlier = revertsTo();
        if (earlier.isEmpty() || !sameInstallation()) {
            return start("An update changes it.");
        }
        // As on a create, only a success can be stood for. A template whose work was never done gets another try.
        if (settings.onRevert() == OnRevert.KEEP && earlier.get().outcome() == State.Succeeded) {
            return standingFor(
                    earlier.get(), Kind.REVERT, "It goes back to an earlier template, and on-revert is keep.");
        }
        // The latest run is of an earlier template only if a rollback past it was skipped, and to try it again is no
        // step back.
        return earlier.equals(facts.memory().latest())
                ? start("An update changes it.")
                : stepBack(Kind.REVERT, "It goes back to an earlier template.");
    }

    /** The run whose template the Job goes back to. To create the latest run's again is no step back. */
    private Optional<RecordedRun> revertsTo() {
        // An update that got here changes something that is not ignored, though it may be ignored for a Job that is
        // well.
        IgnoreChanges ignored = settings.ignoreChanges().withoutPossibleFixes();
        RunMemory memory = facts.memory();
        return memory.line().stream()
                .filter(run -> run.wasGiven(inputs -> inputs.sameSpec(facts.inputs(), ignored)))
                .findFirst()
                .filter(run -> trigger == Trigger.UPDATE || !memory.latest().equals(Optional.of(run)));
    }

    private Verdict skip(Kind kind, RecordedRun run, String circumstance) {
        Optional<String> obstacle = trigger == Trigger.CREATE ? SkipMark.obstacle(job) : Optional.empty();
        if (obstacle.isPresent()) {
            return settings.run().once()
                    ? deny(RunObstacles.cannotSkip(RunKey.of(job, settings), obstacle.get()))
                    : start(Kind.NO_PROOF, "It cannot be skipped: " + obstacle.get() + ".");
        }
        Instant end = run.result().time();
        String text = "The run of Job \"%s\" succeeded at %s, %s ago%s."
                .formatted(Text.clip(run.job(), 63), end, age(end), circumstance);
        return standingFor(run, kind, text);
    }

    private Verdict standingFor(RecordedRun run, Kind kind, String why) {
        return Verdict.of(Verdict.Kind.SKIP, finding, new Reason(kind, why, false, run.uid()));
    }

    private Verdict start(String why) {
        return start(Kind.OTHER, why);
    }

    private Verdict start(Kind kind, String why) {
        return Verdict.of(Verdict.Kind.RUN, finding, new Reason(kind, why, sameInstallation(), ""));
    }

    /** Starts a run of an earlier template. After that, a later template no longer counts as a revert. */
    private Verdict stepBack(Kind kind, String why) {
        return Verdict.of(Verdict.Kind.RUN, finding, new Reason(kind, why, false, ""));
    }

    private Verdict inDoubt(String why) {
        return deny(RunObstacles.inDoubt(RunKey.of(job, settings), why));
    }

    private Verdict deny(Obstacle obstacle) {
        return Verdict.refuse(finding, obstacle);
    }

    private boolean sameInstallation() {
        if (!facts.memory().everSucceeded()) {
            // There is no work that another installation could lack.
            return true;
        }
        if (trigger == Trigger.CREATE) {
            return new InstallationProof(job, settings.ignoreChanges(), facts)
                    .gap()
                    .isEmpty();
        }
        return !remembers(job, settings) || doubt().isEmpty();
    }

    private Optional<String> doubt() {
        return new InstallationDoubt(settings.ignoreChanges(), facts.memory(), facts.installation()).find();
    }

    private String age(Instant time) {
        return Text.age(Duration.between(time, facts.now()));
    }
}

package dev.rejob.core.decision;

import dev.rejob.core.decision.Reason.Kind;
import dev.rejob.core.decision.RunVerdict.Deny;
import dev.rejob.core.decision.RunVerdict.Skip;
import dev.rejob.core.decision.RunVerdict.Start;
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
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.InstallationDoubt;
import dev.rejob.core.run.InstallationProof;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.core.run.RunToken;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The one answer to "may this Job run now?". Whatever starts a Job asks here before its first write.
 *
 * <p>Under {@code when-changed} a false skip is the worst fault, so doubt runs the Job. Under {@code once} a second run
 * is, so doubt refuses it.
 */
public final class RunRule {
    private final Trigger trigger;
    private final Job job;
    private final Settings settings;
    private final RunFacts facts;

    private RunRule(Trigger trigger, Job job, Settings settings, RunFacts facts) {
        this.trigger = trigger;
        this.job = job;
        this.settings = settings;
        this.facts = facts;
    }

    /** Decides whether this Job, which does not exist yet, may run. */
    public static RunVerdict decide(Trigger trigger, Job job, Settings settings, SwapLimits limits, RunFacts facts) {
        RunVerdict need = new RunRule(trigger, job, settings, facts).need();
        return remembers(job, settings) ? need.match(new OneAtATime(trigger, job, settings, limits, facts)) : need;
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
     * What is behind a create. The commands mark theirs with a ticket, having asked this rule themselves. Anyone can
     * write one, but whoever may delete the Job may forget its runs too.
     */
    public static Trigger triggerOf(Job created, RunFacts facts) {
        boolean byCommand = Ticket.on(created)
                .filter(ticket -> ticket.validAt(facts.now()) && ticket.edit().isEmpty())
                .isPresent();
        return byCommand && facts.mayDelete(created.name()) ? Trigger.FORCED : Trigger.CREATE;
    }

    /** The verdict on the create of a Job that Rejob does not remember, for which no fact is needed. */
    public static Start notRemembered(Settings settings) {
        String why = settings.run()
                .exemption()
                .map(RunSettings.Exemption::explanation)
                .orElse("");
        return new Start(new Reason(Kind.NOT_REMEMBERED, why), false, List.of());
    }

    /** Whether the Job is to run, were no other in the way. */
    private RunVerdict need() {
        if ((trigger == Trigger.CREATE || trigger == Trigger.FORCED) && !remembers(job, settings)) {
            return notRemembered(settings);
        }
        if (trigger != Trigger.FORCED && !settings.problems().isEmpty()) {
            return new Deny(Obstacle.mistyped(settings.problems()));
        }
        return switch (trigger) {
            case CREATE -> create();
            case UPDATE -> update();
            case RERUN ->
                settings.mode().guards() ? new Deny(RunObstacles.guarded(settings)) : again("A command asks for it.");
            case RESTORE -> again("A command asks for it.");
            case FORCED -> start(Kind.ASKED, "A command asks for it.");
            case CONFIG_CHANGE -> configChange();
        };
    }

    private RunVerdict create() {
        String id = facts.memory().id();
        if (!new Stamp(facts.memory().key(), id, id).fitsOn(job)) {
            return new Deny(RunObstacles.noRoomForStamp());
        }
        RunVerdict unasked = settings.run().once() ? once() : whenChanged();
        RunMemory memory = facts.memory();
        // Of a run that Rejob did not see, it does not know the tokens either.
        boolean unseenRun = settings.run().once()
                && memory.tokens().isEmpty()
                && (copiedFromElsewhere()
                        || memory.installation()
                                .filter(known -> known.basis() == KnownInstallation.Basis.Vouched)
                                .isPresent());
        return unasked.started().isPresent() || unseenRun ? unasked : byToken().orElse(unasked);
    }

    private RunVerdict update() {
        return byToken().orElseGet(() -> settings.run().once() ? once() : changedTemplate());
    }

    private RunVerdict configChange() {
        if (HookEvents.in(job.annotations()).any()) {
            return new Deny(RunObstacles.hook());
        }
        return settings.mode() == Mode.RECREATE
                ? again("Its configuration has changed.")
                : new Deny(RunObstacles.notRecreated(settings));
    }

    /** Decides on running a Job again as it is. It is started or refused, and never skipped. */
    private RunVerdict again(String why) {
        if (!settings.run().once()) {
            return start(Kind.ASKED, why);
        }
        return facts.memory().success().isPresent() ? new Deny(RunObstacles.ranOnce(settings)) : once();
    }

    /** A new token asks for a run, and goes on asking until one has succeeded. */
    private Optional<RunVerdict> byToken() {
        RunMemory memory = facts.memory();
        Optional<RunToken> fresh = RunToken.fresh(job, memory.tokens(), memory.latestIs(State.Failed));
        if (fresh.isPresent()) {
            Optional<Obstacle> obstacle = RunObstacles.against(fresh.get(), settings);
            return Optional.of(
                    obstacle.isPresent() ? new Deny(obstacle.get()) : start(Kind.ASKED, "It has " + fresh.get() + "."));
        }
        if (!settings.run().once() || memory.success().isEmpty() || memory.latestIs(State.Unknown)) {
            return Optional.empty();
        }
        return memory.latest()
                .flatMap(run -> RunToken.unmet(job, run))
                .filter(token -> RunObstacles.against(token, settings).isEmpty())
                .map(token ->
                        start(Kind.ASKED, "The run that its " + token.key() + " token asked for has not succeeded."));
    }

    private RunVerdict once() {
        RunMemory memory = facts.memory();
        RunKey key = RunKey.of(job, settings);
        // After a success, a mere trace of some other Job raises no doubt. A run that Rejob let through does.
        Optional<RecordedRun> unknown = memory.latest()
                .filter(run -> run.remembered() && run.outcome() == State.Unknown)
                .filter(run -> memory.success().isEmpty() || !run.request().id().isEmpty());
        if (unknown.isPresent()) {
            return new Deny(RunObstacles.inDoubt(
                    key,
                    "Rejob could not see how its run of %s ago ended."
                            .formatted(age(unknown.get().time()))));
        }
        if (trigger == Trigger.CREATE
                && memory.success().isEmpty()
                && memory.known().anyMatch(run -> run.outcome() == State.Succeeded)) {
            return new Deny(
                    RunObstacles.inDoubt(
                            key,
                            "It succeeded under another setting, and Rejob does not know whether the data of that run is still there."));
        }
        if (memory.success().isEmpty()) {
            return copiedFromElsewhere()
                    ? new Deny(RunObstacles.copied(key))
                    : start(Kind.FIRST_RUN, "No run under its key has succeeded.");
        }
        Optional<String> lostData = trigger == Trigger.CREATE ? doubt() : Optional.empty();
        return lostData.isPresent()
                ? new Deny(RunObstacles.inDoubt(key, lostData.get()))
                : skip(Kind.RAN_ONCE, memory.success().get(), "");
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

    private RunVerdict whenChanged() {
        Optional<RecordedRun> latest = facts.memory().latest();
        if (latest.isEmpty()) {
            return start(Kind.FIRST_RUN, "Rejob knows of no earlier run.");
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
            return skip(Kind.UNCHANGED, latest.get(), ", with the same inputs");
        }
        return earlier.isPresent() ? stepBack(Kind.NO_PROOF, gap.get()) : start(Kind.NO_PROOF, gap.get());
    }

    private RunVerdict changedTemplate() {
        Optional<RecordedRun> earlier = revertsTo();
        if (earlier.isEmpty() || !sameInstallation()) {
            return start(Kind.ASKED, "An update changes it.");
        }
        if (settings.onRevert() != OnRevert.KEEP) {
            return stepBack(Kind.REVERT, "It goes back to an earlier template.");
        }
        // The Job that is being replaced is not the latest run only if it was skipped on a rollback past that run.
        boolean anotherTry =
                earlier.equals(facts.memory().latest()) && earlier.get().outcome() != State.Succeeded;
        return anotherTry
                ? start(Kind.ASKED, "An update changes it.")
                : new Skip(
                        new Reason(Kind.REVERT, "It goes back to an earlier template, and on-revert is keep."),
                        earlier.get());
    }

    /** The run whose template the Job goes back to. To create the latest run's again is no step back. */
    private Optional<RecordedRun> revertsTo() {
        // An update that got here changes something that is not ignored, though it may be ignored for a Job that is
        // well.
        IgnoreChanges ignored = settings.ignoreChanges().withoutPossibleFixes();
        RunMemory memory = facts.memory();
        return memory.line().stream()
                .filter(run -> run.request()
                        .inputs()
                        .filter(inputs -> inputs.sameSpec(facts.inputs(), ignored))
                        .isPresent())
                .findFirst()
                .filter(run -> trigger == Trigger.UPDATE || !memory.latest().equals(Optional.of(run)));
    }

    private RunVerdict skip(Kind kind, RecordedRun run, String circumstance) {
        Optional<String> obstacle = trigger == Trigger.CREATE ? SkipMark.obstacle(job) : Optional.empty();
        if (obstacle.isPresent()) {
            return settings.run().once()
                    ? new Deny(RunObstacles.cannotSkip(RunKey.of(job, settings), obstacle.get()))
                    : start(Kind.NO_PROOF, "It cannot be skipped: " + obstacle.get() + ".");
        }
        String text = "The run of Job \"%s\" succeeded at %s, %s ago%s."
                .formatted(
                        Text.clip(run.job(), 63),
                        run.result().time(),
                        age(run.result().time()),
                        circumstance);
        return new Skip(new Reason(kind, text), run);
    }

    private Start start(Kind kind, String why) {
        return new Start(new Reason(kind, why), sameInstallation(), List.of());
    }

    /** Starts a run of an earlier template. After that, a later template no longer counts as a revert. */
    private static Start stepBack(Kind kind, String why) {
        return new Start(new Reason(kind, why), false, List.of());
    }

    private boolean sameInstallation() {
        if (trigger == Trigger.CREATE) {
            return new InstallationProof(job, settings.ignoreChanges(), facts.memory(), facts.installation())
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

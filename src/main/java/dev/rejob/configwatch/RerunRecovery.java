package dev.rejob.configwatch;

import dev.rejob.configwatch.WatchReporter.Outcome;
import dev.rejob.core.decision.DecisionResult;
import dev.rejob.core.decision.Rerun;
import dev.rejob.core.decision.Trigger;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.BrokenRerun;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.WatchSettings;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import dev.rejob.runs.backups.SwapRecord;
import dev.rejob.runs.swap.Swap;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finishes a rerun that broke off between its delete and its create, since no client will come back for it. */
record RerunRecovery(WatchApi api, Records records, BaselineStore store, WatchReporter reports, JobRerunner reruns) {
    private static final NextLook UNTIL_DUE = NextLook.after(Duration.ofSeconds(2));

    /** The Jobs that may be missing for that reason. No list of Jobs would bring them up. */
    List<WorkloadName> targets() {
        return records.open(Deadline.after(Rerun.TIME)).stream()
                .filter(RerunRecovery::isBrokenRerun)
                .map(header -> new WorkloadName(WorkloadName.Kind.JOB, header.namespace(), header.job()))
                .toList();
    }

    /** Looks at a Job that does not exist. Returns empty if Rejob is not to create it. */
    Optional<NextLook> look(WorkloadName target, WorkloadNotes memory) {
        Deadline deadline = Deadline.after(Rerun.TIME);
        // Any later swap has had a Job of this name, so only the newest can be the reason that there is none.
        Optional<RecordHeader> header = records.of(target.namespace(), target.name(), deadline).stream()
                .findFirst()
                .filter(RerunRecovery::isBrokenRerun);
        if (header.isEmpty() || reruns.options().audit() || cameBack(target, header.get())) {
            return Optional.empty();
        }
        if (!Swap.isAbandoned(header.get(), deadline.now())) {
            return Optional.of(UNTIL_DUE);
        }
        return records.read(header.get().id(), deadline).flatMap(record -> finish(record, memory, deadline));
    }

    private static boolean isBrokenRerun(RecordHeader header) {
        return header.outstanding()
                && header.user().equals(JobRerunner.USER.name())
                && header.cause().startsWith(BrokenRerun.CAUSE);
    }

    /** Whether another Job has had the name since. It was not this swap that deleted that one. */
    private boolean cameBack(WorkloadName target, RecordHeader header) {
        return store.read(target)
                .baseline()
                .filter(baseline -> !baseline.incarnation().equals(header.oldUid())
                        && !baseline.since().isBefore(header.time().truncatedTo(ChronoUnit.SECONDS)))
                .isPresent();
    }

    private Optional<NextLook> finish(SwapRecord record, WorkloadNotes memory, Deadline deadline) {
        RecordHeader header = record.header();
        Workload old = Workload.of(record.old());
        BrokenRerun rerun = new BrokenRerun(old, header.cause().substring(BrokenRerun.CAUSE.length()), header.time());
        WatchSettings interest = reruns.interest(old);
        Map<ConfigSource, Use> uses = interest.uses(old, reruns.options().secrets());
        Optional<String> objection = rerun.objection(interest, uses, created(uses.keySet()), deadline.now());
        if (objection.isPresent()) {
            String message = "%s and the Job was deleted to run again, but Rejob will not create it. %s"
                    .formatted(rerun.summary(), objection.get());
            reports.tell(old, Outcome.STALE, message);
            return Optional.empty();
        }
        Map<ConfigSource, Reading> readings = api.read(uses, store.key());
        Optional<String> obstacle = ConfigChange.lacking(readings).or(() -> new RerunGuard(api).gap(reruns.policy()));
        if (obstacle.isPresent()) {
            return postpone(rerun, memory, obstacle.get());
        }
        BaselineStore.Slot slot = store.read(old.target());
        Rerun restore = new Rerun(
                record.old(),
                record.fresh(),
                record.managedFields(),
                JobRerunner.USER,
                Trigger.CONFIG_CHANGE,
                header.cause(),
                Optional.of(header.id()),
                false);
        DecisionResult result = reruns.options().launcher().launch(restore, subject -> interest.settings(), deadline);
        if (result.created().isPresent()) {
            reruns.ranAgain(rerun.summary(), result, slot, readings);
        }
        boolean overtaken = result.cause().isEmpty() || result.verdict().is(Verdict.Kind.NAME_TAKEN);
        return overtaken ? Optional.of(UNTIL_DUE) : postpone(rerun, memory, result.cause());
    }

    private Map<ConfigSource, Instant> created(Set<ConfigSource> watched) {
        Map<ConfigSource, Instant> created = new HashMap<>();
        for (ConfigSource source : watched) {
            api.send(Call.get(ApiResource.path(source)).metadataOnly())
                    .found()
                    .flatMap(object -> Json.time(object.at("/metadata/creationTimestamp")))
                    .ifPresent(time -> created.put(source, time));
        }
        return created;
    }

    private Optional<NextLook> postpone(BrokenRerun rerun, WorkloadNotes memory, String cause) {
        String message = "%s and the Job was deleted to run again. Rejob will create it when it can: %s"
                .formatted(rerun.summary(), cause);
        reports.tellOnce(rerun.old(), memory, Outcome.POSTPONED, message);
        return Optional.of(NextLook.RETRY);
    }
}

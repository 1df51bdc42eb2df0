package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.Target;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Snapshot;
import dev.rejob.runs.Installations;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Asks Rejob's rule about a create, with what the user may read. That never includes the key of a JobRun's digests. */
record SimulatedCreate(Session session, Job job, Settings settings) {

    PredictedAction predict(DeployPlan plan, Installation installation) {
        PredictedAction predicted = AssumedRun.predict(job, settings, installation, () -> facts(plan));
        // Only a skip under "once" does not rest on the inputs, which were assumed.
        if (predicted.action() == Action.SKIP && !settings.run().once()) {
            return PredictedAction.of(
                    Action.UNKNOWN,
                    "It has the images of an earlier run, and is skipped if all else is the same too. Only Rejob can compare that, in a dry run.",
                    "Check as the user who deploys, under the installed policy.");
        }
        return predicted;
    }

    private RunFacts facts(DeployPlan plan) {
        String namespace = job.namespace();
        RunMemory memory = memory();
        Optional<RunInputs> last = memory.latest().flatMap(run -> run.request().inputs());
        Snapshot snapshot = session.snapshot();
        KnownInstallation known = memory.installation().orElse(KnownInstallation.BLANK);
        boolean readsReleases = plan.helm().isPresent() && session.may("list", ApiResource.SECRETS, namespace);
        return new AssumedRun(
                job,
                last.isPresent()
                        ? AssumedRun.inputsOf(job, last.get().keyId())
                                .withOutline(withOwnImages(last.get().outline()))
                        : AssumedRun.inputsOf(job, ""),
                memory,
                memory.open().map(this::earlier).toList(),
                settings.run().once()
                        ? Optional.of(Installations.targetOf(job, settings.ignoreChanges(), known, snapshot))
                        : Optional.empty(),
                readsReleases ? Installations.releases(snapshot, namespace) : Optional.empty(),
                plan,
                Instant.now());
    }

    private RunMemory memory() {
        RunMemory memory = UserFacts.memory(session, RunKey.of(job, settings));
        for (Job created : memory.admittedJobs(name -> session.job(job.namespace(), name))) {
            memory = memory.withObserved(created, true, JobDetails.NONE, Instant.now());
        }
        // Rejob will have read the target of a success that has only just come.
        return memory.awaitsEvidence() && !settings.run().once()
                ? memory.in(memory.installation().orElseThrow().atSuccess(Target.of(List.of()), false))
                : memory;
    }

    private RunFacts.EarlierRun earlier(RecordedRun run) {
        Optional<Job> stored = session.job(job.namespace(), run.job())
                .filter(found -> found.uid().equals(run.uid()));
        return new RunFacts.EarlierRun(run, stored, List.of());
    }

    /** A JobRun has images in the clear, so they at least can be compared. */
    private Outline withOwnImages(Outline recorded) {
        Job outline = new Job(Json.object().set("spec", recorded.spec().deepCopy()));
        for (JsonNode container : outline.containers().toList()) {
            job.containers()
                    .filter(own -> own.path("name").equals(container.path("name")))
                    .forEach(own -> Json.copyField(own, (ObjectNode) container, "image"));
        }
        return new Outline((ObjectNode) outline.spec());
    }
}

package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Session;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.RunMode;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The dry runs, and what came of them.
 *
 * @param namespace where the create was tried
 * @param update empty if there is no Job to try one on
 * @param updated the Job that it was tried on, or else why there is none
 */
record Probes(String namespace, ProbeResult create, Optional<ProbeResult> update, String updated) {
    /** A Job may go between the list and the probe, or another webhook may shield it. */
    private static final int CANDIDATES = 5;

    /** Unless the user has {@code pinned} the session's namespace, any other that Rejob covers will do. */
    static Probes send(Installed installed, boolean pinned) {
        Session session = installed.session();
        String namespace = pinned || installed.covers(session.namespace()) ? session.namespace() : covered(installed);
        ProbeResult create = tryCreate(session, namespace);
        if (!session.may("list", ApiResource.JOBS, namespace) || !session.may("patch", ApiResource.JOBS, namespace)) {
            return new Probes(
                    namespace, create, Optional.empty(), "you may not list and patch Jobs in namespace " + namespace);
        }
        List<Job> candidates = candidates(installed, namespace);
        if (candidates.isEmpty() && !pinned && session.may("list", ApiResource.JOBS, "")) {
            candidates = candidates(installed, "");
        }
        String none = pinned ? "namespace " + namespace + " has no Job" : "there is no Job";
        Probes probes = new Probes(namespace, create, Optional.empty(), none);
        for (Job listed : candidates) {
            Optional<Job> job = session.job(listed.namespace(), listed.name());
            if (job.isPresent()) {
                ProbeResult result = tryUpdate(session, job.get());
                probes = new Probes(namespace, create, Optional.of(result), listed.toString());
                if (result.kind() != ProbeResult.Kind.STOPPED) {
                    break;
                }
            }
        }
        return probes;
    }

    Stream<ProbeResult> results() {
        return Stream.concat(Stream.of(create), update.stream());
    }

    boolean answered() {
        return results().anyMatch(result -> result.kind() == ProbeResult.Kind.ANSWERED);
    }

    Optional<DoctorProbe.ControllerInfo> controllerInfo() {
        return results().flatMap(result -> result.controllerInfo().stream()).findFirst();
    }

    /** Empty if the controller has not said, and the chart's values cannot be read. */
    Optional<Boolean> audit(Installed installed) {
        return controllerInfo().map(DoctorProbe.ControllerInfo::audit).or(installed::audit);
    }

    private static String covered(Installed installed) {
        if (installed.covers("default")) {
            return "default";
        }
        Reply listed = installed
                .session()
                .send(Call.get(ApiResource.NAMESPACES.all()).itemMetadataOnly().with("limit", "250"));
        return Json.items(listed.body().path("items"))
                .map(item -> Json.text(item.at("/metadata/name")))
                .filter(installed::covers)
                .findFirst()
                .orElse("default");
    }

    private static List<Job> candidates(Installed installed, String namespace) {
        List<Job> found = new ArrayList<>();
        installed.session().jobs().forEachMetadata(namespace, Session.deadline(), job -> {
            if (found.size() < CANDIDATES && installed.covers(job.namespace()) && !job.terminating()) {
                found.add(job);
            }
        });
        return found;
    }

    private static ProbeResult tryCreate(Session session, String namespace) {
        ObjectNode json = Json.object().put("apiVersion", "batch/v1").put("kind", "Job");
        json.putObject("metadata")
                .put("namespace", namespace)
                .put("generateName", "rejob-doctor-")
                .putObject("annotations")
                .put(Keys.RUN, RunMode.WHEN_CHANGED.toString())
                .put(DoctorProbe.ANNOTATION, "true");
        Json.objectAt(json, "spec", "template", "spec")
                .put("restartPolicy", "Never")
                .putArray("containers")
                .addObject()
                .put("name", "probe")
                .put("image", "rejob-doctor:1");
        Job job = new Job(json);
        return probe(job, () -> session.jobs().tryCreate(job, Session.deadline()));
    }

    /** The token brings in a guard entry if Rejob does not answer, and its failure tells why. */
    private static ProbeResult tryUpdate(Session session, Job job) {
        ObjectNode patch = DoctorProbe.patch("doctor-" + UUID.randomUUID(), false);
        Call call = Call.mergePatch(Jobs.path(job), patch).about(job).dryRun();
        return probe(job, () -> session.send(call));
    }

    /** The API server has answered other calls, so it is a webhook that keeps it from answering this one. */
    private static ProbeResult probe(Job job, Supplier<Reply> probe) {
        String detail = "the dry run timed out, as it does when packets to a webhook are dropped";
        ProbeResult late = new ProbeResult(ProbeResult.Kind.BYPASSED, detail, Optional.empty(), List.of());
        try {
            Reply reply = probe.get();
            return reply.code() == 504 ? late : ProbeResult.of(reply, job);
        } catch (ClusterException e) {
            return late;
        }
    }
}

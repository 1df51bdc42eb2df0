package dev.rejob.runs.backups;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.WaitingDeploy;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Optional;
import java.util.Set;

/** The note of a waiting deploy as a Secret without data, format version 1. Both replicas read it beside the records. */
final class WaitingFormat {
    static final String VERSION_LABEL = "rejob.dev/waiting";
    static final String VERSION = "v1";
    private static final String ANNOTATION = "rejob.dev/deploy";

    private WaitingFormat() {}

    static String name(Job job, WaitingDeploy deploy) {
        return "waiting-" + Digest.of(job + " " + deploy.user() + deploy.target());
    }

    static ObjectNode secret(Job job, WaitingDeploy deploy) {
        ObjectNode fields = Json.object()
                .put("user", deploy.user())
                .put("target", deploy.target())
                .put("replacing", deploy.replacing())
                .put("since", deploy.since().toString())
                .put("expires", deploy.expires().toString())
                .put("tries", deploy.tries());
        deploy.edits().forEach(fields.putArray("edits")::add);
        ObjectNode secret = Json.object().put("type", "rejob.dev/waiting");
        ObjectNode metadata = secret.putObject("metadata").put("name", name(job, deploy));
        metadata.putObject("labels")
                .put(VERSION_LABEL, VERSION)
                .put(RecordFormat.JOB_LABEL, RecordFormat.jobLabel(job.namespace(), job.name()));
        metadata.putObject("annotations").put(ANNOTATION, fields.toString());
        return secret;
    }

    /** Empty if the Secret is no note of this version. */
    static Optional<WaitingDeploy> deploy(JsonNode secret) {
        JsonNode metadata = secret.path("metadata");
        JsonNode fields = Json.parse(Json.text(metadata.path("annotations").path(ANNOTATION)));
        if (!Json.text(metadata.path("labels").path(VERSION_LABEL)).equals(VERSION)) {
            return Optional.empty();
        }
        return Json.time(fields.path("since"))
                .map(since -> new WaitingDeploy(
                        Json.text(fields.path("user")),
                        Json.text(fields.path("target")),
                        Set.copyOf(Json.strings(fields.path("edits"))),
                        Json.text(fields.path("replacing")),
                        since,
                        Json.time(fields.path("expires")).orElse(since),
                        fields.path("tries").asInt()));
    }
}

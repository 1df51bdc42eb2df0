package dev.rejob.runs.backups;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A record as a Secret, format version 1. Stored records outlive releases: change this only by adding a version. */
final class RecordFormat {
    static final String VERSION_LABEL = "rejob.dev/record";
    static final String VERSION = "v1";
    static final String JOB_LABEL = "rejob.dev/job";
    static final String STATE_LABEL = "rejob.dev/state";

    static final String IN_JOB_RUN_LABEL = "rejob.dev/in-jobrun";

    private static final String HEADER_ANNOTATION = "rejob.dev/header";
    private static final String DATA_KEY = "record.json.gz";

    /** The API server's limit for a Secret's data. */
    private static final int MOST_BYTES = 1024 * 1024;

    /** Two Jobs of the largest size that the API server takes, and their ownership. */
    private static final int MOST_UNPACKED_BYTES = 12 * 1024 * 1024;

    private record Content(
            ObjectNode old, @JsonProperty("new") ObjectNode fresh, List<JsonNode> managedFields, List<StoredPod> pods) {
        SwapRecord under(RecordHeader header) {
            List<Pod> ended = pods.stream()
                    .map(pod -> new Pod(pod.name, pod.state, pod.terminating, pod.reason, pod.exits))
                    .toList();
            return new SwapRecord(
                    header, new Job(old), new Job(fresh), Json.array().addAll(managedFields), ended);
        }
    }

    private record StoredPod(String name, Pod.State state, boolean terminating, String reason, List<Pod.Exit> exits) {}

    private RecordFormat() {}

    /** Namespace and name together may be too long for a label. */
    static String jobLabel(String namespace, String name) {
        return Digest.of(namespace + "/" + name);
    }

    /** A Secret without data, which also serves as the patch that updates a header. */
    static ObjectNode secret(RecordHeader header) {
        ObjectNode secret = Json.object().put("type", "rejob.dev/record");
        ObjectNode metadata = secret.putObject("metadata").put("name", header.id());
        metadata.putObject("labels")
                .put(VERSION_LABEL, VERSION)
                .put(JOB_LABEL, jobLabel(header.namespace(), header.job()))
                .put(STATE_LABEL, header.state().toString());
        ObjectNode fields = Json.tree(header).remove(List.of("id", "state"));
        metadata.putObject("annotations").put(HEADER_ANNOTATION, fields.toString());
        return secret;
    }

    /** Empty if the record is too large for a Secret. */
    static Optional<ObjectNode> secret(SwapRecord record) {
        List<StoredPod> pods = record.pods().stream()
                .map(pod -> new StoredPod(pod.name(), pod.state(), pod.terminating(), pod.reason(), pod.exits()))
                .toList();
        Content content = new Content(
                record.old().json(),
                record.fresh().json(),
                Json.items(record.managedFields()).toList(),
                pods);
        byte[] packed = pack(Json.bytes(Json.tree(content)));
        if (packed.length > MOST_BYTES) {
            return Optional.empty();
        }
        ObjectNode secret = secret(record.header()).put("immutable", true);
        Json.objectAt(secret, "metadata", "labels").put(IN_JOB_RUN_LABEL, "true");
        secret.putObject("data").put(DATA_KEY, Base64.getEncoder().encodeToString(packed));
        return Optional.of(secret);
    }

    /** Empty if the Secret is no record of this version. */
    static Optional<RecordHeader> header(JsonNode secret) {
        JsonNode metadata = secret.path("metadata");
        JsonNode labels = metadata.path("labels");
        if (!Json.text(labels.path(VERSION_LABEL)).equals(VERSION)
                || !(Json.parse(Json.text(metadata.path("annotations").path(HEADER_ANNOTATION)))
                        instanceof ObjectNode fields)) {
            return Optional.empty();
        }
        fields.put("id", Json.text(metadata.path("name")))
                .put("state", Json.text(labels.path(STATE_LABEL)))
                .put("failure", Json.text(fields.path("failure")));
        return Json.record(fields, RecordHeader.class);
    }

    /** Empty if the Secret is no record of this version, or is damaged. */
    static Optional<SwapRecord> record(JsonNode secret) {
        return Json.record(unpack(Json.text(secret.path("data").path(DATA_KEY))), Content.class)
                .flatMap(content -> header(secret).map(content::under));
    }

    private static byte[] pack(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static JsonNode unpack(String base64) {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
            return Json.parse(new String(in.readNBytes(MOST_UNPACKED_BYTES), UTF_8));
        } catch (IOException | IllegalArgumentException damaged) {
            return MissingNode.getInstance();
        }
    }
}

package dev.rejob.runs.backups;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.runs.backups.RecordHeader.State;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A record as a Secret, format version 1. Stored records outlive releases: change this only by adding a version. */
final class RecordFormat {
    static final String VERSION_LABEL = "rejob.dev/record";
    static final String VERSION = "v1";
    static final String JOB_LABEL = "rejob.dev/job";
    static final String STATE_LABEL = "rejob.dev/state";

    private static final String HEADER_ANNOTATION = "rejob.dev/header";
    private static final String DATA_KEY = "record.json.gz";

    /** The API server's limit for a Secret's data. */
    private static final int MOST_BYTES = 1024 * 1024;

    /** Two Jobs of the largest size that the API server takes, and their ownership. */
    private static final int MOST_UNPACKED_BYTES = 12 * 1024 * 1024;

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
        ObjectNode fields = Json.object()
                .put("namespace", header.namespace())
                .put("job", header.job())
                .put("time", header.time().toString())
                .put("deadline", header.deadline().toString())
                .put("user", header.user())
                .put("cause", header.cause())
                .put("oldUid", header.oldUid())
                .put("fingerprint", header.fingerprint())
                .put("newUid", header.newUid());
        // Both are optional, and a reader that does not know them loses nothing that it needs.
        if (!header.asked().equals(header.time())) {
            fields.put("asked", header.asked().toString());
        }
        if (!header.failure().isEmpty()) {
            fields.put("failure", header.failure());
        }
        metadata.putObject("annotations").put(HEADER_ANNOTATION, fields.toString());
        return secret;
    }

    /** Empty if the record is too large for a Secret. */
    static Optional<ObjectNode> secret(SwapRecord record) {
        ObjectNode content = Json.object();
        content.set("old", record.old().json());
        content.set("new", record.fresh().json());
        content.putArray("managedFields")
                .addAll(Json.items(record.managedFields()).toList());
        ArrayNode pods = content.putArray("pods");
        record.pods().forEach(pod -> write(pod, pods.addObject()));
        byte[] packed = pack(Json.bytes(content));
        if (packed.length > MOST_BYTES) {
            return Optional.empty();
        }
        ObjectNode secret = secret(record.header()).put("immutable", true);
        secret.putObject("data").put(DATA_KEY, Base64.getEncoder().encodeToString(packed));
        return Optional.of(secret);
    }

    /** Empty if the Secret is no record of this version. */
    static Optional<RecordHeader> header(JsonNode secret) {
        JsonNode metadata = secret.path("metadata");
        JsonNode labels = metadata.path("labels");
        JsonNode fields = Json.parse(Json.text(metadata.path("annotations").path(HEADER_ANNOTATION)));
        Optional<State> state = named(State.values(), Json.text(labels.path(STATE_LABEL)));
        Optional<Instant> time = Json.time(fields.path("time"));
        if (!Json.text(labels.path(VERSION_LABEL)).equals(VERSION) || state.isEmpty() || time.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new RecordHeader(
                Json.text(metadata.path("name")),
                state.get(),
                Json.text(fields.path("namespace")),
                Json.text(fields.path("job")),
                time.get(),
                Json.time(fields.path("deadline")).orElse(time.get()),
                Json.text(fields.path("user")),
                Json.text(fields.path("cause")),
                Json.text(fields.path("oldUid")),
                Json.text(fields.path("fingerprint")),
                Json.text(fields.path("newUid")),
                Json.time(fields.path("asked")).orElse(time.get()),
                Json.text(fields.path("failure"))));
    }

    /** Empty if the Secret is no record of this version, or is damaged. */
    static Optional<SwapRecord> record(JsonNode secret) {
        JsonNode content = unpack(Json.text(secret.path("data").path(DATA_KEY)));
        if (!(content.get("old") instanceof ObjectNode old) || !(content.get("new") instanceof ObjectNode fresh)) {
            return Optional.empty();
        }
        List<Pod> pods = Json.items(content.path("pods")).map(RecordFormat::pod).toList();
        return header(secret)
                .map(header ->
                        new SwapRecord(header, new Job(old), new Job(fresh), content.path("managedFields"), pods));
    }

    private static void write(Pod pod, ObjectNode json) {
        json.put("name", pod.name())
                .put("state", pod.state().name().toLowerCase(Locale.ROOT))
                .put("terminating", pod.terminating())
                .put("reason", pod.reason());
        ArrayNode exits = json.putArray("exits");
        pod.exits()
                .forEach(exit -> exits.addObject()
                        .put("container", exit.container())
                        .put("code", exit.code())
                        .put("reason", exit.reason())
                        .put("message", exit.message()));
    }

    private static Pod pod(JsonNode json) {
        return new Pod(
                Json.text(json.path("name")),
                named(Pod.State.values(), Json.text(json.path("state"))).orElse(Pod.State.QUEUED),
                json.path("terminating").asBoolean(),
                Json.text(json.path("reason")),
                Json.items(json.path("exits"))
                        .map(exit -> new Pod.Exit(
                                Json.text(exit.path("container")),
                                exit.path("code").asInt(),
                                Json.text(exit.path("reason")),
                                Json.text(exit.path("message"))))
                        .toList());
    }

    private static <E extends Enum<E>> Optional<E> named(E[] values, String name) {
        return Stream.of(values)
                .filter(value -> value.name().equalsIgnoreCase(name))
                .findFirst();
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

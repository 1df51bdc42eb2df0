package dev.rejob.runs.backups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.sandbox.Trees;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class RecordFormatTest {
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");
    private static final SwapRecord RECORD = new SwapRecord(
            new RecordHeader(
                    "swap-1",
                    RecordHeader.State.DONE,
                    "shop",
                    "migrate",
                    TIME,
                    TIME.plusSeconds(28),
                    "ci",
                    "recreate (annotation)",
                    "old",
                    "new",
                    ""),
            new Job(Trees.yaml("{metadata: {name: migrate, uid: old}, spec: {future: 1}}")),
            new Job(Trees.yaml("{metadata: {name: migrate}, spec: {future: 2}}")),
            Trees.parse("[{\"manager\":\"helm\"}]"),
            List.of(new Pod(
                    "migrate-x", Pod.State.FAILED, false, "", List.of(new Pod.Exit("main", 3, "Error", "boom")))));

    /** Spelled out from the documented format. Every later release must open it whole. */
    private static ObjectNode version1() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write("""
                    {"old": {"metadata": {"name": "migrate", "uid": "old"}, "spec": {"future": 1}},
                     "new": {"metadata": {"name": "migrate"}, "spec": {"future": 2}},
                     "managedFields": [{"manager": "helm"}],
                     "pods": [{"name": "migrate-x", "state": "failed", "terminating": false, "reason": "",
                               "exits": [{"container": "main", "code": 3, "reason": "Error", "message": "boom"}]}]}
                    """.getBytes(UTF_8));
        }
        return Trees.yaml("""
                type: rejob.dev/record
                metadata:
                  name: swap-1
                  labels: {rejob.dev/record: v1, rejob.dev/state: done}
                  annotations:
                    rejob.dev/header: >-
                      {"namespace": "shop", "job": "migrate", "time": "2026-01-01T00:00:00Z", "deadline": "2026-01-01T00:00:28Z",
                      "user": "ci", "cause": "recreate (annotation)", "oldUid": "old", "fingerprint": "f", "newUid": "new"}
                data: {record.json.gz: %s}
                """.formatted(Base64.getEncoder().encodeToString(packed.toByteArray())));
    }

    @Test
    void version1OpensWhole() throws IOException {
        assertThat(RecordFormat.record(version1())).contains(RECORD);
    }

    @Test
    void whatIsWrittenIsReadBack() {
        assertThat(RecordFormat.secret(RECORD).flatMap(RecordFormat::record)).contains(RECORD);
    }

    /** Records are found by the one, and waiting deploys by the other. */
    @Test
    void theStoredDigestsStayTheSame() {
        assertThat(RecordFormat.jobLabel("shop", "migrate")).isEqualTo("44f2f7eb6555bce3c0c75a03b8067df5");
        assertThat(Diff.fingerprint(JobBuilder.job().document())).isEqualTo("852e99cfa5ebe5257058ac81295f45e6");
    }

    @Test
    void anotherVersionOrADamagedRecordIsLeftAlone() throws IOException {
        ObjectNode future = version1();
        future.withObject("/metadata/labels").put("rejob.dev/record", "v2");
        ObjectNode damaged = version1();
        damaged.withObject("/data").put("record.json.gz", "AAAA");

        assertThat(RecordFormat.header(future)).isEmpty();
        assertThat(RecordFormat.record(damaged)).isEmpty();
    }
}

package dev.rejob.runs.backups;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Interruption;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Ticket;
import dev.rejob.core.watch.BrokenRerun;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens what release 0.1.0 left in a real API server. The files are evidence: add to them, and never regenerate them. */
public class StoredFormatsTest {
    private static final String FINGERPRINT = "6f90ba3dbffa265af6d53b3ea7ac071f";

    public static ObjectNode stored(String name) {
        return (ObjectNode)
                Trees.parse(Io.read(Project.ROOT.resolve("src/test/resources/stored/0.1.0/" + name + ".json")));
    }

    @Test
    void theRecordOfADeploy() {
        SwapRecord record = RecordFormat.record(stored("record-done")).orElseThrow();

        assertThat(record.header())
                .isEqualTo(new RecordHeader(
                        "swap-1798225108-8e4d28dc1955",
                        State.DONE,
                        "shop",
                        "migrate",
                        at("18:58:28.072943045"),
                        at("18:58:56.440302613"),
                        "admin",
                        "recreate (annotation)",
                        "38b0f3cc-6adf-4388-a9f8-a4c00061a64b",
                        "55191f0b-0ecb-4f73-83f4-1253a9528153",
                        ""));
        assertThat(record.old().uid()).isEqualTo(record.header().oldUid());
        assertThat(record.old().phase()).isEqualTo(Job.Phase.FAILED);
        assertThat(Diff.fingerprint(record.old())).isEqualTo(FINGERPRINT);
        assertThat(record.fresh().json()).isEqualTo(Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: migrate, namespace: shop, annotations: {rejob.dev/on-change: recreate}}
                spec:
                  backoffLimit: 0
                  template:
                    spec:
                      restartPolicy: Never
                      containers: [{name: main, image: 'shop:2', envFrom: [{configMapRef: {name: settings}}]}]
                """));
        assertThat(record.managedFields().findValuesAsText("manager"))
                .containsExactly("kubectl", "kube-controller-manager");
        assertThat(record.pods())
                .containsExactly(new Pod(
                        "migrate-4gm9s",
                        Pod.State.FAILED,
                        false,
                        "",
                        List.of(new Pod.Exit("main", 3, "Error", "boom"))));
    }

    @Test
    void theRecordOfAnUnfinishedRerun() {
        SwapRecord record = RecordFormat.record(stored("record-unfinished")).orElseThrow();

        assertThat(record.header())
                .isEqualTo(new RecordHeader(
                        "swap-1798225115-8667d81cfd1f",
                        State.UNFINISHED,
                        "shop",
                        "setup",
                        at("18:58:35.239274602"),
                        at("18:59:05.206771194"),
                        "rejob",
                        BrokenRerun.CAUSE + "configmap/settings changed",
                        "19568a95-3504-4dc7-ab94-0e7384b7d1bd",
                        "",
                        ""));
        assertThat(record.old().phase()).isEqualTo(Job.Phase.COMPLETE);
        assertThat(record.fresh().json()).isEqualTo(FreshJob.of(record.old()).json());
    }

    @Test
    void theReminderAndTheMarkOfAnInterruption() {
        Job job = new Job(stored("job-interrupted"));

        assertThat(RecordFormat.header(stored("record-interrupting")))
                .contains(new RecordHeader(
                        "swap-1798225110-370d92947352",
                        State.INTERRUPTING,
                        "shop",
                        "import",
                        at("18:58:30.656745600"),
                        at("18:59:25.656745600"),
                        "admin",
                        "interrupt",
                        job.uid(),
                        "",
                        ""));
        assertThat(Interruption.on(job)).contains(new Interruption("279", false));
    }

    @ParameterizedTest
    @CsvSource({"record-done, migrate", "record-unfinished, setup", "record-interrupting, import"})
    void aRecordIsStillFoundByItsJob(String file, String job) {
        assertThat(stored(file)
                        .at("/metadata/labels")
                        .path(RecordFormat.JOB_LABEL)
                        .asText())
                .isEqualTo(RecordFormat.jobLabel("shop", job));
    }

    /** During a rolling update, one release can be sent the echo of the other's swap. */
    @Test
    void aTicket() {
        SwapRecord record = RecordFormat.record(stored("record-done")).orElseThrow();
        Job asked = record.old()
                .editSpec(spec -> spec.withObject("/template/spec/containers/0").put("image", "shop:2"));

        Ticket ticket = Ticket.on(new Job(stored("job-with-ticket"))).orElseThrow();

        assertThat(ticket.record()).isEqualTo(record.header().id());
        assertThat(ticket.heldBy("admin")).isTrue();
        assertThat(ticket.edit()).isEqualTo(Diff.between(record.old(), asked).editDigest());
        assertThat(ticket.expires()).isEqualTo(at("18:58:58.440302613"));
    }

    @Test
    void aDivergedMarkMayHaveLostAnyField() {
        assertThat(Divergence.on(new Job(stored("job-diverged")))).contains(new Divergence(List.of(), true));
    }

    private static Instant at(String time) {
        return Instant.parse("2026-12-25T" + time + "Z");
    }
}

package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.kube.Events;
import dev.rejob.proof.Port;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.runs.backups.StoredFormatsTest;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The JobRun answers every question about the past, for updates and creates alike. Records are only backups. */
class OneHistoryIT {
    private static final JobBuilder KEEPS_REVERTS = JobBuilder.job("recreate").setting("on-revert", "keep");
    private static final String RECORDS = "/api/v1/namespaces/" + Sandbox.NAMESPACE + "/secrets";

    private final Namespace namespace = Sandbox.shared().namespace();

    @Test
    void aRollbackIsKeptAlthoughEveryBackupIsGone() {
        try (RunSite site = twoVersions()) {
            records().forEach(record -> namespace.api().delete(path(record)).orThrow());

            site.deploy(Deployer.APPLY, KEEPS_REVERTS).orThrow();

            assertThat(site.ran()).containsExactly("1", "2");
        }
    }

    @Test
    void soIsOneToARunThatOnlyTheBackupOfAnEarlierReleaseHolds() {
        try (RunSite site = twoVersions()) {
            site.awaitOutcome("Succeeded");
            site.rejob("forget", JobBuilder.NAME).orThrow();
            namespace
                    .api()
                    .patch(
                            path(records().get(0)),
                            Api.MERGE_PATCH,
                            "{\"metadata\":{\"labels\":{\"rejob.dev/in-jobrun\":null}}}")
                    .orThrow();

            migrate();
            site.deploy(Deployer.APPLY, KEEPS_REVERTS).orThrow();

            assertThat(site.ran()).containsExactly("1", "2");
        }
    }

    @Test
    void theFailedRunInARecordOfTheFirstReleaseIsReadOnce() {
        try (RunSite site = new RunSite(namespace)) {
            site.create(JobBuilder.job("recreate").image("shop:2")).orThrow();
            ObjectNode record = StoredFormatsTest.stored("record-done");
            store(
                    record,
                    "rejob.dev/header",
                    header -> header.put("namespace", namespace.name())
                            .put("newUid", site.job().uid())
                            .put("time", Instant.now().toString()));

            migrate();

            JsonNode runs = site.jobRun(JobBuilder.NAME).orThrow().at("/spec/runs");
            assertThat(runs.findValuesAsText("outcome")).containsExactlyInAnyOrder("Succeeded", "Failed");
            assertThat(runs.findValues("code")).extracting(JsonNode::asInt).contains(3);
            site.rejob("forget", JobBuilder.NAME).orThrow();
            migrate();
            assertThat(site.jobRun(JobBuilder.NAME).json().at("/spec/runs").findValuesAsText("outcome"))
                    .doesNotContain("Failed");
        }
    }

    @Test
    void aDeployThatAnEarlierReleaseSentAwayDoesNotUndoALaterOne() {
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(Deployer.APPLY, JobBuilder.job("recreate")).orThrow();
            Job waiting = site.job()
                    .editSpec(spec ->
                            spec.withObject("/template/spec/containers/0").put("image", "shop:2"));
            ObjectNode note = (ObjectNode)
                    Trees.parse(Io.read(Project.ROOT.resolve("src/test/resources/stored/0.2.0/waiting-note.json")));
            store(
                    note,
                    "rejob.dev/deploy",
                    deploy -> deploy.put("target", Diff.fingerprint(waiting))
                            .put("since", Instant.now().toString())
                            .put("expires", Instant.now().plusSeconds(300).toString()));
            migrate();
            site.deploy(Deployer.APPLY, JobBuilder.job("recreate").image("shop:3"))
                    .orThrow();

            Result retry =
                    site.deploy(Deployer.APPLY, JobBuilder.job("recreate").image("shop:2"));

            assertThat(retry.stderr()).contains("a later one has got in");
            assertThat(site.ran()).containsExactly("1", "3");
        }
    }

    @Test
    void aCreateThatWaitedDoesNotRunAfterALaterOneButWorksAfresh() {
        IntFunction<Response> create = version -> namespace
                .api()
                .post(
                        namespace.jobsPath(),
                        RunSite.job("when-changed")
                                .setting("run-key", "migrate")
                                .metadata("{name: migrate-" + version + "}")
                                .image("shop:" + version)
                                .json());
        create.apply(1).orThrow();
        namespace.kubelet().run("migrate-1");
        assertThat(create.apply(2).status()).isEqualTo(429);
        namespace.kubelet().succeed("migrate-1");
        create.apply(3).orThrow();
        namespace.kubelet().succeed("migrate-3");

        Response retry = create.apply(2);

        assertThat(retry.status()).isEqualTo(403);
        assertThat(retry.message()).contains("a later one has got in");
        create.apply(2).orThrow();
    }

    @Test
    void aReplaceOfASkippedJobLosesToAnotherWriterButNotToItsStatus() {
        try (RunSite site = new RunSite(namespace)) {
            JobBuilder job = RunSite.job("when-changed");
            site.create(job).orThrow();
            String read = site.again(job).json().at("/metadata/resourceVersion").asText();
            Wait.until("Rejob's own write", () -> site.job().status().has("succeeded"));
            Function<String, Response> replace = version -> namespace
                    .api()
                    .put(
                            namespace.jobPath(JobBuilder.NAME),
                            job.metadata("{resourceVersion: '" + version + "'}").json());

            String replaced = replace.apply(read)
                    .orThrow()
                    .at("/metadata/resourceVersion")
                    .asText();

            namespace.kubectl().ok("label", "job", JobBuilder.NAME, "team=payments");
            assertThat(replace.apply(replaced).status()).isEqualTo(409);
            assertThat(site.ran()).containsExactly("1");
        }
    }

    private RunSite twoVersions() {
        RunSite site = new RunSite(namespace);
        site.deploy(Deployer.APPLY, KEEPS_REVERTS).orThrow();
        site.deploy(Deployer.APPLY, KEEPS_REVERTS.image("shop:2")).orThrow();
        return site;
    }

    /** Stores a Secret of an earlier release as one about this namespace's Job. */
    private void store(ObjectNode secret, String annotation, Consumer<ObjectNode> change) {
        ObjectNode metadata = secret.withObject("/metadata");
        metadata.put("name", "old-" + namespace.name()).retain("name", "labels", "annotations");
        metadata.withObject("/labels").put("rejob.dev/job", jobLabel());
        ObjectNode fields = (ObjectNode)
                Trees.parse(metadata.path("annotations").path(annotation).asText());
        change.accept(fields);
        metadata.withObject("/annotations").put(annotation, fields.toString());
        namespace.api().post(RECORDS, secret).orThrow();
    }

    /** What the controller does as it starts, and once a minute. */
    private static void migrate() {
        try (Port port = new Port(Sandbox.shared()
                .cluster()
                .asServiceAccount(Sandbox.NAMESPACE, "rejob")
                .kubeconfig())) {
            new RecordMigration(new RunStore(
                            port.cluster(),
                            new Events(port.cluster(), Clock.systemUTC()),
                            () -> Policy.NONE,
                            Caches.NONE,
                            RunStore.Options.of(Sandbox.NAMESPACE, SwapLimits.DEFAULT)))
                    .run();
        }
    }

    private List<JsonNode> records() {
        return namespace.api().list(RECORDS + "?labelSelector=rejob.dev/job%3D" + jobLabel());
    }

    private String jobLabel() {
        return Digest.of(namespace.name() + "/" + JobBuilder.NAME);
    }

    private static String path(JsonNode record) {
        return RECORDS + "/" + record.at("/metadata/name").asText();
    }
}

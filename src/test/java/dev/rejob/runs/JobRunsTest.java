package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Divergence;
import dev.rejob.core.job.FreshJob;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.run.Target;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what release 0.2.0 wrote, and decides on it. */
class JobRunsTest {
    private static final Path STORED = Project.ROOT.resolve("src/test/resources/stored/0.2.0");
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final CurrentInstallation WITH_A_VOLUME = new CurrentInstallation(
            Optional.of(Target.of(List.of(new ObjectRef("data", "a", NOW)))), false, Optional.empty());

    private static ObjectNode object(String name) {
        return Trees.yaml(Io.read(STORED.resolve(name + ".json")));
    }

    private static JobRuns.Stored decode(ObjectNode object) {
        return JobRuns.decode(new RunKey("shop", object.at("/spec/key").asText()), object);
    }

    private static JsonNode written(JobRuns.Stored stored) {
        List<JsonNode> bodies = new ArrayList<>();
        new JobRuns((call, deadline) -> {
                    bodies.add(call.body());
                    return new Reply(call, 200, call.body());
                })
                .write(stored, stored.memory(), Deadline.after(Duration.ofMinutes(1)));
        return bodies.get(0);
    }

    /** The verdict on creating that stored Job again. */
    private static String verdict(String jobRun, String storedJob, CurrentInstallation installation) {
        Job job = FreshJob.of(new Job(object(storedJob)));
        DigestKey key = new DigestKey(Trees.yaml(Io.read(STORED.resolve("manifests/fake-run-key.yaml")))
                .at("/stringData/key-v1")
                .asText()
                .getBytes(StandardCharsets.UTF_8));
        RunInputs inputs = new InputReader(null, key).specOf(new Job(object(storedJob)));
        RunFacts facts = new RunFacts.Given(NOW, decode(object(jobRun)).memory(), inputs, installation);
        Settings settings = Policy.NONE.resolve(JobRequest.subjectOf(job, Requester.NOBODY, Map.of()));
        return Decision.ofCreate(
                        new JobRequest.Create(job, Requester.NOBODY, false),
                        settings,
                        SwapLimits.DEFAULT,
                        () -> facts,
                        NOW)
                .verdict()
                .kind()
                .name();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "history-only",
                "once",
                "once-token-failed",
                "open",
                "open-admitted",
                "unknown",
                "when-changed-config",
                "when-changed-skips"
            })
    void versionOneOpensWholeAndLosesNothingWhenItIsWritten(String name) {
        ObjectNode old = object("jobrun-" + name);
        JobRuns.Stored stored = decode(old);
        ObjectNode written = (ObjectNode) written(stored);

        assertThat(decode(written).memory()).isEqualTo(stored.memory());
        ObjectNode spec = written.withObject("/spec");
        assertThat(spec.remove("version").asInt()).isEqualTo(3);
        spec.remove(List.of("installation", "once", "deploys"));
        Stream.of("occasion", "owners", "atWork", "recent")
                .forEach(added -> spec.findParents(added).forEach(parent -> ((ObjectNode) parent).remove(added)));
        assertThat(spec).isEqualTo(withoutNulls(old.get("spec")));
    }

    @Test
    void itCostsAWhenChangedJobOneRunAndAOnceJobNothing() {
        assertThat(verdict("jobrun-when-changed-skips", "job-skipped", CurrentInstallation.BARE))
                .isEqualTo("RUN");
        assertThat(verdict("jobrun-when-changed-skips", "job-skipped", WITH_A_VOLUME))
                .isEqualTo("RUN");
        assertThat(verdict("jobrun-once", "job-once-stamped", WITH_A_VOLUME)).isEqualTo("SKIP");
        assertThat(verdict("jobrun-unknown", "job-once-stamped", WITH_A_VOLUME)).isEqualTo("REFUSE");
    }

    @Test
    void itsMarksStillTieAJobToItsMemoryAndGiveASkippedJobItsValuesBack() {
        Job skipped = new Job(object("job-skipped"));
        RunMemory memory = decode(object("jobrun-when-changed-skips")).memory();

        assertThat(Stamp.on(new Job(object("job-stamped"))).orElseThrow().memory())
                .isEqualTo(memory.id());
        assertThat(memory.withObserved(skipped, true, JobDetails.NONE, NOW)).isEqualTo(memory);
        assertThat(FreshJob.of(skipped).spec().path("completions").asInt()).isEqualTo(1);
        assertThat(Divergence.on(new Job(object("job-diverged")))).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{runs: null}", "{runs: [{}]}", "{success: 3}", "{skips: null}", "{version: 4}"})
    void oneThatCannotBeReadIsAnUnknownOutcomeAndNoSuccess(String damage) {
        ObjectNode object = object("jobrun-once");
        object.withObject("/spec").setAll(Trees.yaml(damage));

        RunMemory memory = decode(object).memory();

        assertThat(memory.latestIs(RunResult.State.Unknown)).isTrue();
        assertThat(memory.success()).isEmpty();
    }

    @Test
    void aWriteKeepsWhatABackupHasPutOnIt() {
        ObjectNode object = object("jobrun-once");
        object.withObject("/metadata/labels").put("velero.io/backup-name", "nightly");
        object.withObject("/metadata/annotations").put("note", "restored");

        JsonNode metadata = written(decode(object)).path("metadata");

        assertThat(metadata.path("labels")).isEqualTo(object.at("/metadata/labels"));
        assertThat(metadata.path("annotations")).isEqualTo(object.at("/metadata/annotations"));
    }

    @Test
    void oneOfALaterReleaseIsNotWrittenOver() {
        ObjectNode object = object("jobrun-once");
        object.withObject("/spec").put("version", 4);
        assertThatThrownBy(() -> written(decode(object))).hasMessageContaining("a later release");
    }

    @Test
    void aWriteThatABusyApiServerTurnsAwayIsToBeTriedAgain() {
        JobRuns.Stored stored = decode(object("jobrun-once"));
        JobRuns busy = new JobRuns((call, deadline) -> new Reply(call, 429, Json.object()));

        assertThat(busy.write(stored, stored.memory(), Deadline.after(Duration.ofMinutes(1))))
                .isEmpty();
    }

    /** What is absent is now left out. */
    static JsonNode withoutNulls(JsonNode tree) {
        if (tree instanceof ObjectNode object) {
            object.properties().removeIf(field -> field.getValue().isNull());
        }
        tree.forEach(JobRunsTest::withoutNulls);
        return tree;
    }
}

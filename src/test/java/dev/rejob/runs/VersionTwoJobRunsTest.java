package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Decision;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.CurrentInstallation;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.Target;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the JobRuns that commit ed4b01b wrote, and decides on them. */
class VersionTwoJobRunsTest {
    private static final Path STORED = Project.ROOT.resolve("src/test/resources/stored/ed4b01b");
    private static final Instant NOW = Instant.parse("2028-01-01T00:00:00Z");

    private static ObjectNode read(String file) {
        return Trees.yaml(Io.read(STORED.resolve(file)));
    }

    private static RunMemory memory(ObjectNode object) {
        return JobRuns.decode(new RunKey("shop", object.at("/spec/key").asText()), object)
                .memory();
    }

    /** The verdict on creating that Job among the claims that the JobRun names, of which this one has been replaced. */
    private static Verdict verdict(String name, String manifest, String replaced) {
        ObjectNode object = read("jobrun-" + name + ".json");
        RunMemory memory = memory(object);
        Job job = new Job(read("manifests/" + manifest + ".yaml"));
        List<ObjectRef> claims = object.at("/spec/installation/claims")
                .propertyStream()
                .map(claim -> new ObjectRef(
                        claim.getKey(),
                        claim.getKey().equals(replaced)
                                ? "new"
                                : claim.getValue().asText(),
                        Instant.EPOCH))
                .toList();
        RunInputs same = memory.latest()
                .flatMap(run -> run.request().inputs())
                .orElseGet(() -> RunInputs.of("", job, Digest::of));
        RunFacts facts = new RunFacts.Given(
                NOW, memory, same, new CurrentInstallation(Optional.of(Target.of(claims)), false, Optional.empty()));
        Settings settings = Policy.NONE.resolve(JobRequest.subjectOf(job, Requester.NOBODY, Map.of()));
        return Decision.ofCreate(
                        new JobRequest.Create(job, Requester.NOBODY, false),
                        settings,
                        SwapLimits.DEFAULT,
                        () -> facts,
                        NOW)
                .verdict();
    }

    @ParameterizedTest
    @CsvSource({
        // The last column is whether it may expire. Of a Job with no setting at its create, nobody knows that it is not
        // once.
        "when-changed-hook-skips, true",
        "once-skip, false",
        "once-adopted, false",
        "once-remembered, false",
        "blanket-job-gone, true",
        "flux-secrets, true",
        "open-admitted, false"
    })
    void eachOpensWithAllItsRunsSkipsAndTokens(String name, boolean mayExpire) {
        ObjectNode old = read("jobrun-" + name + ".json");
        RunMemory memory = memory(old);

        ObjectNode written = Json.tree(memory);
        assertThat(memory(Json.object().set("spec", written.deepCopy().put("version", 3))))
                .isEqualTo(memory);
        assertThat(memory.unusedSince(NOW)).isEqualTo(mayExpire);
        written.remove(List.of("once", "deploys"));
        assertThat(without(written, "installation", "owners"))
                .isEqualTo(JobRunsTest.withoutNulls(without(old.withObject("/spec"), "installation", "version")));
    }

    private static ObjectNode without(ObjectNode tree, String... fields) {
        for (String field : fields) {
            while (tree.findParent(field) != null) {
                tree.findParent(field).remove(field);
            }
        }
        return Trees.yaml(tree.toString());
    }

    @Test
    void theHelmRevisionStays() {
        assertThat(memory(read("jobrun-when-changed-hook-skips.json"))
                        .installation()
                        .flatMap(KnownInstallation::helm)
                        .map(HelmRevision::number))
                .contains(3);
    }

    @ParameterizedTest
    @CsvSource({"when-changed-hook-skips, migrate", "flux-secrets, make-secrets"})
    void aWhenChangedJobRunsOneMoreTime(String name, String manifest) {
        assertThat(Optional.of(verdict(name, manifest, ""))
                        .filter(verdict -> verdict.is(Verdict.Kind.RUN))
                        .map(run -> run.reason().text()))
                .contains("Rejob does not know what its last run worked on.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"once-skip", "once-adopted", "once-remembered"})
    void aOnceJobsSuccessStandsUnlessItsVolumeHasBeenReplaced(String name) {
        assertThat(verdict(name, "init", "").kind()).isEqualTo(Verdict.Kind.SKIP);
        assertThat(verdict(name, "init", "data")
                        .objection()
                        .map(Obstacle::cause)
                        .orElseThrow())
                .contains("data has been replaced");
    }
}

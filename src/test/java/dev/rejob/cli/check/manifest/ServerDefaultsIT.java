package dev.rejob.cli.check.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SpecFields;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is worked out without a server is held against kubectl and a real one. */
class ServerDefaultsIT {

    @Test
    void aManifestBecomesTheJobThatKubectlAndTheServerMakeOfIt() throws Exception {
        Path file = Project.ROOT.resolve("src/test/resources/manifests/defaults.yaml");
        Namespace namespace = Sandbox.shared().namespace();
        Result dryRun = namespace
                .kubectl()
                .ok("create", "--dry-run=server", "--validate=false", "-o", "json", "-f", file.toString());
        List<Manifest> served = Manifests.read(InputFile.of("kubectl's output", dryRun.stdout()));
        List<Manifest> written = Manifests.read(InputFile.of(file));

        assertThat(served).hasSize(3).hasSameSizeAs(written);
        for (int i = 0; i < written.size(); i++) {
            Job expected = served.get(i).in(namespace.name()).job();
            Job actual =
                    ServerDefaults.apply(written.get(i).in(namespace.name()).job());
            assertThat(Diff.between(expected, actual).changes())
                    .as(expected.name())
                    .isEmpty();
            assertThat(mutableFields(actual)).isEqualTo(mutableFields(expected));
        }
    }

    private static ObjectNode mutableFields(Job job) {
        return job.spec().<ObjectNode>deepCopy().retain(SpecFields.MUTABLE);
    }
}

package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.Target;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Snapshot;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of Helm's release Secrets a create waits for. */
class InstallationsTest {
    private static final String RECENT = "owner=helm,status!=superseded";
    private static final Job HOOK = JobBuilder.job()
            .metadata("{namespace: shop, annotations: {helm.sh/hook: pre-upgrade}}")
            .document();

    private final List<String> selectors = new ArrayList<>();

    /** Revision 4 is pending. */
    private Reply answer(Call call, Deadline deadline) {
        String selector = call.query().getOrDefault("labelSelector", "");
        selectors.add(selector);
        ArrayNode items = Json.array();
        List<String> statuses = List.of("superseded", "superseded", "deployed", "pending-upgrade");
        for (int number = selector.equals(RECENT) ? 3 : 1; number <= 4; number++) {
            items.add(Trees.yaml("{metadata: {uid: u%d, labels: {name: shop, version: '%d', status: %s}}}"
                    .formatted(number, number, statuses.get(number - 1))));
        }
        return new Reply(call, 200, Json.object().set("items", items));
    }

    private HelmRelease release(KnownInstallation known) {
        Snapshot now = Snapshot.now(this::answer, Deadline.after(Duration.ofMinutes(1)));
        return new Installations(new InputReader(now, RunKeySecret.throwaway()), namespace -> false)
                .release(HOOK, known)
                .orElseThrow();
    }

    @Test
    void aJobWithoutASuccessNeedsNoSupersededRevision() {
        assertThat(release(KnownInstallation.BLANK).current().number()).isEqualTo(4);
        assertThat(selectors).containsExactly(RECENT);
    }

    @ParameterizedTest
    @CsvSource({"3, u3, 2", "2, u2, 4", "2, of-another-installation, 4", "3, of-another-installation, 4"})
    void theyAreListedUnlessTheOneLastSeenIsAmongTheOthers(int number, String uid, int revisions) {
        KnownInstallation known = KnownInstallation.BLANK
                .atSuccess(Target.of(List.of()), false)
                .seenAt(Optional.of(new HelmRevision("shop", number, uid)));

        assertThat(release(known).revisions()).hasSize(revisions);
        assertThat(selectors).containsOnlyOnce(RECENT).hasSize(revisions / 2);
    }
}

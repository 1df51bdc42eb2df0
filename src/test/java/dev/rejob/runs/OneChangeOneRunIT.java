package dev.rejob.runs;

import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways in which a Job is deleted and created again, with real clients, counting pods. */
@ParameterizedClass
@MethodSource("clients")
@Order(13)
class OneChangeOneRunIT {
    private final Deployer client;
    private final RunSite site;
    private final boolean helm;

    OneChangeOneRunIT(ControlPlane.Version version, Deployer client) {
        this.client = client;
        this.site = new RunSite(Sandbox.shared(version).namespace());
        this.helm = client == Deployer.HELM_3 || client == Deployer.HELM_4;
    }

    /** One client on each version, and with -Dlong every client on both. */
    static Stream<Arguments> clients() {
        return Stream.of(ControlPlane.Version.values())
                .flatMap(version -> Stream.of(Deployer.values())
                        .filter(client -> Tier.pick(client.ordinal() == 3 * version.ordinal(), true))
                        .map(client -> Arguments.of(version, client)));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private Result hook(String tag) {
        if (!helm) {
            site.delete(JobBuilder.NAME);
        }
        return site.deploy(
                client,
                job("when-changed")
                        .image("shop:" + tag)
                        .edit(job -> job.withObject("/metadata/annotations")
                                .put("helm.sh/hook", "pre-install,pre-upgrade")));
    }

    @Test
    void aHookRunsOnceForEachChange() {
        List<Boolean> skipped = Stream.of("1", "1", "2", "2", "1")
                .map(tag -> hook(tag).orThrow().stderr().contains("was skipped"))
                .toList();
        assertThat(site.ran()).containsExactly("1", "2", "1");
        assertThat(skipped).containsExactly(false, true, false, true, false);
    }

    @Test
    void aFailedJobIsTriedAgain() {
        hook("bad1");
        hook("bad1");
        assertThat(site.ran()).containsExactly("bad1", "bad1");
    }

    @Test
    void aJobWithATtlRunsOnce() {
        // Helm's wait fails on a Job that goes at once, with or without Rejob.
        JobBuilder job = job("when-changed").spec("{ttlSecondsAfterFinished: " + (helm ? 600 : 0) + "}");
        for (int i = 0; i < 4; i++) {
            site.deploy(client, job).orThrow();
            site.namespace
                    .api()
                    .patch(
                            site.namespace.jobPath(JobBuilder.NAME),
                            Api.MERGE_PATCH,
                            "{\"spec\":{\"ttlSecondsAfterFinished\":0}}");
            Wait.until("the TTL", () -> !site.namespace.api().answers(site.namespace.jobPath(JobBuilder.NAME)));
        }
        assertThat(site.ran()).containsExactly("1");
    }

    @Test
    void installPruneAndRollbackRunAOnceJobOnce() {
        site.deploy(client, job("once")).orThrow();
        String first = site.job().uid();
        if (helm) {
            site.deploy(client).orThrow();
            site.helm(client).ok("rollback", "shop", "1", "--wait", "--wait-for-jobs");
        } else {
            site.delete(JobBuilder.NAME);
            site.deploy(client, job("once")).orThrow();
        }
        assertThat(site.job().uid()).isNotEqualTo(first);
        assertThat(site.job().phase()).isEqualTo(Job.Phase.COMPLETE);
        assertThat(site.deploy(client, job("once").image("shop:2")).orThrow().stderr())
                .contains("was kept, policy run: once");
        assertThat(site.ran()).containsExactly("1");
    }

    @Test
    void revisionsUnderOneKeyRunOnceForEachChange() {
        List<String> tags = List.of("1", "1", "2");
        for (int revision = 1; revision <= tags.size(); revision++) {
            site.deploy(
                            client,
                            job("when-changed")
                                    .setting("run-key", "migrate")
                                    .metadata("{name: migrate-" + revision + "}")
                                    .podMetadata("{name: migrate-" + revision + "}")
                                    .image("shop:" + tags.get(revision - 1)))
                    .orThrow();
        }
        assertThat(site.ran()).containsExactly("1", "2");
    }

    @Test
    void aSkippedJobThatSpellsOutCompletionsIsUnchangedAndThenReallyRuns() {
        JobBuilder job = job("when-changed")
                .spec(
                        "{completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 0, maxFailedIndexes: 1}");
        site.deploy(client, job).orThrow();
        site.delete(JobBuilder.NAME);
        site.deploy(client, job).orThrow();
        String skipped = site.job().uid();
        Wait.until(
                "the count of pods", () -> site.job().status().path("succeeded").asInt() == 2);

        site.deploy(client, job).orThrow();
        assertThat(site.job().uid()).isEqualTo(skipped);
        site.deploy(client, job.image("shop:2")).orThrow();

        assertThat(site.ran()).containsExactly("1", "1", "2", "2");
        assertThat(site.job().spec().path("maxFailedIndexes").asInt()).isEqualTo(1);
        assertThat(site.job().annotations()).doesNotContainKey(Markers.SKIPPED);
    }

    @Test
    void aNewTokenRunsItAgainAndAnOldOneDoesNot() {
        for (String token : List.of("a", "b", "a")) {
            site.deploy(client, JobBuilder.job().setting("rerun", token)).orThrow();
        }
        assertThat(site.ran()).containsExactly("1", "1");
    }
}

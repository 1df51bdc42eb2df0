package dev.rejob.runs;

import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.cli.Cli;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Keys;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What run memory does with a real API server, whatever the client. */
@Order(13)
class RunMemoryIT {
    private static final JobBuilder CHANGED = job("when-changed");

    private final RunSite site = new RunSite(Sandbox.shared().namespace());
    private final Namespace namespace = site.namespace;

    @AfterEach
    void stop() {
        site.close();
    }

    private void skip(JobBuilder job) {
        site.again(job);
        site.again(job);
        assertThat(SkipMark.on(site.job())).isTrue();
        // A write between the read and the PUT of "kubectl replace" is a conflict, whoever makes it.
        Wait.until(
                "the last write to the skipped Job",
                () -> site.job().json().at("/status/succeeded").asInt() > 0);
    }

    @Test
    void aSkipIsToldOfEverywhereAndADryRunWritesNothing() {
        assertThat(namespace
                        .api()
                        .post(namespace.jobsPath() + "?dryRun=All", CHANGED.json())
                        .warnings())
                .isEmpty();
        assertThat(site.jobRun("migrate").status()).isEqualTo(404);
        site.again(CHANGED);
        site.delete("migrate");
        assertThat(namespace
                        .api()
                        .post(namespace.jobsPath() + "?dryRun=All", CHANGED.json())
                        .orThrow()
                        .at("/spec/completions")
                        .asInt(1))
                .isZero();

        assertThat(String.join(" ", site.create(CHANGED).warnings()))
                .contains("was skipped", "Not compared", "rejob.dev/rerun");

        assertThat(site.job().annotation(Markers.SKIPPED).orElseThrow())
                .contains("succeeded at", "Not compared", "rejob forget");
        Wait.until(
                "the Event",
                () -> namespace.events("migrate").stream()
                        .anyMatch(event -> event.path("reason").asText().equals("Skipped")));
        assertThat(namespace.kubectl().ok("get", "jobruns").stdout())
                .containsPattern("KEY +OUTCOME +IMAGE +AGE +SKIPS\\nmigrate +migrate +Succeeded +shop:1 +\\w+ +1\\n");
        assertThat(Sandbox.shared().metric("rejob_decisions_total", "outcome=skipped"))
                .isPositive();
        assertThat(site.jobRun("migrate").text()).doesNotContain(JobBuilder.PASSWORD, "ownerReferences");
        assertThat(site.ran()).hasSize(1);
    }

    @Test
    void aSkippedJobReallyRunsByPatchPutRerunRestoreAndExport() {
        JobBuilder job = CHANGED.spec(
                "{completions: 1, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}}");
        skip(job);
        namespace.kubectl().ok("set", "image", "job/migrate", "main=shop:2");
        site.awaitEnd("migrate");
        assertThat(site.job().spec().has("successPolicy")).isTrue();

        skip(job.image("shop:2"));
        namespace.kubectl().stdin(job.image("shop:2").text()).ok("replace", "-f", "-");
        assertThat(SkipMark.on(site.job())).isTrue();
        namespace.kubectl().stdin(job.image("shop:3").text()).ok("replace", "-f", "-");
        site.awaitEnd("migrate");

        skip(job.image("shop:3"));
        site.rejob("rerun", "migrate").orThrow();
        site.awaitEnd("migrate");
        site.delete("migrate");
        site.rejob("restore", "migrate", "--previous").orThrow();
        site.awaitEnd("migrate");

        skip(job.image("shop:3"));
        JobBuilder export = new JobBuilder(site.job().json()).edit(json -> {
            json.withObject("/metadata")
                    .retain("name", "annotations")
                    .withObject("/annotations")
                    .remove(Keys.RUN);
            json.withObject("/spec").remove("selector");
            json.withObject("/spec/template").remove("metadata");
        });
        site.again(export);
        assertThat(site.ran()).containsExactly("1", "2", "3", "3", "3", "3");
    }

    @Test
    void aSuccessFromBeforeTheSettingCountsAndCanBeForgottenWhileItsJobIsThere() {
        site.again(JobBuilder.job());
        namespace.label(Keys.RUN, "once");
        Wait.until("the stamp", () -> Stamp.on(site.job()).isPresent());

        assertThat(site.as("view")
                        .rejob()
                        .run("forget", "-n", namespace.name(), "migrate")
                        .stderr())
                .contains("may not delete JobRuns");
        assertThat(site.as("edit")
                        .rejob()
                        .ok("forget", "-n", namespace.name(), "migrate")
                        .stdout())
                .contains("were forgotten");
        site.again(JobBuilder.job());
        site.again(JobBuilder.job().image("shop:2"));
        assertThat(site.ran()).containsExactly("1", "1");
        assertThat(site.rejob("rerun", "migrate").stderr()).contains("run: once (namespace label)", "--force");
    }

    @Test
    void aCreateThatFailsIsNoRunAndBlocksNoRetry() {
        assertThat(site.create(job("once").pod("{restartPolicy: Always}")).status())
                .isEqualTo(422);
        site.create(job("once")).orThrow();
        Response taken = site.create(job("once"));
        assertThat(taken.status() + " " + taken.json().path("reason").asText()).isEqualTo("409 AlreadyExists");
        assertThat(site.ran()).hasSize(1);
    }

    @Test
    void generatedNamesShareAKeyAndADeleteOfAllIsSeen() {
        JobBuilder job = CHANGED.edit(json ->
                json.withObject("/metadata").put("generateName", "seed-").remove("name"));
        site.create(job).orThrow();
        namespace.api().delete(namespace.jobsPath()).orThrow();
        assertThat(SkipMark.on(new Job((ObjectNode) site.create(job).orThrow())))
                .isTrue();
        assertThat(site.ran()).hasSize(1);
    }

    @Test
    void ofTwoCreatesAtOnceOneWaitsUntilTheOthersPodHasEnded() {
        Namespace quiet = Sandbox.shared().namespace();
        Function<Integer, Response> create = n -> quiet.api()
                .post(
                        quiet.jobsPath(),
                        CHANGED.setting("run-key", "k")
                                .metadata("{name: m-" + n + "}")
                                .image("shop:" + n)
                                .json());
        var other = CompletableFuture.supplyAsync(() -> create.apply(1), task -> new Thread(task).start());
        int second = create.apply(2).status();
        assertThat(List.of(other.join().status(), second)).containsExactlyInAnyOrder(201, 429);
        int winner = second == 201 ? 2 : 1;

        JsonNode pod = quiet.kubelet().run("m-" + winner);
        quiet.api().delete(quiet.jobPath("m-" + winner)).orThrow();
        assertThat(create.apply(3).message()).contains("is still running");
        quiet.kubelet().exitPod(pod, 143, "");
        assertThat(create.apply(3).status()).isEqualTo(201);
    }

    @Test
    void anEarlierRevisionThatCannotStartIsStoppedForGood() {
        Namespace quiet = Sandbox.shared().namespace();
        JobBuilder job = CHANGED.setting("run-key", "k");
        quiet.api().post(quiet.jobsPath(), job.metadata("{name: m-1}").json()).orThrow();
        quiet.kubelet().stick("m-1");

        Wait.until(
                "the fix to be let in",
                () -> quiet.api()
                        .post(
                                quiet.jobsPath(),
                                job.metadata("{name: m-2}").image("shop:2").json())
                        .succeeded());

        Job stopped = new Job(quiet.job("m-1"));
        assertThat(stopped.suspended()).isTrue();
        assertThat(stopped.annotations()).doesNotContainKey(Markers.INTERRUPTED);
    }

    @Test
    void aTeamSeesItsRunsWithViewRightsAlone() {
        JobBuilder failing = JobBuilder.job("recreate").image("shop:bad1");
        site.deploy(Deployer.APPLY, failing).orThrow();
        site.deploy(Deployer.APPLY, failing.image("shop:2").env("TOKEN", "s3cret-canary"))
                .orThrow();
        site.awaitOutcome("Succeeded");
        Wait.until(
                "the swap", () -> site.jobRun("migrate").json().at("/spec/runs").size() == 2);

        Result history = site.as("view").rejob().ok("history", "-n", namespace.name(), "migrate");

        assertThat(history.stdout())
                .containsSubsequence(
                        "ran for admin",
                        "image shop:bad1 -> shop:2",
                        "env TOKEN",
                        "Succeeded",
                        "Failed",
                        "container main: exit code 3")
                .doesNotContain("s3cret");
    }

    @Test
    void checkForeseesTheSkipOfAHookAndScanNamesTheRisk() {
        JobBuilder hook = JobBuilder.job().annotated("helm.sh/hook", "pre-install,pre-upgrade");
        site.deploy(Deployer.HELM_3, hook).orThrow();
        assertThat(site.rejob("scan").stdout()).contains("hook (1)", "rejob scan --suggest");
        site.deploy(Deployer.HELM_3, hook.setting("run", "when-changed")).orThrow();

        JobBuilder same = hook.setting("run", "when-changed");
        String manifests = same.text() + "\n" + same.image("shop:2").text();
        JsonNode report = namespace
                .cluster()
                .rejob()
                .stdin(manifests)
                .ok("check", "-n", namespace.name(), "-o", "json", "-")
                .json();

        assertThat(report.findValuesAsText("action")).containsExactly("skip", "hook");
    }

    @Test
    void aRetryTokenRunsAFailedJobAgainAndLeavesASuccessAlone() {
        JobBuilder job = job("once").image("shop:bad1");
        for (JobBuilder deployed : List.of(
                job.setting("retry", "1"),
                job.setting("retry", "2"),
                job.image("shop:2").setting("retry", "3"),
                job.image("shop:2").setting("retry", "4"))) {
            site.deploy(Deployer.APPLY, deployed).orThrow();
        }
        assertThat(site.ran()).containsExactly("bad1", "bad1", "2");
    }

    @Test
    void aRollbackGetsPastTheFailedJobAndTheUpgradeCanBeTriedAgain() {
        JobBuilder job = JobBuilder.job("recreate").setting("on-revert", "keep");
        Command failing = site.upgrade(Deployer.HELM_3, job.image("shop:bad2"));
        site.deploy(Deployer.HELM_3, job).orThrow();

        // Helm takes a minute to believe that a Job has failed. Then --atomic does what these commands do.
        if (Tier.pick(true, false)) {
            failing.ok();
            site.awaitEnd("migrate");
            site.helm(Deployer.HELM_3).ok("rollback", "shop", "1", "--wait", "--wait-for-jobs");
        } else {
            assertThat(failing.run("--atomic", "--wait-for-jobs").stderr()).contains("has been rolled back");
        }

        assertThat(SkipMark.on(site.job())).isTrue();
        failing.ok();
        site.awaitEnd("migrate");
        assertThat(site.ran()).containsExactly("1", "bad2", "bad2");
    }

    @Test
    void theJobThatShowsTheWatchToBeCurrentNeverHasAPodAndIsNotScanned() {
        skip(CHANGED);
        Namespace home = new Namespace(namespace.cluster(), Sandbox.NAMESPACE);
        Wait.until("a skip that used the marker", () -> {
            site.again(CHANGED);
            return home.api().answers(home.jobPath(WatchMarker.NAME));
        });

        Wait.until(
                "the marker to be Complete", () -> new Job(home.job(WatchMarker.NAME)).phase() == Job.Phase.COMPLETE);
        assertThat(home.api().list(home.path("pods") + "?labelSelector=job-name%3D" + WatchMarker.NAME))
                .isEmpty();
        assertThat(Cli.piped(home, "", "scan").orThrow().stdout()).doesNotContain(WatchMarker.NAME);
        assertThat(site.ran()).hasSize(1);
    }
}

package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.CLAIM;
import static dev.rejob.runs.Neighbours.deleteClaim;
import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.Neighbours.rejob;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Job is skipped only if it has nothing to do. These cases do not depend on Helm. */
class SkipProofIT {
    private static final JobBuilder MIGRATE = job("when-changed");

    private final RunSite site = new RunSite(Sandbox.shared().namespace());
    private final Namespace namespace = site.namespace;

    @AfterEach
    void stop() {
        site.close();
    }

    private static String warnings(Response response) {
        return String.join(" ", response.warnings());
    }

    @Test
    void case32OnlyTheContentThatThePodReadsRunsItAgain() {
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {url: %s, other: %s}}";
        String script = "{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {up.sql: %s}}";
        JobBuilder job = MIGRATE.pod("{volumes: [{name: script, configMap: {name: script}}]}")
                .container("""
                {env: [{name: DB_URL, valueFrom: {secretKeyRef: {name: database, key: url}}}],
                 volumeMounts: [{name: script, mountPath: /script}]}
                """);
        namespace.apply(secret.formatted("first-host", "a"));
        namespace.apply(script.formatted("one"));
        site.again(job);

        namespace.apply(secret.formatted("first-host", "b"));
        site.again(job);
        assertThat(site.ran()).hasSize(1);

        namespace.apply(secret.formatted("second-host", "b"));
        String reason = warnings(site.again(job));
        assertThat(site.ran()).hasSize(2);
        assertThat(reason).contains("database").doesNotContain("second-host");

        namespace.apply(script.formatted("two"));
        assertThat(warnings(site.again(job))).contains("script");
        site.again(job);
        assertThat(site.ran()).hasSize(3);
        assertThat(site.jobRun("migrate").text()).doesNotContain("first-host", "second-host");
    }

    /** Argo CD's chart rotates its Redis password in this way. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecretThatTheJobMayHaveMadeIsMadeAgainOnceItIsDeleted(boolean mayCreateSecrets) {
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: %s}}";
        JobBuilder job = MIGRATE.pod("{serviceAccountName: maker}");
        namespace.kubectl().ok("create", "serviceaccount", "maker");
        namespace.apply(secret.formatted("generated"));
        if (mayCreateSecrets) {
            namespace.grant("system:serviceaccount:" + namespace.name() + ":maker", "secrets", "create");
        }
        site.again(job);
        site.again(job);
        assertThat(site.ran()).hasSize(1);

        namespace.kubectl().ok("delete", "secret", "generated");
        String reason = warnings(site.again(job));
        site.again(job);

        assertThat(site.ran()).hasSize(mayCreateSecrets ? 2 : 1);
        assertThat(reason).contains(mayCreateSecrets ? "It may create Secrets" : "skipped");
    }

    @Test
    void soItIsIfTheJobsRoleWasDeletedBeforeItEnded() {
        Namespace slow = Sandbox.shared().namespace();
        slow.apply("{apiVersion: v1, kind: Secret, metadata: {name: generated}}");
        slow.grant("system:serviceaccount:" + slow.name() + ":default", "secrets", "create");
        String name = createIn(slow, MIGRATE);
        slow.kubectl().ok("delete", "rolebindings", "--all");
        slow.kubelet().succeed(name);
        slow.api().delete(slow.jobPath(name)).orThrow();

        slow.kubectl().ok("delete", "secret", "generated");

        assertThat(warnings(slow.api().post(slow.jobsPath(), MIGRATE.json()))).contains("It may create Secrets");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void case33AfterItsVolumeIsLostAMigrationRunsAndAOnceJobIsRefused(boolean replaced) {
        JobBuilder init = named(job("once"), "init").image("init:1");
        namespace.apply(CLAIM);
        site.again(MIGRATE);
        site.again(init);
        site.again(MIGRATE);
        site.again(init);

        deleteClaim(namespace);
        if (replaced) {
            namespace.apply(CLAIM);
        }

        site.again(MIGRATE);
        assertThat(site.images()).containsExactly("shop:1", "init:1", "shop:1");
        site.delete("init");
        Response refusal = site.create(init);
        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.message()).contains("rejob forget", "rejob remember");
    }

    @Test
    void case34AWorkQueueUnderANamespaceLabelRunsSideBySideAndAgain() {
        Namespace queue = Sandbox.shared().namespace("queue", Map.of("rejob.dev/run", "when-changed"));
        JobBuilder item = JobBuilder.job().with("/metadata", "{generateName: resize-image-}");
        List<String> names =
                Stream.generate(() -> createIn(queue, item)).limit(2).toList();

        names.forEach(queue.kubelet()::run);
        names.forEach(queue.kubelet()::succeed);

        assertThat(queue.kubelet().awaitPod(createIn(queue, item))).isNotEmpty();
        assertThat(queue.api().list("/apis/rejob.dev/v1/namespaces/" + queue.name() + "/jobruns"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"14-slim, 2", "1.4.0-SNAPSHOT, 2", "1.4.0, 1"})
    void case36AnImageThatIsAlwaysPulledRunsAgainUnlessItsTagIsAFullVersion(String tag, int runs) {
        JobBuilder job = MIGRATE.image("app:" + tag).container("{imagePullPolicy: Always}");
        site.again(job);

        String answer = warnings(site.again(job));

        assertThat(site.ran()).hasSize(runs);
        assertThat(answer).contains(runs == 2 ? tag : "skipped");
    }

    @Test
    void case37OnRevertKeepHoldsForAJobWithATtl() {
        JobBuilder job = MIGRATE.setting("on-revert", "keep").spec("{ttlSecondsAfterFinished: 0}");
        for (String tag : List.of("1.0", "1.1", "1.0")) {
            Wait.until("the TTL", () -> !namespace.api().answers(namespace.jobPath("migrate")));
            site.deploy(Deployer.APPLY, job.image("shop:" + tag)).orThrow();
        }
        assertThat(site.ran()).containsExactly("1.0", "1.1");
    }

    @Test
    @LongTier
    void case37OnRevertKeepHoldsForRevisionNames() {
        JobBuilder job = MIGRATE.setting("on-revert", "keep").setting("run-key", "migrate");
        int revision = 0;
        for (String tag : List.of("1.0", "1.1", "1.0", "1.2")) {
            site.deploy(Deployer.APPLY, named(job, "migrate-" + ++revision).image("shop:" + tag))
                    .orThrow();
        }
        assertThat(site.ran()).containsExactly("1.0", "1.1", "1.2");
    }

    @Test
    void aRerunWhileAnotherJobRunsUnderItsKeyLeavesBothInPlace() {
        Namespace quiet = Sandbox.shared().namespace();
        JobBuilder job = MIGRATE.setting("run-key", "m");
        createIn(quiet, named(job, "m-1"));
        quiet.kubelet().succeed("m-1");
        createIn(quiet, named(job, "m-2").image("shop:2"));
        quiet.kubelet().run("m-2");
        String first = quiet.uid("m-1");

        var rerun = rejob(quiet, "rerun", "m-1");

        assertThat(quiet.uid("m-1")).isEqualTo(first);
        assertThat(quiet.job("m-2").at("/spec/suspend").asBoolean()).isFalse();
        assertThat(rerun.succeeded()).isFalse();
        // Which of the two it says depends on whether Rejob has yet written that the Job has started.
        assertThat(rerun.stderr()).containsAnyOf("m-2", "Another Job under its run key");
    }

    private static String createIn(Namespace namespace, JobBuilder job) {
        return namespace
                .api()
                .post(namespace.jobsPath(), job.json())
                .orThrow()
                .at("/metadata/name")
                .asText();
    }
}

package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.CLAIM;
import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.Neighbours.object;
import static dev.rejob.runs.Neighbours.rejob;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.Tier;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Which Jobs run over the life of a release, with real Helm: installs, upgrades, tests, rollbacks and uninstalls. */
@ParameterizedClass
@MethodSource("clients")
class HelmReleaseIT {
    private static final String ON_DEPLOY = "pre-install,pre-upgrade";
    private static final JobBuilder MIGRATE = hook(job("when-changed"), ON_DEPLOY);
    private static final JobBuilder INIT = hook(named(job("once"), "init").image("init:1"), ON_DEPLOY);

    private final Deployer client;
    private final RunSite site = new RunSite(Sandbox.shared().namespace());
    private final Namespace namespace = site.namespace;
    private final Command helm;

    HelmReleaseIT(Deployer client) {
        this.client = client;
        this.helm = site.helm(client);
    }

    static Stream<Deployer> clients() {
        return Tier.pick(Stream.of(Deployer.HELM_3), Stream.of(Deployer.HELM_3, Deployer.HELM_4));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private static JobBuilder hook(JobBuilder object, String events) {
        return object.annotated("helm.sh/hook", events);
    }

    /** Helm waits for hooks by itself. With --wait it would also wait for a claim, which nothing binds here. */
    private Result deploy(JobBuilder... chart) {
        return site.upgrade(client, chart).run();
    }

    @Test
    void case32AHookWithASecretAndAClaimRunsOnceForEachChange() {
        JobBuilder job = MIGRATE.container("{envFrom: [{secretRef: {name: database}}]}");
        // The install's hook ends before the claim is there, so the first upgrade runs it again.
        for (String tag : List.of("1", "1", "1", "2", "2")) {
            deploy(database("first"), object(CLAIM), job.image("shop:" + tag)).orThrow();
        }
        assertThat(site.ran()).containsExactly("1", "1", "2");

        Result moved =
                deploy(database("second"), object(CLAIM), job.image("shop:2")).orThrow();

        assertThat(site.ran()).containsExactly("1", "1", "2", "2");
        assertThat(moved.stderr()).contains("database");
    }

    /** As a hook, it is a new object in every deploy. */
    private static JobBuilder database(String url) {
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {URL: %s}}";
        return hook(object(secret.formatted(url)), ON_DEPLOY).annotated("helm.sh/hook-weight", "-1");
    }

    @Test
    void case33AReinstallRunsTheMigrationAndSkipsAOnceJobWhoseVolumeSurvived() {
        namespace.apply(CLAIM);
        deploy(INIT, MIGRATE).orThrow();
        helm.ok("uninstall", "shop");

        deploy(INIT, MIGRATE).orThrow();

        assertThat(site.images()).containsExactly("init:1", "shop:1", "shop:1");
    }

    @Test
    @LongTier
    void case33AReinstallRunsAPlainSetUpJob() {
        JobBuilder setup = named(job("when-changed"), "setup");
        site.deploy(client, setup).orThrow();
        helm.ok("uninstall", "shop");

        site.deploy(client, setup).orThrow();

        assertThat(site.ran()).hasSize(2);
    }

    @Test
    void case33AReinstallOfAOnceJobIsRefusedUntilAnEditorSaysThatItHasRun() {
        reinstallInDoubt();
        assertThat(rejob(as("view"), "remember", "init").succeeded()).isFalse();
        // The failed install has left a release, so this try is an upgrade.
        assertThat(deploy(INIT).succeeded()).isFalse();

        rejob(as("edit"), "remember", "init").orThrow();

        deploy(INIT).orThrow();
        deploy(INIT).orThrow();
        assertThat(site.ran()).hasSize(1);
    }

    @Test
    @LongTier
    void case33AnAnswerAlsoHoldsIfTheFailedInstallIsRemovedButNotForTheInstallAfter() {
        reinstallInDoubt();
        helm.ok("uninstall", "shop");

        rejob(as("edit"), "remember", "init").orThrow();

        deploy(INIT).orThrow();
        helm.ok("uninstall", "shop");
        assertThat(deploy(INIT).stderr()).contains("rejob remember");
        assertThat(site.ran()).hasSize(1);
    }

    @Test
    @LongTier
    void case33AReinstallOfAOnceJobRunsItAfterAnEditorForgets() {
        reinstallInDoubt();

        rejob(as("edit"), "forget", "init").orThrow();

        deploy(INIT).orThrow();
        deploy(INIT).orThrow();
        assertThat(site.ran()).hasSize(2);
    }

    private void reinstallInDoubt() {
        deploy(INIT).orThrow();
        helm.ok("uninstall", "shop");
        Result refused = deploy(INIT);
        assertThat(refused.succeeded()).as(refused.output()).isFalse();
        assertThat(refused.stderr()).contains("rejob forget", "rejob remember");
    }

    private Namespace as(String role) {
        return new Namespace(site.as(role), namespace.name());
    }

    @Test
    void case34UnderANamespaceLabelEveryHookRunsAsItDoesWithoutRejob() {
        namespace.label("rejob.dev/run", "when-changed");
        JobBuilder[] chart = {
            plainHook("shop-migrate", ON_DEPLOY),
            plainHook("backup-before-migrate", ON_DEPLOY),
            plainHook("shop-cleanup", "post-install,post-upgrade"),
            plainHook("admission-patch", "post-install,post-upgrade"),
            plainHook("check-connection", "test"),
            plainHook("drop-schema", "pre-delete")
        };
        for (int i = 0; i < 2; i++) {
            deploy(chart).orThrow();
            helm.ok("test", "shop");
        }
        helm.ok("uninstall", "shop");

        assertThat(site.images())
                .containsExactly(
                        "backup-before-migrate:1",
                        "shop-migrate:1",
                        "admission-patch:1",
                        "shop-cleanup:1",
                        "check-connection:1",
                        "backup-before-migrate:1",
                        "shop-migrate:1",
                        "admission-patch:1",
                        "shop-cleanup:1",
                        "check-connection:1",
                        "drop-schema:1");
    }

    /** Helm changes the pooler the moment its hook has succeeded, before Rejob has had a look. */
    @Test
    void case45AnUpgradeThatGivesThePoolerANewDatabaseAfterTheHookRunsItTheNextTime() {
        JobBuilder service = object(Neighbours.service("db"));
        Function<String, JobBuilder> pooler =
                host -> object(Neighbours.deployment("db", "{env: [{name: HOST, value: " + host + "}]}", "{}"));
        JobBuilder job = MIGRATE.annotated("helm.sh/hook-delete-policy", "hook-succeeded");
        deploy(service, pooler.apply("first"), job).orThrow();
        deploy(service, pooler.apply("second"), job.image("shop:2")).orThrow();

        Result repeated =
                deploy(service, pooler.apply("second"), job.image("shop:2")).orThrow();
        deploy(service, pooler.apply("second"), job.image("shop:2")).orThrow();

        assertThat(repeated.stderr()).contains("The pod template behind the Service db has changed");
        assertThat(site.ran()).containsExactly("1", "2", "2");
    }

    @Test
    void aHookThatWasLeftBehindIsNotBlamedOnRejobAndTheAnswerSaysWhatToDo() {
        JobBuilder job = MIGRATE.annotated("helm.sh/hook-delete-policy", "hook-failed");
        deploy(job).orThrow();

        // Helm 4 applies such a hook, which changes nothing.
        assertThat(site.upgrade(Deployer.HELM_3, job).run().stderr())
                .contains("already exists", "without Rejob too", "before-hook-creation", "delete job migrate");
    }

    private static JobBuilder plainHook(String name, String events) {
        return hook(named(JobBuilder.job(), name).image(name + ":1"), events);
    }

    @Test
    void aSecondHelmTestRunsWhateverItsSetting() {
        deploy(hook(named(job("when-changed"), "first"), "test"), hook(named(job("once"), "second"), "test"))
                .orThrow();

        helm.ok("test", "shop");
        helm.ok("test", "shop");

        assertThat(site.ran()).hasSize(4);
    }

    @Test
    void case35AfterARollbackThatMigratesDownTheUpgradeMigratesAgain() {
        JobBuilder down = plainHook("migrate-down", "pre-rollback");
        deploy(MIGRATE, down).orThrow();
        deploy(MIGRATE.image("shop:2"), down).orThrow();
        helm.ok("rollback", "shop", "1");

        deploy(MIGRATE.image("shop:2"), down).orThrow();
        deploy(MIGRATE.image("shop:2"), down).orThrow();

        assertThat(site.images()).containsExactly("shop:1", "shop:2", "migrate-down:1", "shop:2");
    }

    @Test
    @LongTier
    void case37OnRevertKeepHoldsForAHookWithinOneInstallation() {
        JobBuilder job = MIGRATE.setting("on-revert", "keep");
        for (String tag : List.of("1.0", "1.1", "1.0")) {
            deploy(job.image("shop:" + tag)).orThrow();
        }
        assertThat(site.ran()).containsExactly("1.0", "1.1");

        helm.ok("uninstall", "shop");
        deploy(job.image("shop:1.0")).orThrow();
        deploy(job.image("shop:1.1")).orThrow();
        assertThat(site.ran()).containsExactly("1.0", "1.1", "1.0", "1.1");
    }

    @Test
    @LongTier
    void aSkippedHookWithATtlOfZeroNeverFailsTheDeployOfADistantClient() throws IOException {
        Command upgrade = site.upgrade(client, MIGRATE.spec("{ttlSecondsAfterFinished: 0}"));
        upgrade.ok();

        // Without the delay, Helm is already watching when the TTL controller comes.
        try (SlowLink link = new SlowLink(namespace.cluster(), Duration.ofMillis(100))) {
            List<String> failures = IntStream.range(0, 10)
                    .mapToObj(i -> upgrade.run("--kube-apiserver=" + link.url(), "--timeout=20s"))
                    .filter(result -> !result.succeeded())
                    .map(result -> result.stderr().replaceAll("(?m)^.*Warning: .*\\n", ""))
                    .toList();

            assertThat(failures).as("%d of 10 deploys failed", failures.size()).isEmpty();
        }
        assertThat(site.ran()).hasSize(1);
    }
}

package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.alias;
import static dev.rejob.runs.Neighbours.claim;
import static dev.rejob.runs.Neighbours.deleteClaim;
import static dev.rejob.runs.Neighbours.deployment;
import static dev.rejob.runs.Neighbours.pod;
import static dev.rejob.runs.Neighbours.service;
import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A named Job runs when its database may be empty, and is skipped when it cannot be. Its env names the host {@code db}. */
class TargetIT {
    private static final JobBuilder MIGRATE = job("when-changed");
    private static final JobBuilder INIT = job("once");

    private final Namespace namespace = Sandbox.shared().namespace();

    @AutoClose
    private final RunSite site = new RunSite(namespace);

    private void apply(String... manifests) {
        Stream.of(manifests).forEach(namespace::apply);
    }

    /** The Job has had its run, and an unchanged deploy has skipped it. */
    private void migrate(JobBuilder job) {
        site.again(job);
        assertSkipped(job);
    }

    private void assertSkipped(JobBuilder job) {
        assertThat(String.join(" ", site.again(job).warnings())).contains("was skipped");
    }

    private void assertRunsOnce(JobBuilder job, String reason) {
        int before = site.ran().size();
        assertThat(site.again(job).warnings()).singleElement().asString().contains("runs: ", reason);
        assertSkipped(job);
        assertThat(site.ran()).hasSize(before + 1);
    }

    private void delete(String object) {
        namespace.api().delete(namespace.path(object)).orThrow();
    }

    @Test
    void case45APoolerGetsANewDatabaseByItsTemplateOrItsSecret() {
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: pooler}, stringData: {HOST: %s}}";
        String container = "{envFrom: [{secretRef: {name: pooler}}], args: [%s]}";
        apply(secret.formatted("first-host"), service("db"), deployment("db", container.formatted("shop-a"), "{}"));
        migrate(MIGRATE);

        apply(deployment("db", container.formatted("shop-b"), "{}"));
        assertRunsOnce(MIGRATE, "The pod template behind the Service db has changed");

        apply(secret.formatted("second-host"));
        assertRunsOnce(MIGRATE, "A ConfigMap or Secret that the pods behind the Service db read has changed");
        assertThat(site.jobRun("migrate").text()).doesNotContain("second-host", "shop-b");
    }

    @Test
    void case45AnAliasThatOnlyASecretNamesIsPointedElsewhere() {
        JobBuilder job = MIGRATE.container("{env: [], envFrom: [{secretRef: {name: url}}]}");
        apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: url}, stringData: {URL: 'postgres://u@primary:5432/x'}}",
                alias("primary", "one.example"));
        migrate(job);

        apply(alias("primary", "two.example"));

        assertRunsOnce(job, "The Service primary, which it addresses, has changed");
    }

    @Test
    void case45SoAreTheEndpointsOfAServiceWithoutASelector() {
        String slice = """
                {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: [{addresses: [%s]}],
                 metadata: {name: db, labels: {kubernetes.io/service-name: db}}}
                """;
        apply(
                "{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None}}",
                slice.formatted("192.0.2.1"));
        migrate(MIGRATE);

        apply(slice.formatted("192.0.2.2"));

        assertRunsOnce(MIGRATE, "The Service db, which it addresses, has changed");
    }

    @Test
    void case46TheDatabaseBehindAPoolerHasNoVolumeAndItsPodIsReplacedOrRestarts() {
        apply(
                service("db"),
                deployment("db", "{args: [--host=store]}", "{}"),
                service("store"),
                pod("store-1", "store"));
        migrate(MIGRATE);

        delete("pods/store-1");
        apply(pod("store-1", "store"));
        assertRunsOnce(MIGRATE, "A pod behind the Service store");

        namespace
                .api()
                .patch(
                        namespace.path("pods/store-1/status"),
                        Api.MERGE_PATCH,
                        Trees.yaml(
                                "status: {containerStatuses: [{name: c, image: 'server:1', imageID: '', ready: true, restartCount: 1}]}"))
                .orThrow();
        assertRunsOnce(MIGRATE, "A pod behind the Service store");
    }

    @Test
    void case46ItIsInAnotherNamespace() {
        Namespace databases = Sandbox.shared().namespace();
        Stream.of(service("pg"), claim("private-name"), pod("pg-1", "pg", "private-name"))
                .forEach(databases::apply);
        JobBuilder job = MIGRATE.env("HOST", "pg." + databases.name() + ".svc.cluster.local");
        migrate(job);

        deleteClaim(databases, "private-name");
        databases.apply(claim("private-name"));

        assertRunsOnce(job, "The volume claims behind the Service pg." + databases.name());
        assertThat(site.jobRun("migrate").text()).doesNotContain("private-name");
    }

    @Test
    void case46ItMovesToANewClaimOrLosesItsClaimWhileACachesStays() {
        apply(claim("data"), claim("cache"));
        migrate(MIGRATE);

        apply(claim("data-2"));
        assertRunsOnce(MIGRATE, "The volume claim data-2 is new");

        deleteClaim(namespace, "data-2");
        assertRunsOnce(MIGRATE, "A volume claim that its namespace had at its last run is gone");
    }

    @Test
    void whatCannotEmptyItsDatabaseCostsNoRun() {
        JobBuilder job = MIGRATE.podMetadata("{labels: {app: db}}");
        apply(claim("data"), service("db"), pod("db-1", "db", "data"), service("web"), pod("web-1", "web"));
        migrate(job);

        delete("pods/db-1");
        delete("pods/web-1");
        apply(pod("db-2", "db", "data"), pod("web-2", "web"), service("more"), deployment("web", "{}", "{}"));

        assertSkipped(job);
    }

    @Test
    void ignoreChangesTakesOutAServiceAndClaims() {
        JobBuilder job = MIGRATE.setting("ignore-changes", "service/db,claim/ci-*");
        apply(service("db"), pod("db-1", "db"), claim("ci-1"));
        migrate(job);

        delete("pods/db-1");
        delete("services/db");
        deleteClaim(namespace, "ci-1");
        apply(claim("ci-2"));

        assertSkipped(job);
    }

    @Test
    void case47AnApplicationWithoutClaimsIsDeletedAndAppliedAgain() {
        apply(service("web"));
        migrate(MIGRATE);

        delete("services/web");
        apply(service("web"));

        assertRunsOnce(MIGRATE, "A Service that its namespace had at its last run is gone or has been replaced");
    }

    @Test
    void case47AlsoIfItsMigrationCameBeforeItsFirstService() {
        site.again(MIGRATE);
        apply(service("web"));
        assertSkipped(MIGRATE);

        delete("services/web");

        assertRunsOnce(MIGRATE, "A Service that its namespace had at its last run is gone");
    }

    @ParameterizedTest
    @CsvSource({"fleetagent, helm.sh/hook, pre-upgrade", "helm-controller, meta.helm.sh/release-name, shop"})
    void case47AProgramThatEmbedsHelmKeepsTheReleaseElsewhere(String manager, String annotation, String value) {
        JobBuilder job = MIGRATE.annotated(annotation, value);
        send(job, manager);

        assertThat(send(job, manager)).contains("cannot find its release", "storageNamespace");
        assertThat(site.ran()).hasSize(2);
    }

    @Test
    void fluxCorrectingDriftAtTheSameRevisionIsSkipped() {
        String release =
                "{apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, version: '1', status: %s}}}";
        JobBuilder job = MIGRATE.annotated("meta.helm.sh/release-name", "shop");
        apply(release.formatted("pending-install"));
        send(job, "helm-controller");
        apply(release.formatted("deployed"));

        assertThat(send(job, "helm-controller")).contains("was skipped");
        assertThat(send(job, "helm-controller")).contains("was skipped");
    }

    private String send(JobBuilder job, String manager) {
        site.delete(job.name());
        Response response = namespace.api().post(namespace.jobsPath() + "?fieldManager=" + manager, job.json());
        response.orThrow();
        site.awaitEnd(job.name());
        return String.join(" ", response.warnings());
    }

    @Test
    void case48ItsScriptsComeFromNfs() {
        JobBuilder job = MIGRATE.pod("{volumes: [{name: scripts, nfs: {server: files.example, path: /sql}}]}");
        site.again(job);

        assertThat(site.again(job).warnings()).singleElement().asString().contains("It mounts the volume scripts");
        assertSkipped(job.setting("ignore-changes", "volume/scripts"));
        assertThat(site.ran()).hasSize(2);
    }

    @Test
    void case49AOnceJobIsRefusedOnlyForItsOwnClaims() {
        String statefulSet = """
                {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db},
                 spec: {selector: {matchLabels: {app: db}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],
                        template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: 'server:1'}]}}}}
                """;
        apply(service("db"), statefulSet, claim("data-db-0"), claim("data-other-1"));
        migrate(INIT);

        apply(claim("workflow"));
        assertSkipped(INIT);
        deleteClaim(namespace, "workflow");
        deleteClaim(namespace, "data-other-1");
        apply(claim("data-other-1"));
        assertSkipped(INIT);

        deleteClaim(namespace, "data-db-0");
        site.delete("migrate");
        assertThat(site.create(INIT).message()).contains("Its volume claim data-db-0 is gone", "rejob forget");
    }

    @Test
    void anAliasThatIsPointedElsewhereWhileThePodRunsIsNoProof() {
        Namespace slow = Sandbox.shared().namespace();
        slow.apply(alias("db", "one.example"));
        slow.api().post(slow.jobsPath(), MIGRATE.json()).orThrow();
        slow.kubelet().run("migrate");
        slow.apply(alias("db", "two.example"));
        slow.kubelet().succeed("migrate");
        slow.api().delete(slow.jobPath("migrate")).orThrow();

        assertThat(slow.api().post(slow.jobsPath(), MIGRATE.json()).warnings())
                .singleElement()
                .asString()
                .contains("while its last run went on");
    }

    @Test
    void norIsARunWhoseStartRejobDidNotSee() {
        Namespace slow = Sandbox.shared().namespace();
        slow.apply(alias("db", "one.example"));
        slow.api().post(slow.jobsPath(), JobBuilder.job().json()).orThrow();
        slow.kubelet().run("migrate");
        slow.apply(alias("db", "two.example"));
        slow.kubectl().ok("annotate", "job", "migrate", "rejob.dev/run=when-changed");
        slow.kubelet().succeed("migrate");
        slow.api().delete(slow.jobPath("migrate")).orThrow();

        assertThat(slow.api().post(slow.jobsPath(), MIGRATE.json()).warnings())
                .singleElement()
                .asString()
                .contains("did not see its last run begin");
    }
}

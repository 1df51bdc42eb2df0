package dev.rejob.cli;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Launchers;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Wait;
import dev.rejob.scenario.AdmissionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploys on which a check of the Job alone goes wrong, since the tool does more than send one update. */
@Order(14)
class PreflightIT {

    private static final JobBuilder HOOK = JOB.annotated("helm.sh/hook", "pre-install,pre-upgrade");
    private static final JobBuilder KEEP = JOB.onChange("keep");

    private final Namespace namespace = Sandbox.shared().namespace();

    @TempDir
    Path chart;

    @Test
    void aFailedHookThatIsLeftFailsTheNextDeploy() {
        JobBuilder hook = HOOK.annotated("helm.sh/hook-delete-policy", "hook-succeeded");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            assertThat(deploy(hook.image("bad:1")).exit()).isEqualTo(1);

            assertRefused(check(hook), "already exists", "before-hook-creation");
            assertThat(deploy(hook).output()).contains("already exists");
            assertThat(kubelet.ran()).containsExactly("bad:1");
        }
    }

    @Test
    void helmTakesItsHookWordsInAnyCaseButNotArgoCds() {
        JobBuilder hook = JOB.annotated("helm.sh/hook", "Pre-Install,Pre-Upgrade");
        JobBuilder argos = hook.annotated("helm.sh/hook-delete-policy", "BeforeHookCreation");
        JobBuilder capitals = hook.annotated("helm.sh/hook-delete-policy", "Before-Hook-Creation");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            deploy(argos).orThrow();

            assertRefused(check(argos), "already exists");
            assertThat(deploy(argos).output()).contains("already exists");
            assertThat(check(capitals).orThrow().stdout()).contains("is a hook, and would run");
            deploy(capitals).orThrow();
            assertThat(kubelet.ran()).hasSize(2);
        }
    }

    @Test
    void anInvalidValueIsNoRejectionWhateverItSays() {
        kubectl(JOB, "apply").orThrow();

        assertRefused(
                check(JOB.with("/metadata/labels/note", "field is immutable")), "would be refused", "metadata.labels");
    }

    @Test
    void aHookBecomesAPlainJobOnlyByTakingOwnership() {
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            deploy(HOOK).orThrow();

            assertRefused(check(JOB), "invalid ownership metadata", "--take-ownership");
            assertRefused(plan(JOB), "invalid ownership metadata", "left from a hook");
            assertThat(check(JOB, "--take-ownership").orThrow().stdout()).contains("is unchanged");
            assertThat(deploy(JOB).output()).contains("invalid ownership metadata");
            deploy(JOB, "--take-ownership").orThrow();
            assertThat(kubelet.ran()).hasSize(1);
        }
    }

    @Test
    void onlyHelmKnowsTheRevisionInAName() {
        JobBuilder numbered = JOB.with("/metadata/name", "'migrate-{{ .Release.Revision }}'");
        deploy(numbered).orThrow();
        namespace.kubelet().succeed("migrate-1");
        JobBuilder piped = JOB.with("/metadata/name", "migrate-1").image("shop:2");

        assertThat(check(piped).orThrow().stdout()).contains("is not known", ".Release.Revision", "rejob helm");
        assertThat(check(piped, "--strict").exit()).isEqualTo(1);
        assertThat(plan(numbered.image("shop:2")).orThrow().output())
                .contains("migrate-2 would be created", "migrate-1 is no longer", "revision 2 of release shop");
        deploy(numbered.image("shop:2")).orThrow();
        assertThat(namespace.api().list(namespace.jobsPath()))
                .extracting(job -> job.at("/metadata/name").asText())
                .containsExactly("migrate-2");
    }

    @Test
    void aKeptJobThatTheChartDropsIsDeleted() {
        deploy(KEEP).orThrow();
        namespace.kubelet().succeed("migrate");
        String without =
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop, labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: shop}}}";

        assertThat(check(without).orThrow().output())
                .contains("Helm would delete it", "Warning:", "taken to be all of Helm release shop");
        assertRefused(plan(without, "--strict"), "Helm would delete it", "--strict: 1 Job");
        assertThat(namespace.job("migrate").path("metadata").has("deletionTimestamp"))
                .isFalse();
        deploy(without).orThrow();
        assertThat(namespace.api().list(namespace.jobsPath())).isEmpty();
    }

    @Test
    void argoCdsForcedReplaceRunsAKeptJobAgain() {
        JobBuilder forced = KEEP.annotated("argocd.argoproj.io/sync-options", "Force=true,Replace=true");
        kubectl(forced, "apply").orThrow();
        namespace.kubelet().succeed("migrate");
        String uid = namespace.uid("migrate");

        assertThat(check(forced).orThrow().output())
                .contains("would be replaced, and run again", "keep does not stop it", "Argo CD is taken to deploy");
        assertThat(check(forced, "--tool=kubectl").stdout()).contains("is unchanged");
        assertThat(namespace.uid("migrate")).isEqualTo(uid);
        // This is what Argo CD runs for those options.
        kubectl(forced, "replace", "--force").orThrow();
        assertThat(namespace
                        .kubelet()
                        .awaitPod("migrate")
                        .at("/metadata/ownerReferences/0/uid")
                        .asText())
                .isNotEqualTo(uid);
    }

    @Test
    void aTtlOfZeroFailsAWaitForJobs() {
        JobBuilder vanishing = JOB.with("/spec/ttlSecondsAfterFinished", "0");

        assertRefused(plan(vanishing, "--wait", "--wait-for-jobs"), "not found");
        assertThat(check(vanishing, "--tool=helm").orThrow().stdout()).contains("Warning: Its TTL of 0");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            Result deploy = deploy(vanishing, "--wait", "--wait-for-jobs");
            // Now and then, Helm's poll falls into the instant between the Job's end and its deletion.
            for (int tries = 1; deploy.succeeded() && tries < 5; tries++) {
                Wait.until("the Job to go", () -> !namespace.api().answers(namespace.jobPath("migrate")));
                deploy = deploy(vanishing, "--wait", "--wait-for-jobs");
            }
            assertThat(deploy.output()).contains("not found");
            assertThat(kubelet.ran()).isNotEmpty();
        }
    }

    @Test
    void anAdmissionPolicyMayAdmitTheUserButNotRejob() {
        JobBuilder recreate = JOB.onChange("recreate");
        kubectl(recreate, "apply").orThrow();
        namespace.kubelet().succeed("migrate");
        Namespace rejob =
                new Namespace(namespace.cluster().asServiceAccount(Sandbox.NAMESPACE, "rejob"), namespace.name());
        AdmissionPolicy.onCreate(
                namespace, "request.userInfo.username != '" + Sandbox.ACCOUNT + "'", rejob, JobBuilder.job());

        assertRefused(check(recreate.image("shop:2")), "Rejob's own service account", AdmissionPolicy.MESSAGE);
        assertThat(kubectl(recreate.image("shop:2"), "apply").output()).contains("Rejob's own service account");
    }

    @Test
    void rulesThatCannotBeReadAreAskedAboutOrUnknown() {
        namespace.label("rejob.dev/on-change", "keep");
        kubectl(JOB, "apply").orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.grant("reader", "jobs", "get");
        namespace.grant("patcher", "jobs", "get,patch");
        JobBuilder changed = JOB.image("shop:2");

        assertThat(check(changed, "--as=reader", "-o=json")
                        .orThrow()
                        .json()
                        .at("/jobs/0/action")
                        .asText())
                .isEqualTo("unknown");
        assertThat(check(changed, "--as=reader", "--strict").exit()).isEqualTo(1);
        assertThat(check(changed, "--as=patcher").orThrow().stdout())
                .contains("would be kept", "may not read: keep (namespace label)");
        assertThat(kubectl(changed, "apply", "--as=patcher").orThrow().output()).contains("not applied");
    }

    @Test
    void aServerSideApplyMayMeetAConflict() {
        kubectl(JOB, "apply", "--server-side").orThrow();
        namespace
                .api()
                .patch(namespace.jobPath("migrate"), Api.MERGE_PATCH, "{\"spec\":{\"backoffLimit\":4}}")
                .orThrow();

        assertRefused(check(JOB), ".spec.backoffLimit", "--force-conflicts");
        assertThat(check(JOB, "--force-conflicts").orThrow().stdout()).contains("would be updated");
        assertThat(kubectl(JOB, "apply", "--server-side").output()).contains("conflict");
    }

    @Test
    void aFirstInstallCastsDoubtOnAnOldRun() {
        JobBuilder once = JOB.setting("run", "once");
        kubectl(once, "apply").orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.api().delete(namespace.jobPath("migrate")).orThrow();

        // As a Helm plugin is called.
        Result plan = namespace
                .cluster()
                .rejob()
                .env("HELM_BIN", Tool.HELM_4.path())
                .env("HELM_NAMESPACE", namespace.name())
                .env("HELM_KUBECONTEXT", "")
                .with("helm", "--strict")
                .with(upgrade(once))
                .run();

        assertRefused(
                plan,
                "would be refused",
                "installs the release afresh",
                "rejob forget -n " + namespace.name() + " migrate");
        assertThat(namespace.api().list(namespace.path("secrets"))).isEmpty();
        assertThat(namespace.api().list(namespace.jobsPath())).isEmpty();
    }

    @Test
    void waitHoldsUntilTheJobHasEndedAndThenJudges() {
        kubectl(KEEP, "apply").orThrow();
        namespace.kubelet().run("migrate");
        JobBuilder changed = KEEP.image("shop:2");

        assertThat(check(changed).orThrow().stdout()).contains("would be kept");
        assertRefused(check(changed, "--wait", "--timeout=1s"), "Waiting for Job", "had not ended after 1s");
        CompletableFuture<Result> held =
                CompletableFuture.supplyAsync(() -> check(changed, "--wait"), task -> new Thread(task).start());
        namespace.kubelet().fail("migrate", 1, "");
        assertRefused(held.join(), "it has failed");
    }

    @Test
    void helmsOwnErrorIsBadInput() {
        Result plan = plan("{{ fail \"no database\" }}");

        assertThat(plan.exit()).isEqualTo(2);
        assertThat(plan.stderr()).startsWith("Error: helm: ").contains("no database");
    }

    private static void assertRefused(Result result, String... words) {
        assertThat(result.output()).contains(words).doesNotContain(Sample.PASSWORD);
        assertThat(result.exit()).as(result.output()).isEqualTo(1);
    }

    private Result check(Object manifest, String... options) {
        return Cli.piped(
                namespace,
                manifest.toString(),
                Stream.concat(Stream.of("check", "-"), Stream.of(options)).toArray(String[]::new));
    }

    private Result plan(Object template, String... flags) {
        Stream<String> own =
                Stream.of("helm", "--helm=" + Launchers.of(namespace.cluster().helm3()));
        return Cli.in(
                namespace, Stream.concat(own, upgrade(template, flags).stream()).toArray(String[]::new));
    }

    private Result deploy(Object template, String... flags) {
        return namespace.helm3().with(upgrade(template, flags)).run();
    }

    private List<String> upgrade(Object template, String... flags) {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(chart.resolve("templates/job.yaml"), "# The only template\n" + template);
        return Stream.concat(Stream.of("upgrade", "--install", "shop", chart.toString()), Stream.of(flags))
                .toList();
    }

    private Result kubectl(JobBuilder job, String... command) {
        return namespace.kubectl().stdin(job.toString()).with(command).run("-f", "-");
    }
}

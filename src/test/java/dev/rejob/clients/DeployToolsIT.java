package dev.rejob.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples for helmfile, Ansible and OpenTofu, with the real tools, counting pods. */
@LongTier
class DeployToolsIT {
    enum Updater {
        HELMFILE,
        ANSIBLE,
        KUBERNETES_MANIFEST,
        HELM_RELEASE
    }

    private final Namespace namespace = Sandbox.shared().namespace();
    private final Example example = new Example(namespace);

    @ParameterizedTest
    @EnumSource
    void aRejectionASwapAndASkip(Updater tool) {
        try (var kubelet = new BusyKubelet(namespace)) {
            deploy(tool, "shop:1").ok();

            Result rejected = deploy(tool, "shop:2").run();
            assertThat(rejected.succeeded()).isFalse();
            assertThat(rejected.output().replaceAll("\\s+", " "))
                    .contains("~ container main: image shop:1 -", "rejob.dev/on-change=recreate");
            assertThat(kubelet.ran()).containsExactly("shop:1");

            nameTheJob();
            assertWarnsIfItCan(tool, deploy(tool, "shop:3").ok(), "was replaced");
            assertThat(namespace.job("migrate").at("/status/succeeded").asInt()).isEqualTo(1);
            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:3");
            example.awaitEvent("Recreated");
            assertNothingPlanned(tool, "shop:3");

            assertWarnsIfItCan(tool, createAgain(tool, "shop:3"), "was skipped");
            example.awaitEvent("Skipped");
            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:3");
            assertNothingPlanned(tool, "shop:3");

            deploy(tool, "shop:4").ok();
            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:3", "shop:4");
            assertNothingPlanned(tool, "shop:4");
            assertThat(namespace
                            .job("migrate")
                            .at("/metadata/labels/controller-uid")
                            .asText(namespace.uid("migrate")))
                    .isEqualTo(namespace.uid("migrate"));
        }
    }

    @Test
    void aReplacedHelmReleaseIsANewInstallationAndRunsItsJob() {
        nameTheJob();
        try (var kubelet = new BusyKubelet(namespace)) {
            deploy(Updater.HELM_RELEASE, "shop:1").ok();
            deploy(Updater.HELM_RELEASE, "shop:1").ok("-replace=helm_release.shop");

            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:1");
        }
    }

    @Test
    void helmfileShowsWarningsWithLiveOutput() {
        namespace.label("rejob.dev/on-change", "recreate");
        try (var kubelet = new BusyKubelet(namespace)) {
            example.helmfile("shop:1").ok();

            assertThat(example.helmfile("shop:2").ok("--enable-live-output").output())
                    .contains("was replaced");
            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:2");
        }
    }

    @Test
    void ansibleWaitsForARunningJob() {
        namespace.label("rejob.dev/on-change", "recreate");
        namespace.apply(JobBuilder.job().text());
        namespace.kubelet().run("migrate");
        String first = namespace.uid("migrate");

        var deploy = example.ansible("shop:2").async();
        example.awaitEvent("Waiting");
        namespace.kubelet().exitPod(namespace.kubelet().awaitPod("migrate"), 0, "");
        Wait.until("the swap", () -> deploy.isDone() || example.replaced(first));
        namespace.kubelet().succeed("migrate");

        assertThat(deploy.join().orThrow().output()).contains("RETRYING");
        assertThat(namespace.uid("migrate")).isNotEqualTo(first);
    }

    @Test
    void aManifestThatComputesOnlyLabelsFailsAfterTheSwapAndPassesTheSecondTime() {
        namespace.label("rejob.dev/on-change", "recreate");
        example.edit("opentofu/manifest/main.tf", "\"spec\"]", "\"spec.template.metadata.labels\"]");
        try (var kubelet = new BusyKubelet(namespace)) {
            deploy(Updater.KUBERNETES_MANIFEST, "shop:1").ok();

            assertThat(deploy(Updater.KUBERNETES_MANIFEST, "shop:2").run().stderr())
                    .contains("inconsistent result");
            deploy(Updater.KUBERNETES_MANIFEST, "shop:2").ok();
            assertThat(kubelet.ran()).containsExactly("shop:1", "shop:2");
        }
    }

    private Command deploy(Updater tool, String image) {
        return switch (tool) {
            case HELMFILE -> example.helmfile(image);
            case ANSIBLE -> example.ansible(image);
            case KUBERNETES_MANIFEST -> example.tofu("manifest", image).with("apply", "-auto-approve");
            case HELM_RELEASE -> example.tofu("helm", image).with("apply", "-auto-approve");
        };
    }

    private Result createAgain(Updater tool, String image) {
        if (tool == Updater.HELM_RELEASE) {
            // The provider upgrades only a release whose settings have changed.
            example.edit("opentofu/helm/main.tf", "wait_for_jobs", "description = \"again\"\n  wait_for_jobs");
        }
        namespace.api().delete(namespace.jobPath("migrate")).orThrow();
        return deploy(tool, image).ok();
    }

    private static void assertWarnsIfItCan(Updater tool, Result result, String warning) {
        assertThat(result.output().contains(warning)).as(result.output()).isEqualTo(tool == Updater.ANSIBLE);
    }

    private void assertNothingPlanned(Updater tool, String image) {
        if (tool == Updater.KUBERNETES_MANIFEST) {
            assertThat(example.tofu("manifest", image).ok("plan").stdout()).contains("No changes.");
        }
    }

    /** The shared registration does not know of the rule. The label has it send the creates, and the rule overrides the label. */
    private void nameTheJob() {
        namespace.label("rejob.dev/run", "once");
        Sandbox.shared()
                .addRules("[{name: %s, match: {namespaces: [%1$s], names: [migrate]}, run: when-changed}]"
                        .formatted(namespace.name()));
    }
}

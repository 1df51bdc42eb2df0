package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A chart with the habits of published ones, from the scan to the policy in force. */
class SuggestedPolicyIT {
    private static final String TEMPLATES = """
            apiVersion: v1
            kind: Secret
            metadata: {name: app}
            stringData: {salt: "{{ randAlphaNum 12 }}", url: "{{ .Values.url }}"}
            ---
            apiVersion: batch/v1
            kind: Job
            metadata:
              name: shop-migrate-{{ .Release.Revision }}
              annotations: {rejob.dev/run: when-changed}
            spec:
              template:
                metadata: {annotations: {rendered: "{{ now }}"}}
                spec:
                  restartPolicy: Never
                  initContainers: [{name: wait, image: busybox}]
                  containers: [{name: main, image: "shop:1.0.0", envFrom: [{secretRef: {name: app}}]}]
            ---
            apiVersion: batch/v1
            kind: Job
            metadata:
              name: shop-backup
              annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "backup:1.0.0"}]}}}
            """;
    private static final String INSTALL_ONLY = """
            {{- if .Release.IsInstall }}
            apiVersion: batch/v1
            kind: Job
            metadata: {name: shop-init}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "init:1.0.0"}]}}}
            {{- end }}
            """;

    private static final String HOOK = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: %s, annotations: {helm.sh/hook: "post-install,post-upgrade"}}
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers: [{name: %s, image: "%s:1.0.0"}]
            """;

    private final Namespace namespace = Sandbox.shared().namespace();

    @TempDir
    Path chart;

    @Test
    void itSkipsTheNeedlessRunsAndNotTheOneForANewDatabase() {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(chart.resolve("templates/all.yaml"), TEMPLATES);
        Io.write(chart.resolve("templates/init.yaml"), INSTALL_ONLY);
        try (RunSite site = new RunSite(namespace)) {
            deploy("db-1");
            assertThat(site.rejob("scan").orThrow().stdout())
                    .containsPattern("shop-backup +Absent +shop .* no \\(name\\)")
                    .containsPattern("shop-init +Complete +shop .* no \\(install\\)")
                    .containsPattern("shop-migrate-1 +Complete +shop .* no \\(key\\)");
            deploy("db-1");

            String values = site.rejob("scan", "--suggest").orThrow().stdout();
            assertThat(values)
                    .containsPattern("(?s)# - name: .*shop-init.*#   run: once")
                    .doesNotContain("backup", "app/url");
            Chart.template().stdin(values).ok("--values=-");
            Sandbox.shared().addRules(Trees.yaml(values).at("/policy/rules").toString());
            assertThat(site.rejob("scan").stdout()).containsPattern("shop-migrate-2 .* yes");
            assertThat(site.rejob("scan", "--suggest").stdout())
                    .endsWith(values.substring(values.indexOf("policy:\n")));

            deploy("db-1");
            long before = migrations(site);
            deploy("db-1");
            assertThat(migrations(site)).isEqualTo(before);
            assertThat(deploy("db-2").stderr()).contains("The content of secret/app has changed");
            assertThat(migrations(site)).isEqualTo(before + 1);
        }
    }

    @Test
    void aJobWhoseNameSaysNothingIsSkippedOnlyIfItsContainersDo() {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(chart.resolve("templates/job.yaml"), HOOK.formatted("shop-post-job", "make-bucket", "store"));
        Io.write(chart.resolve("templates/sync.yaml"), HOOK.formatted("shop-sync", "main", "sync"));
        Io.write(chart.resolve("templates/cert.yaml"), HOOK.formatted("shop-cert-init", "init", "cert"));
        Namespace blanket = Sandbox.shared().namespace("blanket", Map.of("rejob.dev/run", "when-changed"));
        Command upgrade = blanket.helm4().with("upgrade", "--install", "shop", chart.toString());
        try (RunSite site = new RunSite(blanket)) {
            upgrade.ok();
            String values = site.rejob("scan", "--suggest").orThrow().stdout();
            Sandbox.shared().addRules(Trees.yaml(values).at("/policy/rules").toString());
            upgrade.ok();
            int before = site.images().size();

            upgrade.ok();

            assertThat(site.images().stream().skip(before)).containsExactlyInAnyOrder("sync:1.0.0", "cert:1.0.0");
            assertThat(values).containsPattern("#   runKey: .shop-sync.").doesNotContain("shop-cert-init");
        }
    }

    private Result deploy(String database) {
        return namespace
                .helm4()
                .ok(
                        "upgrade",
                        "--install",
                        "shop",
                        chart.toString(),
                        "--set=url=" + database,
                        "--wait",
                        "--wait-for-jobs");
    }

    private static long migrations(RunSite site) {
        return site.images().stream().filter(image -> image.startsWith("shop:")).count();
    }
}

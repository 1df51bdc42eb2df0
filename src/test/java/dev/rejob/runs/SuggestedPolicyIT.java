package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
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
            spec:
              template:
                metadata: {annotations: {rendered: "{{ now }}"}, labels: {helm.sh/chart: "shop-{{ .Chart.Version }}"}}
                spec:
                  restartPolicy: Never
                  initContainers: [{name: wait, image: busybox}]
                  containers: [{name: main, image: "shop:{{ .Values.version }}", envFrom: [{secretRef: {name: app}}]}]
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

    /** A rule changes which creates the webhook is sent, so these tests have a registration of their own. */
    private static Sandbox sandbox;

    private final Namespace namespace = sandbox.namespace();

    @TempDir
    Path chart;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder()
                .singleProcess()
                .policy("defaults: {run: when-changed}")
                .start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @Test
    void nothingIsSkippedUntilTheReaderAcceptsARule() {
        writeChart("1.0.0");
        Io.write(chart.resolve("templates/all.yaml"), TEMPLATES);
        Io.write(chart.resolve("templates/init.yaml"), INSTALL_ONLY);
        try (RunSite site = new RunSite(namespace)) {
            deploy("1.0.0", "db-1");
            assertThat(site.rejob("scan").orThrow().stdout())
                    .containsPattern("shop-backup +Absent +shop .* yes")
                    .containsPattern("shop-init +Complete +shop .* no \\(install\\)")
                    .containsPattern("shop-migrate-1 +Complete +shop .* no \\(key\\)");
            deploy("1.0.0", "db-1");

            String values = site.rejob("scan", "--suggest").orThrow().stdout();
            assertThat(values).doesNotContain("backup", "app/url");
            assertThat(Trees.yaml(values))
                    .isEqualTo(Trees.yaml("policy: {defaults: {run: when-changed}, rules: null}"));
            Chart.template().stdin(values).ok("--values=-");
            assertThat(migrationsOf(site, "1.0.0", "db-1")).isOne();

            accept(values);
            assertThat(site.rejob("scan").stdout()).containsPattern("shop-migrate-3 .* yes");
            assertThat(site.rejob("scan", "--suggest").stdout())
                    .endsWith(values.substring(values.indexOf("policy:\n")));
            deploy("1.0.0", "db-1");

            assertThat(migrationsOf(site, "1.0.0", "db-1")).as("unchanged").isZero();
            writeChart("1.0.1");
            assertThat(migrationsOf(site, "1.0.0", "db-1")).as("a new chart").isZero();
            assertThat(migrationsOf(site, "1.1.0", "db-1")).as("a new image").isOne();
            assertThat(migrationsOf(site, "1.0.0", "db-1")).as("the old image").isZero();
            assertThat(migrationsOf(site, "1.0.0", "db-2")).as("a new database").isOne();
        }
    }

    @Test
    void theRulesForSetUpJobsCanBeAcceptedWithoutTheOthers() {
        writeChart("1.0.0");
        Io.write(chart.resolve("templates/job.yaml"), HOOK.formatted("shop-post-job", "make-bucket", "store"));
        Io.write(chart.resolve("templates/sync.yaml"), HOOK.formatted("shop-sync", "main", "sync"));
        Io.write(chart.resolve("templates/cert.yaml"), HOOK.formatted("shop-cert-init", "init", "cert"));
        Command upgrade = namespace.helm4().with("upgrade", "--install", "shop", chart.toString());
        try (RunSite site = new RunSite(namespace)) {
            upgrade.ok();
            String values = site.rejob("scan", "--suggest").orThrow().stdout();
            String others = values.substring(values.indexOf("## == Other Jobs"));
            accept(values.replace(others, ""));
            upgrade.ok();
            int before = site.images().size();

            upgrade.ok();

            assertThat(site.images().stream().skip(before)).containsExactlyInAnyOrder("sync:1.0.0", "cert:1.0.0");
            assertThat(others).contains("shop-sync");
            assertThat(values).doesNotContain("shop-cert-init");
        }
    }

    /** Removes the comment marks, as the file says, and puts its policy in force. */
    private static void accept(String values) {
        String accepted = values.replaceAll("(?m)^( *)# ", "$1");
        Chart.template().stdin(accepted).ok("--values=-");
        String policy = Trees.toYaml(Trees.yaml(accepted).path("policy"));
        sandbox.setPolicy(policy);
        sandbox.register(policy);
        // Returns once the API server goes by the new registration.
        sandbox.start();
    }

    private void writeChart(String version) {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: %s}".formatted(version));
    }

    private long migrationsOf(RunSite site, String version, String database) {
        int before = site.images().size();
        deploy(version, database);
        return site.images().stream()
                .skip(before)
                .filter(image -> image.startsWith("shop:"))
                .count();
    }

    private void deploy(String version, String database) {
        namespace
                .helm4()
                .with("upgrade", "--install", "shop", chart.toString(), "--wait", "--wait-for-jobs")
                .ok("--set=version=" + version, "--set=url=" + database);
    }
}

package dev.rejob.cli;

import static dev.rejob.cli.Sample.CONTAINER;
import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Io;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a create would be skipped, with the earlier manifests as the evidence. */
class OfflineSkipTest {
    private static final String CHANGED = "The content of secret/db has changed";
    private static final JobBuilder READER = JOB.image("shop:1.0.0")
            .setting("run", "when-changed")
            .with(CONTAINER + "/env", "[{name: URL, valueFrom: {secretKeyRef: {name: db, key: url}}}]");
    private static final JobBuilder HOOK = READER.annotated("helm.sh/hook", "pre-install,pre-upgrade");

    private static final JobBuilder CLIENT =
            JOB.image("shop:1.0.0").setting("run", "when-changed").with(CONTAINER + "/args", "[--host=db]");
    private static final String DATABASE = """

            ---
            {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 5432}]}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {size: small, unread: one}}
            ---
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads}}
            ---
            {apiVersion: v1, kind: Endpoints, metadata: {name: legacy}, subsets: [{addresses: [{ip: 10.0.0.1}]}]}
            ---
            {apiVersion: v1, kind: LimitRange, metadata: {name: spare}}
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: postgres}
            spec:
              replicas: 2
              volumeClaimTemplates: [{metadata: {name: data}}]
              template:
                metadata: {labels: {app: db}}
                spec:
                  containers:
                    - {name: main, image: "postgres:16", env: [{name: S, valueFrom: {configMapKeyRef: {name: tuning, key: size}}}]}
            ---
            """;

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}: Secret {1}, Job {2}: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            helm   |                                                      | helm.sh/hook: pre-upgrade                            | late
            helm   |                                                      | helm.sh/hook: post-upgrade                           | first
            helm   |                                                      |                                                      | first
            helm   | helm.sh/hook: pre-upgrade                            | helm.sh/hook: pre-upgrade                            | first
            helm   | helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "1"  | helm.sh/hook: pre-upgrade                            | late
            helm   | helm.sh/hook: pre-upgrade                            | helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "-1" | late
            helm   | helm.sh/hook: post-upgrade                           |                                                      | late
            helm   | helm.sh/hook: pre-install                            | helm.sh/hook: pre-upgrade                            | never
            argocd |                                                      | argocd.argoproj.io/hook: PreSync                     | late
            argocd |                                                      | argocd.argoproj.io/hook: Sync                        | first
            argocd | argocd.argoproj.io/sync-wave: "1"                    | argocd.argoproj.io/hook: Sync                        | late
            argocd | argocd.argoproj.io/sync-wave: "1"                    | argocd.argoproj.io/hook: PostSync                    | first
            argocd | helm.sh/hook: pre-install                            | helm.sh/hook: pre-upgrade                            | first
            argocd | helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "1"  | helm.sh/hook: pre-upgrade                            | late
            flux   |                                                      |                                                      | first
            kubectl|                                                      |                                                      | late
            """)
    void aChangedSecretCountsIfTheToolWritesItFirst(String tool, String onSecret, String onJob, String written) {
        JobBuilder job = READER.with(
                "/metadata/annotations",
                "{rejob.dev/run: when-changed, rejob.dev/run-key: migrate, " + (onJob == null ? "" : onJob) + "}");
        String marks = onSecret == null ? "" : onSecret;

        JsonNode forecast = check(
                job.with("/metadata/name", "migrate-1") + secret(marks, "old", "old"),
                job.with("/metadata/name", "migrate-2") + secret(marks, "new", "old"),
                tool);

        assertThat(forecast.path("action").asText()).matches(written.equals("first") ? "create|hook" : "skip");
        assertThat(forecast.path("reason").asText())
                .contains(written.equals("first") ? CHANGED : "with the same inputs");
        assertThat(forecast.path("warnings").toString().contains("changes Secret db, which the Job reads, only after"))
                .isEqualTo(written.equals("late"));
    }

    @Test
    void kubectlGoesByTheOrderOfTheManifests() {
        JobBuilder job = READER.setting("run-key", "migrate");

        JsonNode forecast = check(
                secret("", "old", "old") + job,
                secret("", "new", "old") + job.with("/metadata/name", "next"),
                "kubectl");

        assertThat(forecast.path("reason").asText()).startsWith(CHANGED);
    }

    @Test
    void helmTakesHooksOfEqualWeightByName() {
        JobBuilder job = HOOK.with("/metadata/name", "a-migration");
        String marks = "helm.sh/hook: pre-upgrade";

        JsonNode forecast = check(secret(marks, "old", "old") + job, secret(marks, "new", "old") + job, "helm");

        assertThat(forecast.path("action").asText()).isEqualTo("skip");
        assertThat(forecast.at("/warnings/0").asText()).endsWith("with a lower helm.sh/hook-weight.");
    }

    @Test
    void whatMakesNoDifferenceToTheRunIsNotWarnedOf() {
        String before = secret("", "old", "old");
        JobBuilder ignoring = HOOK.setting("ignore-changes", "secret/db");
        JobBuilder once = HOOK.setting("run", "once");

        for (JsonNode forecast : new JsonNode[] {
            check(before + HOOK, secret("", "old", "new") + HOOK, "helm"),
            check(before + ignoring, secret("", "new", "old") + ignoring, "helm"),
            check(before + once, secret("", "new", "old") + once, "helm")
        }) {
            assertThat(forecast.path("action").asText()).isEqualTo("skip");
            assertThat(forecast.path("warnings")).isEmpty();
        }
    }

    @Test
    void theRuleOfTheControllerDecides() {
        JobBuilder moving = HOOK.image("shop:1.4.0-SNAPSHOT");
        JobBuilder install = HOOK.annotated("helm.sh/hook", "post-install");

        assertThat(check(HOOK, HOOK, "helm").path("action").asText()).isEqualTo("skip");
        assertThat(check(HOOK, HOOK.image("shop:2.0.0"), "helm").path("reason").asText())
                .contains("shop:1.0.0 -> shop:2.0.0");
        assertThat(check(moving, moving, "helm").path("reason").asText()).contains("has a tag that can move");
        assertThat(check(install, install, "helm").path("reason").asText()).contains("installs the release afresh");
        assertThat(check(HOOK, HOOK.setting("rerun", "2"), "helm")
                        .path("reason")
                        .asText())
                .contains("rejob.dev/rerun");
    }

    @Test
    void aSecretThatIsNewInTheManifestsCannotBeCompared() {
        JsonNode forecast = check(HOOK, secret("helm.sh/hook: pre-upgrade", "new", "old") + HOOK, "helm");

        assertThat(forecast.path("action").asText()).isEqualTo("unknown");
        assertThat(forecast.path("reason").asText()).contains("Secret db", "not there to compare");
    }

    @ParameterizedTest(name = "{0} -> {1}: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            port: 5432                         | port: 5433                                            | unknown
            postgres:16                        | postgres:17                                           | unknown
            size: small                        | size: large                                           | unknown
            kind: Service,                     | kind: ServiceAccount,                                 | unknown
            kind: StatefulSet                  | kind: Other                                           | unknown
            kind: PersistentVolumeClaim        | kind: Other                                           | unknown
            kind: LimitRange                   | kind: PersistentVolumeClaim                           | unknown
            10.0.0.1                           | 10.0.0.2                                              | unknown
            replicas: 2                        | replicas: 3                                           | unknown
            replicas: 2                        | replicas: 1                                           | skip
            port: 5432                         | port: 5432, targetPort: 5432, protocol: TCP           | skip
            name: main                         | name: main, imagePullPolicy: IfNotPresent             | skip
            unread: one                        | unread: two                                           | skip
            """)
    void noSkipIsForeseenOverAnotherTarget(String from, String to, String action) {
        JobBuilder early = CLIENT.annotated("helm.sh/hook", "pre-upgrade");
        JobBuilder late = CLIENT.annotated("helm.sh/hook", "post-upgrade");
        assertThat(DATABASE).contains(from);

        JsonNode afterwards = check(DATABASE + late, DATABASE.replace(from, to) + late, "helm");
        JsonNode beforehand = check(DATABASE + early, DATABASE.replace(from, to) + early, "helm");

        assertThat(afterwards.path("action").asText()).isEqualTo(action);
        assertThat(beforehand.path("action").asText()).isEqualTo("skip");
        assertThat(beforehand.path("warnings").toString().contains("only after the Job has been skipped"))
                .isEqualTo(action.equals("unknown"));
    }

    @Test
    void aChangeThatCannotReachTheJobLeavesItSkipped() {
        JobBuilder late = CLIENT.annotated("helm.sh/hook", "post-upgrade");
        JobBuilder apart = late.with(CONTAINER + "/args", "[]").with(CONTAINER + "/env", "[]");
        JobBuilder once = late.setting("run", "once");
        JobBuilder ignoring = late.setting("ignore-changes", "claim/spare");
        String upgraded = DATABASE.replace("postgres:16", "postgres:17");
        String withClaim = DATABASE.replace("LimitRange", "PersistentVolumeClaim");

        assertThat(List.of(
                        check(DATABASE + apart, upgraded + apart, "helm"),
                        check(DATABASE + once, upgraded + once, "helm"),
                        check(DATABASE + ignoring, withClaim + ignoring, "helm")))
                .allSatisfy(
                        forecast -> assertThat(forecast.path("action").asText()).isEqualTo("skip"));
    }

    @Test
    void theWarningNamesTheLateChangeAndTheWayOut() {
        JobBuilder job = CLIENT.setting("run-key", "migrate");

        JsonNode forecast =
                check(job + DATABASE, job.with("/metadata/name", "next") + DATABASE.replace("5432", "5433"), "kubectl");

        assertThat(forecast.at("/warnings/0").asText())
                .startsWith("The deploy changes Service db only after the Job has been skipped.")
                .endsWith("Put the Job last in the manifests.");
    }

    private static String secret(String annotations, String url, String spare) {
        return "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {%s}}, stringData: {url: %s, spare: %s}}\n---\n"
                .formatted(annotations, url, spare);
    }

    private JsonNode check(Object before, Object after, String tool) {
        String old = Io.write(folder.resolve("old.yaml"), before.toString()).toString();
        return Cli.piped(after.toString(), "check", old, "-", "--tool=" + tool, "-o", "json")
                .orThrow()
                .json()
                .at("/jobs/0");
    }
}

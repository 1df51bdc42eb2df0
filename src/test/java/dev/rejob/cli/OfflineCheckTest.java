package dev.rejob.cli;

import static dev.rejob.cli.Sample.CONTAINER;
import static dev.rejob.cli.Sample.JOB;
import static dev.rejob.cli.Sample.POD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineCheckTest {
    @TempDir
    Path folder;

    @Test
    void aRejectionHasTheRuleTheDiffAndTheWayOut() {
        Result result = check(JOB, JOB.image("shop:2").with(CONTAINER + "/env/0/value", "other-secret"), "-n", "shop");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.output()).isEqualTo("""
                Job shop/migrate would be rejected. Policy: reject (default).
                  ~ container migrate: image shop:1 -> shop:2
                  ~ container migrate: env DB_URI (value hidden)
                  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
                  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
                  Or in the Job's manifest:   rejob.dev/on-change: recreate
                  Then deploy again.

                The deploy would fail. 1 Job: 1 rejected.
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            argo-cd | did you mean "argocd"?
            ARGO_CD | did you mean "argocd"?
            pulumi  | use one of kubectl, kubectl-server-side, helm, helm-server-side, argocd, flux.
            """)
    void anUnknownToolIsAnsweredWithTheWordsOfTheManual(String typed, String advice) {
        Result result = check(JOB, JOB, "--tool", typed);

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.output()).contains("'--tool': \"" + typed + "\" is not valid; " + advice + "\n");
    }

    static Stream<Arguments> changes() {
        JobBuilder suspended = JOB.with("/spec/suspend", "true");
        JobBuilder indexed = JOB.with("/spec/completionMode", "Indexed")
                .with("/spec/completions", "2")
                .with("/spec/parallelism", "2");
        JobBuilder hook = JOB.annotated("helm.sh/hook", "pre-upgrade");
        return Stream.of(
                Arguments.of("unchanged", JOB, JOB),
                Arguments.of(
                        "unchanged",
                        JOB,
                        JOB.with(POD + "/dnsPolicy", "ClusterFirst")
                                .with(POD + "/hostPID", "false")
                                .with(POD + "/volumes", "[]")),
                Arguments.of(
                        "unchanged",
                        JOB.with(CONTAINER + "/resources", "{limits: {cpu: 1, memory: 1Gi}}"),
                        JOB.with(CONTAINER + "/resources", "{limits: {cpu: 1000m, memory: 1073741824}}")),
                Arguments.of("update", JOB, JOB.with("/spec/backoffLimit", "3")),
                Arguments.of("update", suspended, JOB.with(POD + "/nodeSelector", "{pool: batch}")),
                Arguments.of("reject", suspended, suspended.image("shop:2")),
                Arguments.of(
                        "update",
                        indexed,
                        indexed.with("/spec/completions", "3").with("/spec/parallelism", "3")),
                Arguments.of("reject", indexed, indexed.with("/spec/completions", "3")),
                Arguments.of("reject", JOB.with(CONTAINER + "/args", "[up]"), JOB),
                Arguments.of("recreate", JOB, JOB.onChange("recreate").image("shop:2")),
                Arguments.of("keep", JOB.onChange("keep"), JOB.image("shop:2")),
                Arguments.of(
                        "refuse", JOB.onChange("keep"), JOB.onChange("recreate").image("shop:2")),
                Arguments.of("refuse", JOB, JOB.onChange("recraete").image("shop:2")),
                Arguments.of("hook", hook, hook.image("shop:2")),
                Arguments.of("create", JOB, JOB.with("/metadata", "{generateName: migrate-}")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("changes")
    void saysWhatTheDeployWouldDo(String action, JobBuilder before, JobBuilder after) {
        Result result = check(before, after, "-o", "json");

        assertThat(result.json().at("/jobs/0/action").asText()).isEqualTo(action);
        assertThat(result.exit()).isEqualTo(action.matches("reject|refuse") ? 1 : 0);
        assertThat(result.output()).doesNotContain(Sample.PASSWORD);
    }

    @Test
    void rulesSeeReleaseUserAndNamespaceLabels() {
        String policy = file("policy.yaml", """
                rules:
                  - {name: ci, match: {helmReleases: [shop], groups: [ci]}, onChange: recreate}
                  - {name: try, onChange: protect, audit: true}
                """);
        String after =
                "{kind: Namespace, apiVersion: v1, metadata: {name: default, labels: {rejob.dev/on-change: keep}}}\n---\n"
                        + JOB.image("shop:2");

        assertThat(check(JOB, after, "--policy", policy, "--release", "shop", "--as-group", "ci")
                        .output())
                .startsWith("Job default/migrate would be replaced, and run again. Policy: recreate (rule \"ci\").");
        assertThat(check(JOB, after, "--policy", policy).output())
                .contains(
                        "Policy: keep (namespace label).",
                        "Audit: under protect (rule \"try\") it would be refused.",
                        "give --release",
                        "--as and --as-group");
    }

    @Test
    void rulesMatchAJobWithoutANameByItsPrefix() {
        String policy = file("policy.yaml", "rules: [{name: hooks, match: {names: ['migrate-*']}, run: once}]");
        JobBuilder job = JOB.with("/metadata", "{generateName: migrate-}");

        assertThat(check(job, job, "--policy", policy).stdout())
                .contains("would be created, and skipped", "once (rule \"hooks\")");
    }

    @Test
    void warnsOfAnInstallHookThatAnUpgradeJobReads() {
        String script =
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: script, annotations: {helm.sh/hook: '%s'}}}\n---\n";
        JobBuilder job = JOB.annotated("helm.sh/hook", "post-install,post-upgrade")
                .with(POD + "/volumes", "[{name: s, configMap: {name: script}}]");

        Result stale = check(job, script.formatted("pre-install") + job);

        assertThat(stale.exit()).isZero();
        assertThat(stale.stdout())
                .contains(
                        "Warning: ConfigMap script is a Helm hook for installs only (pre-install), but Job migrate, which"
                                + " reads it, also runs on upgrades and would get the old content. Add pre-upgrade to the ConfigMap's hook.");
        assertThat(check(job, script.formatted("pre-install, pre-upgrade") + job)
                        .stdout())
                .doesNotContain("Warning");
        assertThat(check(job, script.formatted("pre-install") + job.annotated("helm.sh/hook", "post-install"))
                        .stdout())
                .doesNotContain("Warning");
    }

    @Test
    void hookAnnotationsMeanNothingToKubectl() {
        JobBuilder hook = JOB.annotated("helm.sh/hook", "pre-upgrade");
        JobBuilder changed = hook.image("shop:2");

        assertThat(check(hook, changed).orThrow().stdout())
                .contains("a guess that Helm deploys. If kubectl applies the manifest, the Job would be rejected.");
        assertThat(check(hook, changed, "--strict").exit()).isEqualTo(1);
        assertThat(check(hook, changed, "--tool=kubectl").stdout()).endsWith("would fail. 1 Job: 1 rejected.\n");
        assertThat(check(hook, changed, "--tool=helm", "--strict").orThrow().output())
                .doesNotContain("--tool");
    }

    static Stream<Arguments> tools() {
        JobBuilder hook = JOB.annotated("helm.sh/hook", "pre-upgrade");
        JobBuilder left = hook.annotated("helm.sh/hook-delete-policy", "hook-failed");
        JobBuilder gone = hook.annotated("helm.sh/hook-delete-policy", "hook-succeeded");
        JobBuilder forced = JOB.annotated("argocd.argoproj.io/sync-options", "Replace=true, Force=true");
        JobBuilder flux = JOB.annotated("kustomize.toolkit.fluxcd.io/force", "enabled");
        JobBuilder inArgosWords = hook.annotated("helm.sh/hook-delete-policy", "BeforeHookCreation");
        JobBuilder labelled = flux.with(
                        "/metadata/labels",
                        flux.json().at("/metadata/annotations").toString())
                .annotated("kustomize.toolkit.fluxcd.io/force", "disabled");
        return Stream.of(
                Arguments.of("refuse", "--tool=helm", left, left),
                Arguments.of("unchanged", "--tool=helm-server-side", left, left),
                Arguments.of("refuse", "--tool=helm", inArgosWords, inArgosWords),
                Arguments.of("refuse", "--tool=helm", left, left.annotated("helm.sh/hook", "Pre-Upgrade")),
                Arguments.of("recreate", "--tool=flux", labelled, labelled.image("shop:2")),
                Arguments.of("hook", "--tool=helm", gone, gone),
                Arguments.of("refuse", "--tool=helm", hook, JOB),
                Arguments.of("unchanged", "--take-ownership", hook, JOB),
                Arguments.of("create", "--tool=helm", gone, JOB),
                Arguments.of("refuse", "--tool=helm", hook.setting("guard-delete", "true"), hook),
                Arguments.of("refuse", "--wait-for-jobs", JOB, JOB.with("/spec/ttlSecondsAfterFinished", "0")),
                Arguments.of("recreate", "--tool=argocd", forced, forced),
                Arguments.of("skip", "--tool=argocd", forced.setting("run", "once"), forced.setting("run", "once")),
                Arguments.of("recreate", "--tool=flux", flux, flux.image("shop:2")),
                Arguments.of(
                        "refuse",
                        "--tool=flux",
                        flux.onChange("protect"),
                        flux.onChange("protect").image("shop:2")),
                Arguments.of("recreate", "--force", JOB, JOB.image("shop:2")));
    }

    @ParameterizedTest(name = "{index}: {1}: {0}")
    @MethodSource("tools")
    void followsTheTool(String action, String option, JobBuilder before, JobBuilder after) {
        assertThat(check(before, after, option, "-o", "json")
                        .json()
                        .at("/jobs/0/action")
                        .asText())
                .isEqualTo(action);
    }

    @Test
    void warnsOfWhatDefeatsARunOncePolicy() {
        JobBuilder expiring = JOB.with("/spec/ttlSecondsAfterFinished", "60");
        JobBuilder kept = JOB.onChange("keep");

        assertThat(check(expiring, expiring).stdout()).doesNotContain("Warning");
        assertThat(check(expiring, expiring.onChange("keep")).stdout())
                .contains("Warning: ttlSecondsAfterFinished deletes this Job");
        assertThat(check(kept, kept.annotated("helm.sh/hook", "pre-upgrade")).stdout())
                .contains("keep does not stop it from running again");
        assertThat(check(kept, kept.with("/metadata/name", "migrate-2")).stdout())
                .contains("it runs again under the new name", "2 Jobs: 1 created, 1 removed.");
        assertThat(check(JOB, JOB.with("/metadata/labels", "{rejob.dev/on-change: keep}"))
                        .stdout())
                .contains("rejob.dev/on-change has no effect where it is");
    }

    @Test
    void aWatchedConfigMapThatChangesRunsTheJobAgain() {
        String script = "{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {run: %s}}\n---\n";
        JobBuilder job = JOB.setting("watch-config", "true")
                .onChange("recreate")
                .with(CONTAINER + "/envFrom", "[{configMapRef: {name: script}}]");

        assertThat(check(script.formatted("a") + job, script.formatted("b") + job)
                        .stdout())
                .contains("would be replaced", "It watches ConfigMap script");
        assertThat(check(script.formatted("a") + job, script.formatted("b") + job.onChange("keep"))
                        .stdout())
                .contains("is unchanged", "which the deploy changes. Its policy is keep (annotation).");
        assertThat(check(script.formatted("a") + job, script.formatted("a") + job)
                        .stdout())
                .contains("is unchanged");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /spec/template/spec/containers/0/envfrom | --tool=kubectl | refuse | did you mean "envFrom"?), which kubectl apply refuses.
            /spec/template/spec/containers/0/envfrom | --strict=false | refuse | If Helm 3 deploys, which drops such a field, give --tool helm.
            /spec/paralelism                         | --tool=flux    | refuse | unknown field "spec.paralelism" (line
            /spec/template/restartPolicy             | --tool=argocd  | refuse | unknown field "spec.template.restartPolicy"
            /spec/template/spec/containers/0/envfrom | --tool=helm    | create | Warning: The manifest has an unknown field "spec.template.spec.containers[0].envfrom"
            /spec/template/spec/schedulingGroup      | --tool=kubectl | create | unless a newer Kubernetes has added it.
            """)
    void aFieldThatNoJobHasIsRefusedAndOneOfANewerKubernetesIsWarnedOf(
            String field, String option, String action, String words) {
        JobBuilder other = JOB.with("/metadata/name", "other").with(field, "[]");

        Result result = check(JOB, JOB + "\n" + other, option);

        assertThat(result.stdout())
                .contains(action.equals("refuse") ? "other would be refused" : "other would be created", words);
        assertThat(result.exit()).isEqualTo(action.equals("refuse") ? 1 : 0);
    }

    @Test
    void aKeyThatIsGivenTwiceIsPointedOut() {
        String job =
                "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {containers: [{name: a,\n%s image: 'shop:1'}]}}}}\n---\n";
        String labelled = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {app: a, app: b}}}";

        Result result = check(job.formatted(""), job.formatted("image: 'shop:2',\n") + labelled, "--strict");

        assertThat(result.stdout())
                .contains(
                        "is unchanged", "new.yaml, line 3: \"image\" is already set on line 2. Only the last counts.");
        assertThat(result.stderr()).contains("line 5: \"app\" is already set on line 5.");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void aJobThatStaysIsSaidToMissAChangedConfigMapOrAMovedTag() {
        String script = "{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {run: %s}}\n---\n";
        JobBuilder reader = JOB.with(CONTAINER + "/envFrom", "[{configMapRef: {name: script}}]");
        JobBuilder moving = JOB.image("shop:main-latest").onChange("recreate");
        JobBuilder once = reader.image("shop:main-latest").setting("run", "once");

        assertThat(check(script.formatted("a") + reader, script.formatted("b") + reader, "--strict")
                        .orThrow()
                        .stdout())
                .contains(
                        "is unchanged",
                        "It will not run with the new content of ConfigMap script.",
                        "put a checksum",
                        "rejob.dev/on-change: recreate",
                        "rejob rerun");
        assertThat(check(moving, moving, "--strict").orThrow().stdout())
                .contains("It will not run if the tag of shop:main-latest has moved.", "give the image a digest")
                .doesNotContain("That also needs");
        assertThat(check(script.formatted("a") + reader, script.formatted("a") + reader)
                        .stdout())
                .doesNotContain("It will not run");
        assertThat(check(script.formatted("a") + once, script.formatted("b") + once)
                        .stdout())
                .doesNotContain("It will not run");
    }

    @Test
    void findsJobsInListsAndDirectoriesAmongOtherThings() throws IOException {
        Path chart = Files.createDirectories(folder.resolve("chart/templates"));
        Files.writeString(chart.resolveSibling("values.yaml"), "image: shop");
        Files.writeString(chart.resolve("NOTES.txt"), "{{ not yaml");
        Files.writeString(
                chart.resolve("other.yml"),
                "{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: other}}");
        Files.writeString(
                chart.resolve("job.json"), "{\"kind\": \"List\", \"items\": [" + JOB + "]}", StandardCharsets.UTF_16);
        String typedList =
                "Pulled: example.com/shop:1\nDigest: sha256:00\n---\n{apiVersion: batch/v1, kind: JobList, items: ["
                        + JOB.json().deepCopy().without(List.of("kind", "apiVersion")) + "]}";

        assertThat(Cli.piped(typedList, "check", chart.getParent().toString(), "-")
                        .output())
                .endsWith("The deploy would pass. 1 Job: 1 unchanged.\n");
    }

    static Stream<Arguments> broken() {
        return Stream.of(
                Arguments.of("", "standard input: holds no Kubernetes object."),
                Arguments.of(
                        JOB.with("/metadata/name", "'migrate '"),
                        "standard input, line 5: \"name\" must be at most 63 of a-z, 0-9, \"-\" and \".\", and start and end with a letter or digit."),
                Arguments.of(
                        JOB.with(CONTAINER + "/resources/limits/memory", "1GB"),
                        "standard input, line 24: \"memory\" must be a quantity, such as 500m, 2 or 512Mi."),
                Arguments.of("\nimage: shop", "standard input, line 2: not a Kubernetes object: \"kind\" is not set."),
                Arguments.of(
                        "kind: Job\napiVersion: v1",
                        "standard input, line 1: a Job needs \"apiVersion: batch/v1\" and \"kind: Job\"."),
                Arguments.of(JOB.with("/spec", "{}"), "standard input, line 7: the Job lacks \"template\" here."),
                Arguments.of(
                        JOB.with(CONTAINER + "/env/0/value", "123456"),
                        "standard input, line 17: \"value\" must be text. Put it in quotes."));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("broken")
    void brokenInputExitsWithTwo(Object input, String error) {
        assertThat(Cli.piped(input.toString(), "check", file("old.yaml", JOB), "-"))
                .isEqualTo(new Result(2, "", "Error: " + error + "\n"));
    }

    @ParameterizedTest
    @CsvSource({"batch/v1, Job.", "batch/v1, Jbo", "batch/v1., Job", "batch/v1beta1, Job", "v1, job"})
    void aJobWithATypoInItsTypeIsNotSkipped(String apiVersion, String kind) {
        Result result = check(JOB, JOB.with("/apiVersion", apiVersion).with("/kind", kind));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.stderr()).contains("a Job needs \"apiVersion: batch/v1\"");
    }

    @Test
    void anUnknownContextIsNeverReplacedByTheCurrentOne() {
        String kubeconfig =
                file("kubeconfig", "current-context: here\ncontexts: [{name: here, context: {cluster: none}}]");

        assertThat(Cli.run("rerun", "migrate", "--kubeconfig", kubeconfig, "--context", "there"))
                .isEqualTo(new Result(2, "", "Error: " + kubeconfig + ": there is no context \"there\".\n"));
        assertThat(Cli.run("scan", "--kubeconfig", kubeconfig).stderr())
                .endsWith("context \"here\" names no cluster with a server.\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "scan", "history", "restore", "rerun"})
    void everyCommandHasHelpAndRefusesUnknownOptions(String command) {
        assertThat(Cli.run(command, "--help").orThrow().stdout()).contains("Example", "--kubeconfig");
        assertThat(Cli.run(command, "x", "--nonsense").exit()).isEqualTo(2);
    }

    private Result check(Object before, Object after, String... options) {
        Stream<String> files = Stream.of("check", file("old.yaml", before), file("new.yaml", after));
        return Cli.run(Stream.concat(files, Stream.of(options)).toArray(String[]::new));
    }

    private String file(String name, Object content) {
        return Io.write(folder.resolve(name), content.toString()).toString();
    }
}

package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.Cli;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What someone on call learns of a run that went wrong, under the chart's default values. */
class FailedRunIT {
    private static final String CAUSE = "column \"email\" already exists";
    private static final JobBuilder MIGRATION = RunSite.job("when-changed").image("shop:1.0.0");

    private final Sandbox sandbox = Sandbox.shared();
    private final Namespace namespace = sandbox.namespace("failed", Map.of(Keys.RUN, "when-changed"));

    @Test
    void aDeletedHookUnderABlanketIsExplainedAndItsPasswordsAreShownNowhere() {
        List<String> passwords = List.of(JobBuilder.PASSWORD, "from-a-key", "in-a-url", "from-a-map", "from-a-file");
        namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: from-a-key, b: 'mysql://u:in-a-url@h/d', c: from-a-file}}");
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {A: from-a-map}}");
        namespace.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: sql}, data: {a: '" + CAUSE + "'}}");
        JobBuilder hook = JobBuilder.job()
                .annotated("helm.sh/hook", "pre-install")
                .annotated("helm.sh/hook-delete-policy", "hook-failed")
                .container("{envFrom: [{configMapRef: {name: env}}]}")
                .edit(job -> Stream.of("a", "b")
                        .forEach(key -> job.withArray("/spec/template/spec/containers/0/env")
                                .add(Trees.yaml("{name: %s, valueFrom: {secretKeyRef: {name: db, key: %1$s}}}"
                                        .formatted(key)))))
                .pod(
                        "{volumes: [{name: s, secret: {secretName: db, items: [{key: c, path: c}]}}, {name: q, configMap: {name: sql}}]}");
        Path chart = Project.scratch("chart");
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(chart.resolve("templates/hook.yaml"), "# A hook\n" + hook.text());

        CompletableFuture<Result> install = namespace.helm3().async("install", "shop", chart.toString());
        namespace.kubelet().fail("migrate", 3, "tried " + String.join(" and ", passwords) + "\n" + CAUSE);
        assertThat(install.join().succeeded()).isFalse();
        Wait.until(
                "the Job and its pod to go",
                () -> namespace.kubelet().pods("migrate").isEmpty()
                        && !namespace.api().answers(namespace.jobPath("migrate")));

        String event = failures().get(0).path("message").asText();
        assertThat(event)
                .isEqualTo(
                        "The run is Failed (BackoffLimitExceeded); container main: exit code 3 (Error). To see more:  rejob why -n "
                                + namespace.name() + " migrate");
        assertThat(failures())
                .singleElement()
                .matches(found -> found.path("type").asText().equals("Warning"));
        String why = Cli.in(with("view"), "why", "migrate").orThrow().output();
        assertThat(why).containsSubsequence("exit code 3", "| tried *** and *** and *** and *** and ***", "| " + CAUSE);
        Wait.until("the gauge", () -> failedKeys() == 1);

        Namespace pod = with("rejob-view");
        Path message = Io.write(Project.scratch("pod").resolve("termination-log"), "");
        Result wait = Cli.in(pod, "wait", "migrate", "--timeout=0s", "--termination-log=" + message);
        assertThat(wait.exit()).isEqualTo(1);
        assertThat(Io.read(message))
                .contains("container main: exit code 3", "rejob why")
                .isEqualTo(wait.stderr().strip());
        Path absent = message.resolveSibling("absent");
        assertThat(Cli.in(pod, "wait", "migrate", "--fail-fast", "--termination-log=" + absent)
                        .exit())
                .isEqualTo(1);
        assertThat(absent).doesNotExist();
        assertThat(Cli.in(namespace.as("stranger"), "wait", "migrate").stderr()).contains("rejob-view");

        String others = String.join(
                "\n",
                stored("jobruns"),
                namespace.api().get(namespace.path("events")).text(),
                sandbox.logs(),
                sandbox.controller().metrics().text(),
                wait.output(),
                Cli.in(pod, "why", "migrate").orThrow().output(),
                Cli.in(namespace, "history", "-o", "json").orThrow().output());
        assertThat(others).doesNotContain("email").doesNotContain(passwords);
        assertThat(why + stored("joblogs")).doesNotContain(passwords);

        Neighbours.rejob(namespace, "remember", "migrate").orThrow();
        Wait.until("the gauge to clear", () -> failedKeys() == 0);
    }

    @Test
    void aDeployThatLeavesAFailedJobIsWarnedAndItsAdviceWorks() {
        namespace.apply("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: from-a-key}}");
        JobBuilder job = MIGRATION.container("{envFrom: [{secretRef: {name: db}}]}");
        Command deploy = namespace.kubectl().stdin(job.text()).with("apply", "--server-side", "-f", "-");
        deploy.ok();
        namespace.kubelet().fail("migrate", 3, "denied from-a-key");

        assertThat(deploy.ok().stderr())
                .contains("The Job has failed", "To retry:  rejob rerun -n " + namespace.name() + " migrate\n");

        CompletableFuture<Result> retry =
                CompletableFuture.supplyAsync(() -> Cli.in(namespace, "rerun", "migrate", "--wait"));
        namespace.kubelet().awaitPod("migrate");
        namespace.kubelet().fail("migrate", 4, "refused from-a-key");
        assertThat(retry.join().stderr()).contains("| refused ***");
        assertThat(namespace
                        .kubectl()
                        .stdin(job.image("shop:1.0.1").text())
                        .ok("apply", "--server-side", "-f", "-")
                        .stderr())
                .doesNotContain("has failed");
        namespace.kubelet().succeed("migrate");

        assertThat(awaitWhy("migrate", "Succeeded"))
                .containsSubsequence("shop:1.0.1", "Succeeded", "exit code 4", "| refused ***");
        assertThat(Cli.in(namespace, "history").orThrow().output())
                .contains("| denied ***")
                .doesNotContain("from-a-key");
        assertThat(namespace.kubectl().ok("label", "job", "migrate", "a=b").stderr())
                .isEmpty();
        Wait.until("the gauge to clear", () -> failedKeys() == 0);
    }

    @Test
    void aRunThatNeverStartedSaysWhyAlsoOnceItsJobIsGone() {
        Function<String, JobBuilder> job = name -> Neighbours.named(MIGRATION, name);
        Stream.of("image", "secret", "volume")
                .forEach(name -> namespace.apply(job.apply(name).text()));
        waiting("image", "ImagePullBackOff", "Back-off pulling image shop:1.0.0");
        waiting("secret", "CreateContainerConfigError", "secret \"db\" not found");
        JsonNode pod = waiting("volume", "ContainerCreating", "");
        namespace
                .api()
                .post(
                        namespace.path("events"),
                        Trees.yaml(
                                "{metadata: {name: mount}, type: Warning, reason: FailedMount, message: 'secret \"tls\" not found', involvedObject: {kind: Pod, namespace: %s, name: %s}}"
                                        .formatted(
                                                namespace.name(),
                                                pod.at("/metadata/name").asText())))
                .orThrow();
        namespace.apply(job.apply("account").pod("{serviceAccountName: nobody}").text());
        namespace.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: 3}}}");
        Wait.until(
                "the quota to hold",
                () -> namespace
                        .api()
                        .post(namespace.path("pods") + "?dryRun=All", Trees.yaml(Neighbours.pod("p", "p")))
                        .message()
                        .contains("exceeded quota"));
        namespace.apply(job.apply("quota").text());
        Map<String, String> causes = Map.of(
                "image",
                "Back-off pulling image",
                "secret",
                "secret \"db\" not found",
                "volume",
                "secret \"tls\" not found",
                "account",
                "serviceaccount \"nobody\" not found",
                "quota",
                "exceeded quota: pods");

        causes.forEach((name, cause) -> assertThat(awaitWhy(name, cause)).contains("Running; its pod could not start"));
        assertThat(Cli.in(namespace, "wait", "image", "--timeout=0s").stderr()).contains("ImagePullBackOff");

        namespace.kubectl().ok("patch", "job", "quota", "-p", "{\"spec\":{\"activeDeadlineSeconds\":1}}");
        assertThat(awaitWhy("quota", "DeadlineExceeded")).contains("could not start (FailedCreate)");
        assertThat(failures().get(0).path("message").asText()).contains("DeadlineExceeded", "FailedCreate");
        namespace.kubectl().ok("delete", "jobs,events", "--all", "--wait=false");
        causes.forEach((name, cause) ->
                assertThat(Cli.in(namespace, "why", name).stdout()).contains(cause));
    }

    @Test
    void whyTellsWhereRejobStoodAside() {
        JobBuilder report = Neighbours.named(JobBuilder.job(), "report").setting("rerun", "1");
        namespace.apply(report.text());
        namespace.kubelet().succeed("report");
        assertThat(awaitWhy("report", "Succeeded"))
                .contains("its name does not say that it only migrates")
                .doesNotContain("audit", "outage");

        assertThat(namespace
                        .kubectl()
                        .stdin(report.image("shop:2").text())
                        .run("apply", "-f", "-")
                        .succeeded())
                .isFalse();
        assertThat(awaitWhy("report", "was refused")).contains("its name is not that of a set-up Job");
    }

    @Test
    void oldPodsRestartWhileNewSqlFailsButNotOnceTheVolumeIsReplaced() {
        Stream.of(Neighbours.CLAIM, Neighbours.service("db"), Neighbours.pod("db-0", "db", "data"))
                .forEach(namespace::apply);
        namespace.apply(MIGRATION.setting("rerun", "sql-1").text());
        namespace.kubelet().succeed("migrate");
        Cli.in(namespace, "wait", "migrate", "--token=sql-1").orThrow();
        Wait.until("the evidence", () -> stored("jobruns").contains("\"basis\":\"Success\""));

        namespace.apply(MIGRATION.setting("rerun", "sql-2").text());
        assertThat(passes("--image=shop:1.0.0"))
                .as("as soon as the deploy has returned")
                .isFalse();
        namespace.kubelet().fail("migrate", 3, "");
        assertThat(Cli.in(namespace, "wait", "migrate", "--token=sql-2", "--fail-fast")
                        .stderr())
                .contains("is Failed");
        assertThat(Stream.of("--token=sql-1", "--token=sql-2", "--image=shop:1.0.0")
                        .map(this::passes))
                .containsExactly(true, false, false);

        Neighbours.deleteClaim(namespace);
        namespace.apply(Neighbours.CLAIM);
        namespace.apply(MIGRATION.setting("rerun", "sql-3").text());
        assertThat(passes("--token=sql-1"))
                .as("as soon as the deploy has returned")
                .isFalse();
        namespace.kubelet().fail("migrate", 3, "");
        assertThat(Cli.in(namespace, "wait", "migrate", "--token=sql-1", "--fail-fast")
                        .stderr())
                .contains("Its volume claim data is gone or has been replaced");
    }

    private boolean passes(String option) {
        return Cli.in(namespace, "wait", "migrate", option, "--timeout=0s").succeeded();
    }

    private JsonNode waiting(String job, String reason, String message) {
        JsonNode pod = namespace.kubelet().stick(job, reason);
        var patch = List.of(
                Map.of("op", "add", "path", "/status/containerStatuses/0/state/waiting/message", "value", message));
        return namespace
                .api()
                .patch(
                        namespace.path("pods/" + pod.at("/metadata/name").asText() + "/status"),
                        Api.JSON_PATCH,
                        Trees.of(patch))
                .orThrow();
    }

    private String awaitWhy(String job, String text) {
        return Wait.forValue(
                "rejob why to say " + text,
                () -> Optional.of(Cli.in(namespace, "why", job).stdout()).filter(told -> told.contains(text)));
    }

    private List<JsonNode> failures() {
        return Wait.forValue(
                "the Event",
                () -> Optional.of(namespace.api().list(namespace.path("events") + "?fieldSelector=reason%3DRunFailed"))
                        .filter(events -> !events.isEmpty()));
    }

    private double failedKeys() {
        return sandbox.metric("rejob_run_failed", "run_namespace=" + namespace.name(), "key=migrate");
    }

    private String stored(String resource) {
        return namespace
                .api()
                .get("/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/" + resource)
                .orThrow()
                .toString();
    }

    private Namespace with(String role) {
        try (RunSite site = new RunSite(namespace)) {
            return new Namespace(site.as(role), namespace.name());
        }
    }
}

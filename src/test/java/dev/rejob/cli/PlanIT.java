package dev.rejob.cli;

import static dev.rejob.cli.Sample.CONTAINER;
import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.decision.DeployPlan;
import dev.rejob.core.job.Markers;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Launchers;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.scenario.AdmissionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The check gives the verdict and the reason of the deploy, although it asks before the deploy has done anything. */
class PlanIT {
    private static final JobBuilder MIGRATION = JOB.image("shop:1.0.0").setting("run", "when-changed");
    private static final JobBuilder READER =
            MIGRATION.with(CONTAINER + "/env", "[{name: URL, valueFrom: {secretKeyRef: {name: db, key: url}}}]");
    private static final String CHANGED = "The content of secret/db has changed since its last run began.";
    private static final JobBuilder CLIENT = MIGRATION.with(CONTAINER + "/args", "[--host=db]");
    private static final String WORKLOAD = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %s}
            spec: {replicas: 0, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %s}}, spec: {containers: [
              {name: main, image: "%s", args: [--fast], ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}},
               envFrom: [{configMapRef: {name: routes}}]}]}}}
            ---
            """;
    private static final String DATABASE = """
            {apiVersion: v1, kind: Service, metadata: {name: cache}, spec: {clusterIP: None}}
            ---
            {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 5432, nodePort: null}]}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: routes}, data: {upstream: one}}
            ---
            """ + WORKLOAD.formatted("pooler", "db", "db", "pooler:1")
            + WORKLOAD.formatted("web", "web", "web", "web:1");
    private static final String STORE = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: store}
            spec:
              selector: {matchLabels: {app: store}}
              template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: "store:1"}]}}
              volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
            ---
            """;

    private final Namespace namespace = Sandbox.shared().namespace();

    @TempDir
    Path chart;

    @Test
    void aSecretCountsOnlyIfHelmWritesItBeforeTheHook() {
        String hook =
                READER.annotated("helm.sh/hook", "pre-install,pre-upgrade").toString();
        String first = "helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-weight: '-1'";
        String late = "helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-weight: '1'";
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            helm(secret(first, "one") + hook);

            assertThat(plan(secret(first, "one") + hook).path("action").asText())
                    .isEqualTo("skip");
            assertThat(check(secret(first, "one") + hook, "--tool=helm")
                            .path("action")
                            .asText())
                    .isEqualTo("skip");
            assertThat(plan(secret(first, "two") + hook).path("reason").asText())
                    .startsWith(CHANGED);
            assertThat(helm(secret(first, "two") + hook).output()).contains(CHANGED);

            JsonNode forecast = plan(secret(late, "three") + hook);
            assertThat(forecast.path("action").asText()).isEqualTo("skip");
            assertThat(forecast.at("/warnings/0").asText())
                    .contains("Secret db", "only after the Job has been skipped");
            helm(secret(late, "three") + hook);
            assertThat(kubelet.ran()).hasSize(2);
        }
    }

    @Test
    void aPostUpgradeHookIsForeseenOverWhatTheUpgradeLeaves() {
        String hook =
                CLIENT.annotated("helm.sh/hook", "post-install,post-upgrade").toString();
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            helm(DATABASE + hook);

            String unrelated = DATABASE.replace("web:1", "web:2")
                    .replace(
                            "replicas: 0, selector: {matchLabels: {app: web}}",
                            "replicas: 1, selector: {matchLabels: {app: web}}");
            assertThat(action(plan(unrelated + hook))).isEqualTo("skip");
            assertThat(action(check(unrelated + hook, "--tool=helm", "--release=shop")))
                    .isEqualTo("skip");
            String withoutCache = DATABASE.replaceFirst("(?m)^.*name: cache.*\n---\n", "");
            assertThat(action(check(withoutCache + hook, "--tool=helm", "--release=shop")))
                    .isEqualTo("unknown");
            JsonNode stateful = plan(DATABASE + STORE + hook);
            assertThat(action(stateful)).isEqualTo("unknown");
            assertThat(stateful.path("reason").asText()).contains("adds a volume claim of StatefulSet store");
            helm(unrelated + hook);
            assertThat(kubelet.ran()).hasSize(1);

            String chart = withoutCache;
            assertRunsAfterADoubt(chart + hook, "removes Service cache");
            chart = chart.replace("pooler:1", "pooler:2");
            assertRunsAsForeseen(chart + hook, "The pod template behind the Service db has changed");
            chart = chart.replace("upstream: one", "upstream: two");
            assertRunsAsForeseen(chart + hook, "A ConfigMap or Secret that the pods behind the Service db read");
            chart = chart.replace("port: 5432", "port: 5433");
            assertRunsAsForeseen(chart + hook, "The Service db, which it addresses, has changed");
            chart += WORKLOAD.formatted("second", "db", "db", "pooler:2");
            assertRunsAfterADoubt(chart + hook, "puts pods behind a Service with Deployment second");
            assertThat(kubelet.ran()).hasSize(6);
        }
    }

    @Test
    void kubectlChangesTheTargetBeforeOrAfterTheJob() {
        apply(DATABASE + CLIENT).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.kubectl().ok("rollout", "restart", "deployment/web");
        namespace.kubectl().ok("delete", "job", "migrate");
        namespace.grant("deployer", "jobs", "get,create");
        String upgraded = DATABASE.replace("pooler:1", "pooler:2");

        JsonNode unchanged = check(DATABASE + CLIENT);
        assertThat(action(unchanged)).isEqualTo("skip");
        assertThat(unchanged.path("warnings")).isEmpty();
        assertThat(action(check(upgraded + CLIENT))).isEqualTo("create");
        assertThat(action(check(DATABASE.replace(", args: [--fast]", "") + CLIENT)))
                .isEqualTo("create");
        assertThat(action(check(upgraded + CLIENT, "--as=deployer"))).isEqualTo("unknown");

        String jobFirst = CLIENT + "\n---\n" + upgraded.replace("web:1", "web:2");
        JsonNode late = check(jobFirst);
        assertThat(action(late)).isEqualTo("skip");
        assertThat(late.at("/warnings/0").asText())
                .startsWith("The deploy changes Deployment pooler only after the Job has been skipped.");
        assertThat(apply(jobFirst).output()).contains("was skipped");
    }

    @Test
    void aServiceOfAnotherNamespaceCountsToo() {
        Namespace other = Sandbox.shared().namespace();
        String database = DATABASE.replace("metadata: {name:", "metadata: {namespace: " + other.name() + ", name:");
        JobBuilder job =
                CLIENT.with(CONTAINER + "/env", "[]").with(CONTAINER + "/args", "[--host=db." + other.name() + "]");
        other.kubectl().stdin(database).ok("apply", "-f", "-");
        apply(job).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.kubectl().ok("delete", "job", "migrate");

        assertThat(action(check(database + job))).isEqualTo("skip");
        assertThat(action(check(database.replace("5432", "5433") + job))).isEqualTo("create");
        assertThat(action(check(database.replace("pooler:1", "pooler:2") + job)))
                .isEqualTo("unknown");
    }

    private void assertRunsAsForeseen(String template, String reason) {
        JsonNode forecast = plan(template);
        assertThat(action(forecast)).as(reason).isEqualTo("hook");
        assertThat(forecast.path("reason").asText()).startsWith(reason);
        assertThat(helm(template).output()).contains(reason);
    }

    private void assertRunsAfterADoubt(String template, String step) {
        JsonNode forecast = plan(template);
        assertThat(action(forecast)).as(step).isEqualTo("unknown");
        assertThat(forecast.path("reason").asText()).contains(step);
        assertThat(helm(template).output()).contains("runs:");
    }

    private static String action(JsonNode forecast) {
        return forecast.path("action").asText();
    }

    @Test
    void anUpdateIsRefusedWhileAnotherJobRunsUnderItsKeyEvenBeforeThatRunIsRecorded() {
        JobBuilder job = MIGRATION.setting("run-key", "m").setting("when-running", "reject");
        JobBuilder changed = job.with("/metadata/name", "m-1").image("shop:3.0.0");
        apply(job.with("/metadata/name", "m-1")).orThrow();
        namespace.kubelet().succeed("m-1");
        String jobRun = "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns/m";
        AtomicReference<JsonNode> atAdmission = new AtomicReference<>();
        try (Mutator reader = Mutator.afterRejob(
                namespace,
                "CREATE",
                (created, request) ->
                        atAdmission.set(namespace.api().get(jobRun).orThrow()))) {
            apply(job.with("/metadata/name", "m-2").image("shop:2.0.0")).orThrow();
        }
        namespace.kubelet().run("m-2");
        String cause = "An earlier run, of Job \"m-2\", is still running";

        assertThat(check(changed).path("action").asText()).isEqualTo("refuse");
        assertThat(check(changed).path("reason").asText()).startsWith(cause);
        assertThat(apply(changed).output()).contains(cause);

        JsonNode waiting = check(changed.setting("when-running", "wait"));
        assertThat(waiting.path("reason").asText()).contains(cause, "would wait");
        assertThat(waiting.at("/warnings/0").asText()).contains("--wait");

        // The JobRun as it stood before the run was recorded, under a key that the controller does not bring up to
        // date.
        ObjectNode unrecorded = atAdmission.get().deepCopy();
        unrecorded.putObject("metadata").put("name", "n");
        unrecorded.withObject("/spec").put("key", "n");
        namespace.apply(unrecorded.toString());
        assertThat(check(changed.setting("run-key", "n")).path("reason").asText())
                .startsWith(cause);
    }

    @Test
    void aPlanCountsInADryRunOnlyAndIsNotStored() {
        namespace.apply(secret("", "one").replace("---", ""));
        apply(READER).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.kubectl().ok("delete", "job", "migrate");
        namespace.apply(secret("", "two").replace("---", ""));
        JobBuilder lying = READER.annotated(
                Markers.PLAN,
                DeployPlan.NOTHING.withUnchanged(List.of("secret/db")).encode());

        Response dryRun = namespace.api().post(namespace.jobsPath() + "?dryRun=All", lying.json());
        Response real = namespace.api().post(namespace.jobsPath(), lying.json());

        assertThat(dryRun.orThrow().at("/spec/completions").asInt()).isZero();
        assertThat(real.orThrow().at("/spec/completions").asInt()).isOne();
        assertThat(real.warnings()).singleElement().asString().endsWith(CHANGED);
        assertThat(dryRun.json().at("/metadata/annotations").has(Markers.PLAN)).isFalse();
        assertThat(real.json().at("/metadata/annotations").has(Markers.PLAN)).isFalse();
    }

    @Test
    void aPolicyThatListsTheAllowedAnnotationsDoesNotFailTheCheck() {
        AdmissionPolicy.onCreate(
                namespace,
                "object.metadata.?annotations.orValue({}).all(key, key in ['rejob.dev/run', 'rejob.dev/stamp'])",
                namespace,
                JOB.annotated("other", "x"));

        assertThat(check(JOB).path("action").asText()).isEqualTo("create");
        assertThat(check(MIGRATION).path("action").asText()).isEqualTo("create");
        assertThat(check(JOB.annotated("other", "x")).path("reason").asText()).contains(AdmissionPolicy.MESSAGE);
    }

    @Test
    void aUserWhoMayOnlyReadGetsWhatTheRuleSaysWithoutTheKey() {
        JobBuilder once = MIGRATION.setting("run", "once");
        apply(MIGRATION).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.kubectl().ok("delete", "job", "migrate");
        namespace.grant("reader", "jobs,jobruns", "get");

        assertThat(check(MIGRATION, "--as=reader").path("action").asText()).isEqualTo("unknown");
        assertThat(check(MIGRATION.image("shop:2.0.0"), "--as=reader").path("reason"))
                .isEqualTo(check(MIGRATION.image("shop:2.0.0")).path("reason"));
        assertThat(check(once, "--as=reader").path("action").asText()).isEqualTo("skip");
    }

    @Test
    void aCreateOfAnExportOrWithoutANameFails() {
        apply(JOB).orThrow();
        String export =
                namespace.kubectl().ok("get", "job", "migrate", "-o", "yaml").stdout();
        namespace.kubectl().ok("delete", "job", "migrate");
        JobBuilder nameless = JOB.with("/metadata", "{generateName: migrate-}");

        assertThat(check(export).path("action").asText()).isEqualTo("refuse");
        assertThat(apply(export).output()).contains("selector");
        assertThat(check(nameless, "--tool=kubectl").path("action").asText()).isEqualTo("refuse");
        assertThat(check(nameless).at("/warnings/0").asText()).contains("cannot use generate name with apply");
        assertThat(apply(nameless).output()).contains("cannot use generate name with apply");
    }

    @Test
    void aHookThatDeletesTheOldJobLeavesTheOutcomeOpen() {
        JobBuilder hook = JOB.with("/metadata/name", "make-room").annotated("helm.sh/hook", "pre-upgrade");
        String deleting = hook.with(CONTAINER + "/command", "[kubectl, delete, job, migrate]") + "\n---\n";
        helm(JOB.toString());
        namespace.kubelet().succeed("migrate");

        assertThat(plan(hook + "\n---\n" + JOB.image("shop:2")).path("action").asText())
                .isEqualTo("reject");
        JsonNode forecast = plan(deleting + JOB.image("shop:2"));
        assertThat(forecast.path("action").asText()).isEqualTo("unknown");
        assertThat(forecast.path("reason").asText()).contains("The hook make-room runs first");
    }

    private static String secret(String annotations, String url) {
        return "{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {%s}}, stringData: {url: %s}}\n---\n"
                .formatted(annotations, url);
    }

    private Result apply(Object manifests) {
        return namespace.kubectl().stdin(manifests.toString()).run("apply", "-f", "-");
    }

    private JsonNode check(Object manifests, String... options) {
        String[] words = Stream.concat(Stream.of("check", "-", "-o=json"), Stream.of(options))
                .toArray(String[]::new);
        return Cli.piped(namespace, manifests.toString(), words).json().at("/jobs/0");
    }

    private JsonNode plan(String template) {
        Stream<String> own = Stream.of(
                "helm", "-o=json", "--helm=" + Launchers.of(namespace.cluster().helm3()));
        return Cli.in(namespace, Stream.concat(own, upgrade(template).stream()).toArray(String[]::new))
                .json()
                .at("/jobs/0");
    }

    private Result helm(String template) {
        return namespace.helm3().with(upgrade(template)).run().orThrow();
    }

    private List<String> upgrade(String template) {
        Io.write(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(
                chart.resolve("templates/all.yaml"),
                "# The only template\n" + template.replace("---\n", "---\n# Next\n"));
        return List.of("upgrade", "--install", "shop", chart.toString());
    }
}

package dev.rejob.install;

import static dev.rejob.install.SampleJobs.NEW_IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.Tier;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the chart's admission objects do by themselves, with none of Rejob's processes running. */
@ParameterizedClass
@MethodSource("versions")
@Order(3)
class RegistrationIT {
    private static final String KEEP = "annotations: {rejob.dev/on-change: keep}";
    private static final String GUARDED = "annotations: {rejob.dev/guard-delete: 'true'}";
    private static final String POLICY = """
            rules:
              - {match: {namespaces: ["pulsar*"], names: ["*-init", "a.?"]}, onChange: keep}
              - {match: {labels: {tier: "db*", example.com/once: "*"}}, onChange: protect}
              - {match: {helmReleases: vault}, onChange: keep}
              - {match: {users: ['ci+"bot"\\'], groups: ["system:*"]}, onChange: keep}
              - {match: {helmReleases: "*", names: [released]}, run: once}
              - {match: {kinds: [Job, DaemonSet], names: [by-kind]}, onChange: keep}
              - {match: {kinds: Deployment, names: [web]}, onChange: keep, run: once}
              - {match: {names: [audited]}, onChange: keep, audit: true}
              - {match: {names: [rerun]}, onChange: recreate}
            """;

    private static Sandbox sandbox;

    @Parameter
    ControlPlane.Version version;

    private Namespace namespace;

    /** The oldest has the least CEL, and the other classes use these objects on the newest. */
    static List<ControlPlane.Version> versions() {
        return Tier.pick(List.of(ControlPlane.Version.V1_30), List.of(ControlPlane.Version.values()));
    }

    @BeforeParameterizedClassInvocation
    static void install(ControlPlane.Version version) {
        sandbox = Sandbox.builder()
                .controlPlane(ControlPlane.builder().version(version))
                .policy(POLICY)
                .set("configWatch.enabled=true")
                .install();
        Namespace probe = sandbox.namespace();
        SampleJobs.create(
                probe, "probe", "annotations: {rejob.dev/on-change: keep, rejob.dev/guard-delete: 'true'}", "");
        Wait.until(
                "the admission objects to take effect",
                () -> SampleJobs.tryPatch(probe, "probe", NEW_IMAGE).status() == 500
                        && probe.api()
                                        .send("DELETE", probe.jobPath("probe"), Api.JSON, "{\"dryRun\":[\"All\"]}")
                                        .status()
                                == 403);
        LaterJobs.define(sandbox.cluster());
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        sandbox.close();
    }

    @BeforeEach
    void freshNamespace() {
        namespace = sandbox.namespace();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | job     | annotations: {rejob.dev/on-change: keep}
            true  | job     | annotations: {rejob.dev/on-change: protect}
            true  | job     | annotations: {rejob.dev/on-change: kepe}
            true  | job     | annotations: {rejob.dev/diverged: x}
            true  | job     | labels: {tier: db-main, example.com/once: ''}
            true  | job     | annotations: {meta.helm.sh/release-name: vault}
            true  | by-kind | ``
            false | web     | ``
            false | job     | ``
            false | job     | annotations: {rejob.dev/on-change: reject}
            false | job     | annotations: {rejob.dev/on-change: recreate, rejob.dev/diverged: x}
            false | job     | labels: {tier: db-main}
            false | job     | annotations: {meta.helm.sh/release-name: vault-2}
            false | db-init | ``
            false | audited | ``
            false | rerun   | ``
            """)
    void guardsOnlyJobsThatMayBeKeptOrProtected(boolean guarded, String name, String metadata) {
        SampleJobs.create(namespace, name, metadata, "");
        assertGuarded(SampleJobs.patch(namespace, name, NEW_IMAGE), guarded);
    }

    /** If a force option could delete a Job whose create is then refused, the Job would be lost. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | true  | rejob.dev/run: once           |
            true  | true  | rejob.dev/run: Once           |
            true  | true  | rejob.dev/run: ''             |
            true  | true  | rejob.dev/run: whenchanged    |
            true  | true  | rejob.dev/run: Always         | when-changed
            true  | true  | a: b                          | Once
            true  | false | rejob.dev/Run: once           |
            true  | false | rejob.dev/onchange: keep      |
            true  | false | rejob.io/on-change: Protect   |
            false | false | rejob.dev/run: when-changed   |
            false | false | rejob.dev/on-revert: keep     | when-changed
            false | false | example.com/run: once         | always
            """)
    void theGuardsAgreeWithRejobOnWhatIsMistyped(boolean guarded, boolean refused, String annotation, String label) {
        Map<String, String> labels = label == null ? Map.of() : Map.of(Keys.RUN, label);
        Namespace shop = label == null ? namespace : sandbox.namespace("labelled", labels);
        JobBuilder job = JobBuilder.job().metadata("{annotations: {" + annotation + "}}");
        Settings settings = Policy.NONE.resolve(JobRequest.subjectOf(job.document(), Requester.NOBODY, labels));
        assertThat(settings.run().once() || settings.mode().guards()).isEqualTo(guarded);
        assertThat(settings.run().once() || settings.run().mistyped()).isEqualTo(refused);

        Response create = shop.api().post(shop.jobsPath() + "?dryRun=All", job.json());
        assertThat(create.status()).as(create.text()).isEqualTo(refused ? 403 : 201);
        shop.api().as(Sandbox.ACCOUNT).post(shop.jobsPath(), job.json()).orThrow();
        assertGuarded(SampleJobs.patch(shop, JobBuilder.NAME, NEW_IMAGE), guarded);
    }

    @Test
    void rejobsAccountChangesNothingInItsRegistrationButTheSecretPath() {
        RegistrationEdits edits = new RegistrationEdits(sandbox.cluster(), Sandbox.NAMESPACE);

        edits.assertRefused("add", "/webhooks/0/clientConfig/url", "https://127.0.0.1:1/mutate/1-ab");
        edits.assertTheRestIsRefused();
        edits.send("add", "/webhooks/0/clientConfig/url", sandbox.webhookUrl() + "/mutate/1-ab")
                .orThrow();
    }

    @Test
    void aRuleForEveryReleaseLeavesOutAJobThatHasNone() {
        JobBuilder job = JobBuilder.job().metadata("{name: released}");
        JsonNode released = job.annotated("meta.helm.sh/release-name", "shop").json();

        assertThat(namespace.api().post(namespace.jobsPath(), released).message())
                .contains("is to run once");
        namespace.api().post(namespace.jobsPath(), job.json()).orThrow();
        assertGuarded(SampleJobs.patch(namespace, "released", NEW_IMAGE), false);
    }

    @Test
    void aRulesGlobsMatchWholeNamesAndADotIsADot() {
        Namespace pulsar = sandbox.namespace("pulsar", Map.of());
        Map.of("db-init", true, "a.b", true, "axb", false, "db-init-2", false).forEach((name, guarded) -> {
            SampleJobs.create(pulsar, name, "", "");
            assertGuarded(SampleJobs.patch(pulsar, name, NEW_IMAGE), guarded);
        });
    }

    @Test
    void aRuleCanNameRequestersWhateverTheirCharacters() {
        SampleJobs.create(namespace, "job", "", "");
        assertGuarded(SampleJobs.patch(namespace.as("ci+\"bot\"\\", "system:masters"), "job", NEW_IMAGE), true);
        assertGuarded(SampleJobs.patch(namespace.as("cii\"bot\"\\", "system:masters"), "job", NEW_IMAGE), false);
    }

    @ParameterizedTest
    @CsvSource({"keep,true", "protect,true", "protcet,true", "recreate,false", "reject,false"})
    void guardsLabelledNamespaces(String mode, boolean guarded) {
        Namespace labelled = sandbox.namespace("labelled", Map.of("rejob.dev/on-change", mode));
        SampleJobs.create(labelled, "job", "", "");
        assertGuarded(SampleJobs.patch(labelled, "job", NEW_IMAGE), guarded);
    }

    @Test
    void anUpdateCannotLiftTheGuardAndChangeTheJobAtOnce() {
        SampleJobs.create(namespace, "job", KEEP, "");
        String both = "{metadata: {annotations: {rejob.dev/on-change: null}}, " + NEW_IMAGE.substring(1);
        assertGuarded(SampleJobs.patch(namespace, "job", both), true);
    }

    @Test
    void aForcedApplyDeletesNothing() {
        SampleJobs.create(namespace, "job", KEEP, "");
        namespace.kubelet().succeed("job");
        var changed = namespace.job("job");
        String uid = changed.withObject("/metadata").remove("uid").asText();
        changed.withObject("/spec/template/spec/containers/0").put("image", "app:2");

        var apply = namespace.kubectl().stdin(changed.toString()).run("apply", "--force", "--filename=-");

        assertThat(apply.stderr()).contains("guard-jobs.rejob.dev");
        assertThat(namespace.uid("job")).isEqualTo(uid);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{metadata: {labels: {a: b}}}",
                "{spec: {parallelism: 0, activeDeadlineSeconds: 900, backoffLimit: 1, ttlSecondsAfterFinished: 900}}",
                "{spec: {manualSelector: true, podReplacementPolicy: Failed}}",
                "{spec: {template: {spec: {affinity: {nodeAffinity: {}}}}}}",
                "{spec: {completions: 3, parallelism: 3}}",
                "{spec: {suspend: false, template: {spec: {tolerations: [{operator: Exists}], nodeSelector: {a: b}}}}}",
                "{spec: {template: {metadata: {labels: {a: b}, annotations: {c: d}}}}}",
                "{spec: {template: {spec: {schedulingGates: [{name: queue}]}}}}"
            })
    void updatesThatKubernetesAcceptsPass(String patch) {
        SampleJobs.create(
                namespace, "job", KEEP, "suspend: true, completionMode: Indexed, completions: 2, parallelism: 2");
        Response response = SampleJobs.patch(namespace, "job", patch);
        assertThat(response.status()).as(response.text()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            false | true  | {template: {spec: {containers: [{name: main, resources: {limits: {cpu: 1}}}]}}}
            false | true  | {template: {spec: {initContainers: [{name: wait, resources: {limits: {cpu: 1}}}]}}}
            true  | true  | {template: {spec: {containers: [{name: main, image: 'app:2'}]}}}
            true  | true  | {template: {spec: {containers: [{name: main, args: [x]}]}}}
            true  | true  | {template: {spec: {containers: [{name: more, image: 'app:2'}]}}}
            true  | true  | {template: {spec: {initContainers: [{name: wait, image: 'wait:2'}]}}}
            true  | true  | {template: {spec: {initContainers: null}}}
            true  | true  | {template: {spec: {hostname: other}}}
            true  | true  | {template: {spec: {affinity: {podAntiAffinity: {}}}}}
            true  | true  | {template: {metadata: {name: other}}}
            true  | true  | {completions: 3, parallelism: 3}
            true  | true  | {completionMode: Indexed}
            true  | true  | {managedBy: example.com/queue, podFailurePolicy: {rules: []}}
            true  | false | {template: {spec: {nodeSelector: {a: b}}}}
            """)
    void guardsEveryChangeThatNoVersionAccepts(boolean guarded, boolean suspended, String spec) {
        SampleJobs.create(namespace, "job", KEEP, "suspend: " + suspended);
        assertGuarded(SampleJobs.patch(namespace, "job", "{spec: " + spec + "}"), guarded);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | true  | {}                                           | {novel: 1}
            true  | true  | {novel: {a: [1]}}                            | {novel: {a: [2]}}
            true  | true  | {novel: 1}                                   | {novel: null}
            false | false | {novel: {a: [1]}}                            | {parallelism: 2, maxFailedIndexes: 1}
            true  | true  | {}                                           | {scheduling: {schedulingPolicy: {gang: {}}}}
            true  | true  | {scheduling: {schedulingPolicy: {basic: {}}}} | {scheduling: {schedulingPolicy: {basic: null, gang: {}}}}
            true  | true  | {scheduling: {schedulingPolicy: {gang: {}}}} | {scheduling: {disruptionMode: {all: {}}}}
            true  | true  | {scheduling: {schedulingPolicy: {gang: {}}}} | {scheduling: null}
            true  | false | {scheduling: {schedulingPolicy: {gang: {}}}} | {scheduling: {schedulingPolicy: {gang: {minCount: 2}}}}
            true  | true  | {suspend: true}                              | {template: {spec: {resources: {limits: {cpu: 1}}}}}
            """)
    @LongTier
    void fieldsOfLaterVersionsReachRejobAndItsGuards(boolean sent, boolean guarded, String before, String patch) {
        var jobs = new LaterJobs(namespace);
        jobs.create(before).orThrow();
        double calls = failedCalls(LaterJobs.FIRST_ENTRY);

        Response response = jobs.tryPatch(patch);

        assertThat(failedCalls(LaterJobs.FIRST_ENTRY) > calls).isEqualTo(sent);
        if (guarded) {
            assertGuarded(response, true);
        } else {
            assertThat(response.status()).as(response.text()).isEqualTo(200);
        }
    }

    @Test
    void theFirstEntryIsCalledOnlyForAnImmutableFieldOrAMarker() {
        SampleJobs.create(namespace, "job", "", "");
        SampleJobs.create(
                namespace,
                "ticket",
                "annotations: {rejob.dev/ticket: x}",
                "managedBy: example.com/nobody, suspend: true");
        Wait.until(
                "the Job controller", () -> !namespace.job("job").path("status").isEmpty());
        Api rejob =
                sandbox.cluster().asServiceAccount(Sandbox.NAMESPACE, "rejob").api();
        String path = namespace.jobPath("job");

        assertThat(calls(() -> namespace.kubelet().succeed("job"))).isZero();
        assertThat(calls(() -> SampleJobs.patch(namespace, "job", "{metadata: {labels: {a: b}}}")
                        .orThrow()))
                .isZero();
        assertThat(calls(() -> rejob.patch(path, Api.STRATEGIC_PATCH, Trees.yaml(NEW_IMAGE))))
                .isZero();
        assertThat(calls(() -> SampleJobs.patch(namespace, "job", NEW_IMAGE))).isPositive();
        String preview = "{metadata: {annotations: {rejob.dev/would-recreate: x}}}";
        assertThat(calls(() -> SampleJobs.tryPatch(namespace, "job", preview).orThrow()))
                .isZero();
        assertThat(calls(() -> SampleJobs.patch(namespace, "job", preview).orThrow()))
                .isPositive();
        assertThat(calls(() -> SampleJobs.patch(namespace, "ticket", "{metadata: {labels: {a: b}}}")))
                .isPositive();
        assertThat(calls(() -> rejob.patch(
                        path + "?fieldManager=rejob-bookkeeping", Api.STRATEGIC_PATCH, Trees.yaml(NEW_IMAGE))))
                .isPositive();
        assertThat(sandbox.controlPlane().metrics().sum("apiserver_admission_match_condition_evaluation_errors_total"))
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | a: b                      | rejob.dev/diverged: '{"version":2}'
            200 | rejob.dev/diverged: v1    | rejob.dev/diverged: '{"version":2}'
            403 | rejob.dev/diverged: v1    | rejob.dev/diverged: null
            403 | Rejob.dev/On-Change: keep | Rejob.dev/On-Change: null
            403 | rejob.io/on-change: keep  | rejob.io/on-change: null
            403 | a: b                      | rejob.dev/novel: x
            200 | example.com/on-change: x  | example.com/on-change: null
            """)
    void whoMayOnlyPatchCannotLiftWhatHoldsARerunBack(int status, String before, String after) {
        SampleJobs.create(namespace, "job", "annotations: {" + before + "}", "");
        namespace.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: patch},
                 rules: [{apiGroups: [batch], resources: [jobs], verbs: [patch]}]}
                """);
        namespace.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: patch},
                 roleRef: {kind: Role, name: patch}, subjects: [{kind: User, name: patcher}]}
                """);
        Namespace patcher = namespace.as("patcher");
        Wait.until(
                "the right to patch",
                () -> SampleJobs.tryPatch(patcher, "job", "{}").succeeded());

        Response response = SampleJobs.patch(patcher, "job", "{metadata: {annotations: {" + after + "}}}");

        assertThat(response.status()).as(response.text()).isEqualTo(status);
    }

    @Test
    void aGuardedJobCanBeDeletedOnlyAfterThePrintedCommand() {
        SampleJobs.create(namespace, "job", GUARDED, "");

        Response refusal = namespace.api().delete(namespace.jobPath("job"));
        assertThat(refusal.status()).isEqualTo(403);
        assertThat(namespace.api().delete(namespace.jobsPath()).status()).isEqualTo(403);

        sandbox.cluster()
                .shell()
                .ok(refusal.message().substring(refusal.message().indexOf("kubectl")));
        assertThat(namespace.api().delete(namespace.jobPath("job")).status()).isEqualTo(200);
    }

    @Test
    void aMistypedDeleteGuardHolds() {
        SampleJobs.create(namespace, "typo", "annotations: {rejob.dev/guard-delete: 'ture'}", "");
        SampleJobs.create(namespace, "lifted", "annotations: {rejob.dev/guard-delete: 'false'}", "");

        assertThat(namespace.api().delete(namespace.jobPath("typo")).message()).contains("counts as \"true\"");
        assertThat(namespace.api().delete(namespace.jobPath("lifted")).status()).isEqualTo(200);
    }

    @Test
    void aTtlAndTheGarbageCollectorWaitForTheDeleteGuard() {
        double before = deniedDeletes();
        SampleJobs.create(namespace, "expired", GUARDED, "ttlSecondsAfterFinished: 0");
        namespace.kubelet().succeed("expired");
        Wait.until("the TTL controller to try", () -> deniedDeletes() > before);
        String owner = "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}], ";
        SampleJobs.create(namespace, "orphan", owner + GUARDED, "");
        Wait.until(
                "the garbage collector to try",
                () -> sandbox.controlPlane().controllerManager().log().contains("job orphan rejob.dev/guard-delete-"));
        assertThat(namespace.api().list(namespace.jobsPath())).hasSize(2);

        for (String name : new String[] {"expired", "orphan"}) {
            SampleJobs.patch(namespace, name, "{metadata: {annotations: null}}").orThrow();
        }
        Wait.until(
                "both Jobs to go",
                () -> namespace.api().list(namespace.jobsPath()).isEmpty());
    }

    @Test
    void aNamespaceWithAGuardedJobCanBeDeleted() {
        SampleJobs.create(namespace, "job", GUARDED, "");
        String path = "/api/v1/namespaces/" + namespace.name();

        namespace.api().delete(path).orThrow();

        Wait.until("the namespace to go", () -> namespace.api().get(path).status() == 404);
        assertThat(namespace.api().list(namespace.jobsPath())).isEmpty();
    }

    private static double deniedDeletes() {
        return sandbox.controlPlane()
                .metrics()
                .sum("apiserver_request_total", "resource=jobs", "verb=DELETE", "code=403");
    }

    private static double calls(Runnable action) {
        double before = failedCalls("jobs.rejob.dev");
        action.run();
        return failedCalls("jobs.rejob.dev") - before;
    }

    private static double failedCalls(String entry) {
        return sandbox.controlPlane().metrics().sum("apiserver_admission_webhook_fail_open_count", "name=" + entry);
    }

    /** A guard that cannot reach Rejob gives 500, on which no force option deletes. Otherwise Kubernetes gives 422. */
    private static void assertGuarded(Response response, boolean guarded) {
        assertThat(response.status()).as(response.text()).isEqualTo(guarded ? 500 : 422);
        if (guarded) {
            assertThat(response.message()).contains("failed calling webhook \"guard-");
        }
    }
}

package dev.rejob.cli;

import static dev.rejob.cli.Sample.CONTAINER;
import static dev.rejob.cli.Sample.JOB;
import static dev.rejob.cli.Sample.POD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.Tier;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case runs {@code rejob check}, then the real deploy, and holds the one against the other. */
@Order(4)
class CheckIT {
    private static final String RULES = """
              - {name: certificates, match: {names: [certs]}, ignoreChanges: cosmetic}
              - {name: init, match: {names: ["*-init"]}, onChange: keep, enforce: true}
              - {name: shop, match: {helmReleases: [shop], names: [by-release]}, onChange: recreate}
              - {name: try, match: {names: [on-trial]}, onChange: recreate, audit: true}
            """;
    private static final JobBuilder RECREATE = JOB.onChange("recreate");

    private static Sandbox sandbox;

    @TempDir
    Path folder;

    enum Client {
        APPLY,
        SERVER_SIDE,
        REPLACE,
        HELM_3,
        HELM_3_FORCE,
        HELM_4
    }

    /** @param meanwhile what becomes of the first Job before the second deploy */
    record Case(
            String title,
            Client client,
            JobBuilder first,
            JobBuilder second,
            String action,
            BiConsumer<Namespace, String> meanwhile) {
        Case(String title, Client client, JobBuilder first, JobBuilder second, String action) {
            this(
                    title,
                    client,
                    first,
                    second,
                    action,
                    (namespace, job) -> namespace.kubelet().succeed(job));
        }

        Case after(BiConsumer<Namespace, String> step) {
            return new Case(title, client, first, second, action, step);
        }

        @Override
        public String toString() {
            return title + ", " + client + ": " + action;
        }
    }

    @BeforeAll
    static void start() {
        sandbox = Sandbox.shared();
        sandbox.addRules(RULES);
    }

    static Stream<Case> cases() {
        JobBuilder labelled = JOB.with("/spec/template/metadata/labels", "{app.kubernetes.io/version: v1}");
        UnaryOperator<JobBuilder> relabel =
                job -> job.with("/spec/template/metadata/labels", "{app.kubernetes.io/version: v2}");
        JobBuilder certs = labelled.with("/metadata/name", "certs");
        JobBuilder init = JOB.with("/metadata/name", "zk-init").with(CONTAINER + "/args", "[wait zk-2]");
        JobBuilder stamped = RECREATE.setting("ignore-changes", "cosmetic,env-order")
                .with("/spec/template/metadata/annotations", "{at: '2025-01-01T00:00:00Z'}");
        JobBuilder ordered = JOB.with(CONTAINER + "/env", "[{name: A, value: a}, {name: B, value: b}]");
        JobBuilder reordered = JOB.with(CONTAINER + "/env", "[{name: B, value: b}, {name: A, value: a}]");
        JobBuilder limited = RECREATE.with(CONTAINER + "/resources", "{limits: {cpu: 1, memory: 1Gi}}");
        JobBuilder indexed = RECREATE.with("/spec/completionMode", "Indexed")
                .with("/spec/completions", "2")
                .with("/spec/parallelism", "2");
        JobBuilder mounted = JOB.with(POD + "/volumes", "[{name: config, configMap: {name: config-a1}}]");
        JobBuilder suspended = JOB.onChange("protect").with("/spec/suspend", "true");
        JobBuilder owned = RECREATE.with(
                "/metadata/ownerReferences",
                "[{apiVersion: example.com/v1, kind: Operator, name: shop, uid: a, controller: true}]");
        JobBuilder longName = RECREATE.with("/metadata/name", "m".repeat(63));
        JobBuilder account = JOB.with(POD + "/serviceAccountName", "default");
        JobBuilder placed = JOB.with(POD + "/nodeSelector", "{pool: batch, zone: a}");
        JobBuilder released = JOB.with("/metadata/name", "by-release");
        JobBuilder onTrial = JOB.with("/metadata/name", "on-trial");
        JobBuilder impatient = RECREATE.setting("when-running", "reject");
        BiConsumer<Namespace, String> nothing = (namespace, job) -> {};
        BiConsumer<Namespace, String> stuck =
                (namespace, job) -> namespace.kubelet().stick(job);
        BiConsumer<Namespace, String> failed =
                (namespace, job) -> namespace.kubelet().fail(job, 3, "");
        return Stream.of(
                new Case("image bumped", Client.HELM_3, JOB, JOB.image("shop:2"), "reject"),
                new Case("image bumped", Client.HELM_4, RECREATE, RECREATE.image("shop:2"), "recreate"),
                new Case("whole manifest, unchanged", Client.HELM_3_FORCE, RECREATE, RECREATE, "unchanged"),
                new Case("whole manifest, changed", Client.REPLACE, RECREATE, RECREATE.image("shop:2"), "recreate"),
                new Case("only version labels", Client.APPLY, labelled, relabel.apply(labelled), "reject"),
                new Case("version labels ignored by rule", Client.APPLY, certs, relabel.apply(certs), "ignore"),
                new Case(
                        "run-once by rule", Client.HELM_3, init, init.with(CONTAINER + "/args", "[wait zk-4]"), "keep"),
                new Case(
                        "render time",
                        Client.HELM_4,
                        stamped,
                        stamped.with("/spec/template/metadata/annotations/at", "'2025-02-02T00:00:00Z'"),
                        "ignore"),
                new Case("env order", Client.APPLY, ordered, reordered, "reject"),
                new Case(
                        "env order ignored",
                        Client.SERVER_SIDE,
                        ordered,
                        reordered.setting("ignore-changes", "env-order"),
                        "ignore"),
                new Case(
                        "limits respelled",
                        Client.APPLY,
                        limited,
                        limited.with(CONTAINER + "/resources", "{limits: {cpu: 1000m, memory: 1024Mi}}"),
                        "unchanged"),
                new Case("completions", Client.APPLY, RECREATE, RECREATE.with("/spec/completions", "2"), "recreate"),
                new Case(
                                "Indexed Job resized",
                                Client.APPLY,
                                indexed,
                                indexed.with("/spec/completions", "3").with("/spec/parallelism", "3"),
                                "update")
                        .after(nothing),
                new Case(
                        "generated ConfigMap renamed",
                        Client.SERVER_SIDE,
                        mounted,
                        mounted.with(POD + "/volumes/0/configMap/name", "config-b2"),
                        "reject"),
                new Case(
                                "suspended Job placed and resumed",
                                Client.APPLY,
                                suspended,
                                suspended
                                        .with("/spec/suspend", "false")
                                        .with(POD + "/tolerations", "[{key: batch, operator: Exists}]"),
                                "update")
                        .after(nothing),
                new Case("pod never started", Client.APPLY, RECREATE, RECREATE.image("shop:2"), "recreate")
                        .after(stuck),
                new Case(
                                "kept, but failed",
                                Client.APPLY,
                                JOB.onChange("keep"),
                                JOB.onChange("keep").image("shop:2"),
                                "refuse")
                        .after(failed),
                new Case(
                                "rollback with on-revert: keep",
                                Client.APPLY,
                                RECREATE,
                                RECREATE.setting("on-revert", "keep"),
                                "skip")
                        .after((namespace, job) -> {
                            namespace.kubelet().succeed(job);
                            namespace
                                    .kubectl()
                                    .stdin(RECREATE.image("shop:2").toString())
                                    .ok("apply", "-f", "-");
                            failed.accept(namespace, job);
                        }),
                new Case("owned by an operator", Client.APPLY, owned, owned.image("shop:2"), "reject"),
                new Case("name of 63 characters", Client.SERVER_SIDE, longName, longName.image("shop:2"), "recreate"),
                new Case("field removed", Client.HELM_3, JOB.with(CONTAINER + "/args", "[up]"), JOB, "reject"),
                new Case(
                        "field added",
                        Client.HELM_3,
                        RECREATE,
                        RECREATE.with(CONTAINER + "/ports", "[{containerPort: 80}]"),
                        "recreate"),
                new Case(
                        "key of an atomic map removed",
                        Client.SERVER_SIDE,
                        placed,
                        placed.with(POD + "/nodeSelector", "{pool: batch}"),
                        "reject"),
                new Case("account removed, but its alias stays", Client.HELM_3, account, JOB, "unchanged"),
                new Case("rule for a Helm release", Client.HELM_4, released, released.image("shop:2"), "recreate"),
                new Case("audit rule", Client.APPLY, onTrial, onTrial.image("shop:2"), "reject"),
                new Case("running", Client.APPLY, impatient, impatient.image("shop:2"), "refuse")
                        .after((namespace, job) -> namespace.kubelet().run(job)),
                new Case(
                        "invalid new Job",
                        Client.APPLY,
                        RECREATE,
                        RECREATE.with(POD + "/restartPolicy", "Always"),
                        "refuse"),
                new Case("invalid mutable field", Client.APPLY, JOB, JOB.with("/spec/backoffLimit", "-1"), "refuse"));
    }

    /** Every third, and with -Dlong all. */
    static Stream<Case> chosenCases() {
        List<Case> all = cases().toList();
        return IntStream.range(0, all.size())
                .filter(i -> Tier.pick(i % 3 == 2, true))
                .mapToObj(all::get);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("chosenCases")
    void predictsTheDeploy(Case given) {
        Namespace namespace = sandbox.namespace();
        String name = given.first().name();
        deploy(namespace, given.client() == Client.REPLACE ? Client.APPLY : given.client(), given.first())
                .orThrow();
        given.meanwhile().accept(namespace, name);
        assertPredicted(namespace, given.client(), given.second(), given.action());
    }

    private void assertPredicted(Namespace namespace, Client client, JobBuilder manifest, String action) {
        String name = manifest.name();
        boolean whole = client == Client.REPLACE || client == Client.HELM_3_FORCE;
        if (whole) {
            // A PUT conflicts with the first status that the Job controller writes.
            Wait.until("the Job to start", () -> !new Job(namespace.job(name)).awaitsController());
        }
        Job before = new Job(namespace.job(name));
        Result check = Cli.piped(namespace, manifest.toString(), "check", "-", "-o", "json", "--replace=" + whole);
        assertThat(new Job(namespace.job(name)).sameButForStatus(before))
                .as("check wrote nothing")
                .isTrue();
        Result deploy = deploy(namespace, client, manifest);

        assertThat(check.output()).doesNotContain(Sample.PASSWORD);
        assertThat(check.json().at("/jobs/0/action").asText())
                .as(check.output())
                .isEqualTo(action);
        assertThat(observed(before, deploy, new Job(namespace.job(name))))
                .as(deploy.output())
                .isEqualTo(action);
        assertThat(check.exit()).isEqualTo(deploy.exit());
    }

    private static String observed(Job before, Result deploy, Job after) {
        if (!deploy.succeeded()) {
            return deploy.output().contains("field is immutable") ? "reject" : "refuse";
        }
        if (!after.uid().equals(before.uid())) {
            return after.runsNoPod() ? "skip" : "recreate";
        }
        if (deploy.output().contains("not applied")) {
            return deploy.output().contains("ignored") ? "ignore" : "keep";
        }
        return after.spec().equals(before.spec()) ? "unchanged" : "update";
    }

    @ParameterizedTest
    @CsvSource({
        "SERVER_SIDE, CREATE, false",
        "HELM_3, 'CREATE, UPDATE', false",
        "REPLACE, CREATE, false",
        "APPLY, 'CREATE, UPDATE', true"
    })
    void takesNoOtherWebhooksDoingForAChange(Client client, String operations, boolean comesLater) {
        Namespace namespace = sandbox.namespace();
        Supplier<Mutator> injector = () -> new Mutator(namespace, operations, (job, request) -> {
            ObjectNode main = job.withObject(CONTAINER);
            main.put("image", main.path("image").asText().replaceFirst("^(mirror.example/)?", "mirror.example/"));
            job.withArray(POD + "/containers").addObject().put("name", "proxy").put("image", "proxy:1");
        });
        Client creator = client == Client.REPLACE ? Client.APPLY : client;
        if (comesLater) {
            deploy(namespace, creator, RECREATE).orThrow();
        }
        try (Mutator ignored = injector.get()) {
            if (!comesLater) {
                deploy(namespace, creator, RECREATE).orThrow();
            }
            assertPredicted(namespace, client, RECREATE.with("/metadata/labels", "{deploy: second}"), "unchanged");
            assertPredicted(namespace, client, RECREATE.image("shop:2"), "recreate");
        }
    }

    @Test
    void inAuditAChangeFailsAsItDoesWithoutRejob() {
        Namespace namespace = sandbox.namespace();
        deploy(namespace, Client.APPLY, RECREATE).orThrow();
        namespace.kubelet().succeed("migrate");
        ObjectNode config = Trees.documents(
                        Chart.template().ok("--set=audit=true").stdout())
                .stream()
                .filter(object -> object.path("kind").asText().equals("ConfigMap"))
                .findFirst()
                .orElseThrow();
        namespace.apply(config.toString());

        // A dry run would be answered by the Rejob that really runs, so this user may send none.
        namespace.grant("reader", "jobs,configmaps", "get");

        Result result = Cli.piped(
                namespace.as("reader"),
                RECREATE.image("shop:2").toString(),
                "check",
                "-",
                "--rejob-namespace",
                namespace.name());

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.stdout())
                .contains(
                        "Rejob is in audit, and Kubernetes refuses the change.",
                        "Audit: under recreate (annotation) it would be replaced");
    }

    @Test
    void anExportShowsOnlyRealDifferences() {
        Namespace namespace = sandbox.namespace();
        deploy(namespace, Client.HELM_3, JOB).orThrow();
        namespace.kubelet().succeed("migrate");
        String export = namespace
                .kubectl()
                .ok("get", "job", "migrate", "-o", "yaml", "--show-managed-fields")
                .stdout();
        String plainExport = namespace.kubectl().ok("get", "jobs", "-o", "json").stdout();
        String changed = export.replace("shop:1", "shop:2");
        String manifest = Io.write(folder.resolve("job.json"), JOB.toString()).toString();

        assertThat(Cli.piped(namespace, export, "check", "-").orThrow().output())
                .contains("is unchanged")
                .doesNotContain("Warning");
        assertThat(Cli.piped(export, "check", "-", manifest).orThrow().stdout()).endsWith("1 Job: 1 unchanged.\n");
        assertThat(Cli.piped(plainExport, "check", "-", manifest).orThrow().stdout())
                .endsWith("1 Job: 1 unchanged.\n");
        for (Result result : List.of(
                Cli.piped(namespace, changed, "check", "-", "-o", "json"),
                Cli.piped(changed, "check", manifest, "-", "-o", "json"))) {
            assertThat(result.json().at("/jobs/0/diff"))
                    .hasToString("[\"~ container migrate: image shop:1 -> shop:2\"]");
        }
    }

    @Test
    void pointsOutAFailedJobAnUnknownFieldAndAnInvalidNewJob() {
        Namespace namespace = sandbox.namespace();
        deploy(namespace, Client.APPLY, JOB).orThrow();
        namespace.kubelet().fail("migrate", 1, "");
        JobBuilder other = JOB.with("/metadata/name", "other");

        assertThat(Cli.piped(namespace, JOB.toString(), "check", "-").orThrow().stdout())
                .contains("Warning: The Job has failed, and this deploy would succeed without running it again.");
        assertThat(Cli.piped(namespace, other.with("/spec/backofLimit", "1").toString(), "check", "-")
                        .stdout())
                .contains("would be refused", "unknown field \"spec.backofLimit\"");
        JobBuilder mistyped = JOB.with(CONTAINER + "/envfrom", "[{secretRef: {name: db}}]");
        namespace.grant("reader", "jobs", "get");
        for (Namespace user : List.of(namespace, namespace.as("reader"))) {
            assertThat(Cli.piped(user, mistyped.toString(), "check", "-").stdout())
                    .contains("would be refused", "unknown field \"spec.template.spec.containers[0].envfrom\"");
        }
        assertThat(deploy(namespace, Client.APPLY, mistyped).output()).contains("unknown field");
        assertThat(Cli.piped(
                                namespace,
                                other.with(POD + "/restartPolicy", "Always").toString(),
                                "check",
                                "-")
                        .stdout())
                .contains("would be refused", "The API server would not accept it: spec.template.spec.restartPolicy");
    }

    @Test
    void saysWhatAUserWithFewRightsCannotSee() {
        Namespace namespace = sandbox.namespace();
        deploy(namespace, Client.APPLY, RECREATE).orThrow();
        namespace.kubelet().succeed("migrate");
        namespace.grant("reader", "jobs", "get");
        namespace.grant("patcher", "jobs", "get,patch");
        String changed = RECREATE.image("shop:2").toString();

        Result reader = Cli.piped(namespace.as("reader"), changed, "check", "-").orThrow();
        Result patcher = Cli.piped(namespace, changed, "check", "-", "--as", "patcher");

        assertThat(reader.stdout()).contains("would be replaced");
        assertThat(reader.stderr())
                .contains(
                        "may not read ConfigMap rejob",
                        "may not read namespace",
                        "no dry run",
                        "may not list pods",
                        "may not read JobRuns");
        assertThat(patcher.stdout())
                .contains("would be refused", "the right to delete it, which user \"patcher\" lacks");
        assertThat(namespace
                        .as("patcher")
                        .kubectl()
                        .stdin(changed)
                        .run("apply", "-f", "-")
                        .output())
                .contains("the right to delete it");
        assertThat(Cli.piped(namespace.as("stranger"), changed, "check", "-").exit())
                .isEqualTo(2);
    }

    @Test
    @LongTier
    void theLauncherWorksAsAKubectlPluginAndLoadsNoClientOffline() {
        Namespace namespace = sandbox.namespace();
        String manifest = Io.write(folder.resolve("job.json"), JOB.toString()).toString();
        Command kubectl =
                sandbox.cluster().kubectl().env("PATH", Project.ROOT.resolve("scripts") + ":" + System.getenv("PATH"));

        assertThat(kubectl.run("rejob", "check", "-n", namespace.name(), manifest))
                .isEqualTo(new Result(0, """
                        Job %s/migrate would be created. Policy: reject (default).

                        The deploy would pass. 1 Job: 1 created.
                        """.formatted(namespace.name()), ""));
        assertThat(sandbox.cluster()
                        .rejob()
                        .env("REJOB_JAVA_OPTIONS", "-verbose:class")
                        .run(
                                "check",
                                manifest,
                                Io.write(
                                                folder.resolve("new.json"),
                                                JOB.image("shop:2").toString())
                                        .toString())
                        .stdout())
                .contains("1 rejected", "dev.rejob.core.decision.Decision")
                .doesNotContain("io.fabric8.kubernetes.client.", "io.quarkus.arc.", "io.vertx.");
    }

    private Result deploy(Namespace namespace, Client client, JobBuilder job) {
        Command kubectl = namespace.kubectl().stdin(job.toString());
        Io.write(folder.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: shop, version: 1.0.0}");
        Io.write(folder.resolve("chart/templates/job.yaml"), job.toString());
        String[] upgrade = {
            "upgrade", "--install", "shop", folder.resolve("chart").toString()
        };
        return switch (client) {
            case APPLY -> kubectl.run("apply", "-f", "-");
            case SERVER_SIDE -> kubectl.run("apply", "--server-side", "-f", "-");
            case REPLACE -> kubectl.run("replace", "-f", "-");
            case HELM_3 -> namespace.helm3().run(upgrade);
            case HELM_3_FORCE -> namespace.helm3().with(upgrade).run("--force");
            case HELM_4 -> namespace.helm4().run(upgrade);
        };
    }
}

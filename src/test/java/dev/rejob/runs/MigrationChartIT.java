package dev.rejob.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.Tier;
import dev.rejob.cli.Cli;
import dev.rejob.core.job.Json;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.KubeCluster;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The example chart through its life. The test is the kubelet, and the databases. */
class MigrationChartIT {
    static final String CHART = Project.ROOT.resolve("examples/migration-chart").toString();
    private static final String JOB = "shop-migrate";
    private static final String MOVED = "--set=database=postgres://db-2/shop";

    private final Namespace namespace = Sandbox.shared().namespace();

    /** Each is a database's address and the image whose schema it has. */
    private final Set<String> schemas = ConcurrentHashMap.newKeySet();

    private final Set<JsonNode> knownPods = new HashSet<>();
    private Command helm;

    static List<Integer> helmVersions() {
        return Tier.pick(List.of(4), List.of(3, 4));
    }

    @ParameterizedTest
    @MethodSource("helmVersions")
    void noPodIsLetThroughBeforeItsSchemaIsThere(int version) {
        helm = version == 3 ? namespace.helm3() : namespace.helm4();
        deploy();

        String first = namespace.uid(JOB);
        helm.ok("upgrade", "shop", CHART, "--wait", "--wait-for-jobs");
        assertThat(namespace.uid(JOB)).isEqualTo(first);

        JsonNode onOldDatabase = deploy("--set=image=shop:2.0.0");
        JsonNode serving = deploy("--set=image=shop:2.0.0", MOVED);
        assertThat(namespace.api().answers(secretOf(onOldDatabase)))
                .as("an old pod cannot restart with the new address")
                .isFalse();

        helm.ok("upgrade", "shop", CHART, "--set=image=shop:3.0.0", MOVED);
        JsonNode heldBack = newPod();
        namespace.kubelet().fail(JOB, 3, "column \"email\" already exists");
        Result refused = initContainer(heldBack, "--fail-fast").join();
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.stderr()).contains("container migrate: exit code 3");
        initContainer(serving).join().orThrow();
        if (version == 4) {
            // Helm 3 sends nothing for a Job that has not changed.
            assertThat(helm.ok("upgrade", "shop", CHART, "--set=image=shop:3.0.0", MOVED)
                            .stderr())
                    .contains("To retry:  rejob rerun");
        }

        deploy("--set=image=shop:3.0.1", MOVED);
        assertThat(passesNow(heldBack)).isFalse();

        String fixed = namespace.uid(JOB);
        CompletableFuture<Result> rollback = helm.async("rollback", "shop", "4", "--wait", "--wait-for-jobs");
        JsonNode back = newPod();
        CompletableFuture<Result> init = initContainer(back);
        migrate();
        init.join().orThrow();
        namespace.kubelet().runPod(back);
        rollback.join().orThrow();
        assertThat(schemaOf(back)).isEqualTo("postgres://db-2/shop shop:2.0.0");
        assertThat(namespace.uid(JOB)).isNotEqualTo(fixed);
    }

    /** Returns the application's new pod, once it runs. */
    private JsonNode deploy(String... values) {
        if (!knownPods.isEmpty()) {
            JsonNode early = Trees.documents(
                            helm.with("template", "shop", CHART).ok(values).stdout())
                    .stream()
                    .filter(object -> object.path("kind").asText().equals("Deployment"))
                    .findFirst()
                    .orElseThrow()
                    .at("/spec/template");
            assertThat(passesNow(early))
                    .as("a pod that comes before the Job is sent")
                    .isFalse();
        }
        CompletableFuture<Result> upgrade = helm.with(
                        "upgrade", "--install", "shop", CHART, "--wait", "--wait-for-jobs")
                .async(values);
        JsonNode pod = newPod();
        String needed = schemaOf(pod);
        CompletableFuture<Boolean> hadItsSchema =
                initContainer(pod).thenApply(Result::orThrow).thenApply(end -> schemas.contains(needed));
        namespace.kubelet().run(JOB);
        assertThat(passesNow(pod)).as("while the migration runs").isFalse();
        migrate();
        assertThat(hadItsSchema.join()).isTrue();
        namespace.kubelet().runPod(pod);
        upgrade.join().orThrow();
        return pod;
    }

    private void migrate() {
        schemas.add(schemaOf(namespace.kubelet().awaitPod(JOB)));
        namespace.kubelet().succeed(JOB);
    }

    private JsonNode newPod() {
        return Wait.forValue(
                "a new pod of the application",
                () -> namespace.api().list(namespace.path("pods") + "?labelSelector=app%3Dshop").stream()
                        .filter(pod -> knownPods.add(pod.at("/metadata/uid")))
                        .findFirst());
    }

    /** The process that the pod's init container would be, with the pod's account. */
    private CompletableFuture<Result> initContainer(JsonNode pod, String... more) {
        return account(pod).cluster().rejob().with(arguments(pod)).with(more).async("-n", namespace.name());
    }

    private boolean passesNow(JsonNode pod) {
        Result look = Cli.in(
                account(pod),
                Stream.concat(arguments(pod).stream(), Stream.of("--timeout=0s"))
                        .toArray(String[]::new));
        assertThat(look.exit()).as(look.output()).isIn(0, 1);
        return look.succeeded();
    }

    private Namespace account(JsonNode pod) {
        KubeCluster account = namespace
                .cluster()
                .asServiceAccount(
                        namespace.name(), pod.at("/spec/serviceAccountName").asText());
        Wait.until(
                "its role",
                () -> account.api()
                                .get("/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns/" + JOB)
                                .status()
                        != 403);
        return new Namespace(account, namespace.name());
    }

    static List<String> arguments(JsonNode pod) {
        return Json.strings(pod.at("/spec/initContainers/0/args"));
    }

    private String schemaOf(JsonNode pod) {
        String address = namespace
                .api()
                .get(secretOf(pod))
                .orThrow()
                .at("/data/DATABASE_URL")
                .asText();
        return new String(Base64.getDecoder().decode(address), UTF_8) + " "
                + pod.at("/spec/containers/0/image").asText();
    }

    private String secretOf(JsonNode pod) {
        return namespace.path("secrets/"
                + pod.at("/spec/containers/0/envFrom/0/secretRef/name").asText());
    }
}

package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rejob.JobBuilder;
import dev.rejob.Tier;
import dev.rejob.cli.Cli;
import dev.rejob.runs.WatchMarker;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.SandboxBuilder;
import dev.rejob.sandbox.Wait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The table at the top of {@code docs/trust.md}: what each way to install does, and what its account is denied. */
class WaysToInstallIT {
    private static final List<String> PLACES = List.of("listed", "other", "kube-system", Sandbox.NAMESPACE);
    private static final String DRY = "?dryRun=All";

    @AutoClose
    private static ControlPlane cluster;

    private static int jobs;

    @BeforeAll
    static void start() {
        cluster = ControlPlane.builder().start();
        for (String name : PLACES) {
            Namespace place = cluster.namespaceNamed(name, Map.of());
            String pod = "{containers: [{name: main, image: 'app:1'}]}";
            place.apply("{apiVersion: v1, kind: Secret, metadata: {name: it}}");
            place.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: it}}");
            place.apply("{apiVersion: v1, kind: Pod, metadata: {name: it}, spec: %s}".formatted(pod));
            place.apply("""
                    {apiVersion: apps/v1, kind: Deployment, metadata: {name: it}, spec: {replicas: 0,
                      selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: %s}}}
                    """.formatted(pod));
            SampleJobs.create(place, "it", "", "suspend: true");
        }
    }

    private static SandboxBuilder chart(String value) {
        return Sandbox.builder().on(cluster).singleProcess().set(value);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # value                  | writes Jobs and pods     | reads Secrets and ConfigMaps | rolls workloads
            readOnly=true            | ''                       | ''                           | ''
            namespaces={listed}      | listed                   | listed                       | ''
            readInputs=false         | listed other             | ''                           | ''
            replicas=2               | listed other             | listed other kube-system     | ''
            audit=true               | listed other             | listed other kube-system     | ''
            excludedNamespaces={other} | listed                 | listed other kube-system     | ''
            coverKubeSystem=true     | listed other kube-system | listed other kube-system     | ''
            configWatch.enabled=true | listed other             | listed other kube-system     | listed other
            """)
    void theAccountIsDeniedAllElse(String value, String writes, String reads, String rolls) {
        try (Sandbox sandbox = chart(value).install()) {
            Api rejob = cluster.asServiceAccount(Sandbox.NAMESPACE, "rejob").api();
            String label = "{\"metadata\": {\"labels\": {\"by\": \"rejob\"}}}";
            Map<String, Function<Namespace, Response>> deeds = new LinkedHashMap<>();
            deeds.put(
                    "create a Job",
                    in -> rejob.post(in.jobsPath() + DRY, JobBuilder.job().json()));
            deeds.put("patch a Job", in -> rejob.patch(in.jobPath("it") + DRY, Api.MERGE_PATCH, label));
            deeds.put("patch a status", in -> rejob.patch(in.jobPath("it/status") + DRY, Api.MERGE_PATCH, label));
            deeds.put("delete a Job", in -> rejob.send("DELETE", in.jobPath("it") + DRY, Api.JSON, ""));
            deeds.put("delete a pod", in -> rejob.send("DELETE", in.path("pods/it") + DRY, Api.JSON, ""));

            // The API server follows roles and policies with a delay.
            await().atMost(Wait.LIMIT).untilAsserted(() -> {
                deeds.forEach(
                        (deed, call) -> assertThat(where(PLACES, call)).as(deed).isEqualTo(writes));
                Stream.of("secrets", "secrets/it", "configmaps", "configmaps/it")
                        .forEach(read -> assertThat(where(PLACES.subList(0, 3), in -> rejob.get(in.path(read))))
                                .as(read)
                                .isEqualTo(reads));
                assertThat(where(
                                PLACES,
                                in -> rejob.patch(
                                        "/apis/apps/v1/namespaces/" + in.name() + "/deployments/it" + DRY,
                                        Api.MERGE_PATCH,
                                        label)))
                        .isEqualTo(rolls);
            });

            JobBuilder marker = JobBuilder.job().metadata("{name: " + WatchMarker.NAME + "}");
            String home = new Namespace(sandbox.cluster(), Sandbox.NAMESPACE).jobsPath() + DRY;
            assertThat(rejob.post(home, marker.json()).status())
                    .as("a marker that would have a pod")
                    .isEqualTo(403);
        }
    }

    /** The namespaces in which the call succeeds. Everywhere else it must be forbidden. */
    private static String where(List<String> places, Function<Namespace, Response> call) {
        List<String> allowed = new ArrayList<>();
        for (String place : places) {
            Response response = call.apply(new Namespace(cluster, place));
            if (response.succeeded()) {
                allowed.add(place);
            } else {
                assertThat(response.status()).as(response.text()).isEqualTo(403);
            }
        }
        return String.join(" ", allowed);
    }

    /** The rest of the tests are about the default. */
    static Stream<Arguments> ways() {
        String all = "explains protects keeps replaces skips";
        return Stream.of(
                        Arguments.of("readOnly=true", "listed", "explains protects keeps"),
                        Arguments.of("namespaces={listed}", "listed", all),
                        Arguments.of("namespaces={listed}", "other", "explains protects keeps"),
                        Arguments.of("readInputs=false", "listed", all),
                        Arguments.of("replicas=2", "listed", all),
                        Arguments.of("audit=true", "listed", ""),
                        Arguments.of("coverKubeSystem=true", "kube-system", all),
                        Arguments.of("configWatch.enabled=true", "listed", all))
                .limit(Tier.pick(1, 8));
    }

    @ParameterizedTest(name = "{0} in {1}")
    @MethodSource("ways")
    void itDoesWhatTheTableSays(String value, String namespace, String expected) {
        try (Sandbox sandbox = chart(value).start()) {
            double refusedBefore = refusedCalls();
            Namespace place = new Namespace(sandbox.cluster(), namespace);
            List<String> does = new ArrayList<>();

            if (change(place, "reject").message().contains("app:1 -> app:2")) {
                does.add("explains");
            }
            if (change(place, "protect").message().contains("is protected")) {
                does.add("protects");
            }
            if (image(change(place, "keep")).equals("app:1")) {
                does.add("keeps");
            }
            if (image(change(place, "recreate")).equals("app:2")) {
                does.add("replaces");
            }
            if (createdTwice(place).orThrow().at("/metadata/annotations").has("rejob.dev/skipped")) {
                does.add("skips");
            }

            assertThat(String.join(" ", does)).as(sandbox.logs()).isEqualTo(expected);
            Cli.in(place, "doctor").orThrow();
            if (value.startsWith("readOnly")) {
                assertToldWhichValueToChange(place);
                assertThat(sandbox.logs()).doesNotContain("WARN", "ERROR");
                assertThat(refusedCalls()).isEqualTo(refusedBefore);
            }
        }
    }

    /** How many calls RBAC has refused. Only Rejob makes any that it could. */
    private static double refusedCalls() {
        return cluster.metrics().sum("authorization_attempts_total", "result=no-opinion");
    }

    private static void assertToldWhichValueToChange(Namespace place) {
        String remedy = "chart value readOnly to false";
        String name = "job-" + jobs++;
        JobBuilder job = JobBuilder.job().metadata("{name: " + name + "}");

        Response once =
                place.api().post(place.jobsPath(), job.setting("run", "once").json());
        assertThat(once.status()).isEqualTo(403);
        assertThat(once.message()).contains(remedy);

        Response created = place.api()
                .post(place.jobsPath(), job.setting("run", "when-changed").json());
        assertThat(created.status()).isEqualTo(201);
        assertThat(created.warnings()).singleElement().asString().contains(remedy);
        assertThat(Cli.piped(
                                place,
                                job.setting("run", "when-changed")
                                        .image("shop:2")
                                        .text(),
                                "check",
                                "-")
                        .output())
                .contains(remedy);

        Map<String, Integer> statusByPatch = new LinkedHashMap<>();
        String image = "spec: {template: {spec: {containers: [{name: main, image: 'shop:2'}]}}}";
        statusByPatch.put("{" + image + "}", 422);
        statusByPatch.put("{metadata: {annotations: {rejob.dev/rerun: '1'}}}", 403);
        statusByPatch.put("{metadata: {annotations: {rejob.dev/run: once}}, " + image + "}", 403);
        statusByPatch.forEach((patch, status) -> {
            Response response = SampleJobs.patch(place, name, patch);
            assertThat(response.status()).as(response.text()).isEqualTo(status);
            assertThat(response.message()).contains(remedy);
        });

        place.kubelet().succeed(name);
        Response kept =
                SampleJobs.patch(place, name, "{metadata: {annotations: {rejob.dev/run: once}}, " + image + "}");
        assertThat(image(kept)).as(kept.text()).isEqualTo("shop:1");
        assertThat(place.api().list("/apis/rejob.dev/v1/jobruns")).isEmpty();
    }

    private static Response change(Namespace place, String mode) {
        String name = "job-" + jobs++;
        SampleJobs.create(place, name, "annotations: {rejob.dev/on-change: " + mode + "}", "");
        place.kubelet().succeed(name);
        return SampleJobs.patch(place, name, SampleJobs.NEW_IMAGE);
    }

    private static String image(Response response) {
        return response.json().at("/spec/template/spec/containers/0/image").asText();
    }

    private static Response createdTwice(Namespace place) {
        String name = "job-" + jobs++;
        JobBuilder job = JobBuilder.job().setting("run", "when-changed").metadata("{name: " + name + "}");
        place.api().post(place.jobsPath(), job.json()).orThrow();
        place.kubelet().succeed(name);
        place.api().delete(place.jobPath(name)).orThrow();
        return place.api().post(place.jobsPath(), job.json());
    }
}

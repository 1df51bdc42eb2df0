package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.core.job.Markers;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Response;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Other people's webhooks make an unchanged manifest look changed, and a changed one be injected twice. */
class OtherWebhooksIT {
    private static final String POD = "/spec/template/spec";
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");

    enum Injection {
        /** Adds its container whether or not it is there. */
        SIDECAR(job -> job.withArray(POD + "/containers")
                .addObject()
                .put("name", "proxy")
                .put("image", "proxy:1")),
        RESOURCES(job -> job.withObject(POD + "/containers/0/resources/limits").put("memory", "64Mi")),
        MIRROR(job -> {
            ObjectNode main = job.withObject(POD + "/containers/0");
            main.put("image", main.path("image").asText().replaceFirst("^(mirror.example/)?", "mirror.example/"));
        }),
        /** Never the same twice. */
        STAMP(job -> job.withObject("/spec/template/metadata/annotations")
                .put("example.com/id", UUID.randomUUID().toString()));

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<ObjectNode> mutation;

        Injection(Consumer<ObjectNode> mutation) {
            this.mutation = mutation;
        }

        Mutator install(Site site, String operations) {
            return new Mutator(site.namespace, operations, (job, request) -> mutation.accept(job));
        }
    }

    record Scenario(Injection injection, String operations, Client client) {}

    private static Stream<Scenario> scenarios(String operations, Client... clients) {
        return Stream.of(Injection.values())
                .flatMap(injection -> Stream.of(clients).map(client -> new Scenario(injection, operations, client)));
    }

    @TestFactory
    Stream<DynamicTest> case14AnUnchangedManifestNeverRerunsAndAChangeIsInjectedOnce() {
        List<Scenario> all = Stream.concat(
                        scenarios("CREATE", Client.APPLY, Client.APPLY_SERVER_SIDE, Client.REPLACE),
                        scenarios("CREATE, UPDATE", Client.HELM_3, Client.APPLY_SERVER_SIDE, Client.REPLACE))
                .toList();
        // Every other one, shifted by one in the second half: each injection still meets each kind of request.
        Stream<Scenario> scenarios = Tier.pick(
                IntStream.range(0, all.size())
                        .filter(i -> (i + 2 * i / all.size()) % 2 == 0)
                        .mapToObj(all::get),
                all.stream());
        return SideBySide.each(scenarios, scenario -> {
            Site site = new Site();
            try (Mutator ignored = scenario.injection().install(site, scenario.operations())) {
                site.queue(scenario.client(), RECREATE);
                String first = site.job().uid();
                int containers = site.job().podSpec().path("containers").size();

                site.deploy(scenario.client(), RECREATE.metadata("{labels: {deploy: second}}"))
                        .orThrow();
                assertThat(site.job().uid()).isEqualTo(first);

                site.deploy(scenario.client(), RECREATE.image("shop:2")).orThrow();
                String second = site.job().uid();
                assertThat(site.image()).endsWith("shop:2");
                assertThat(site.job().podSpec().path("containers")).hasSize(containers);
                assertThat(site.job().annotation(Markers.TICKET)).isEmpty();

                site.deploy(scenario.client(), RECREATE.image("shop:2").metadata("{labels: {deploy: fourth}}"))
                        .orThrow();
                assertThat(site.job().uid()).isEqualTo(second);
                assertThat(site.records()).hasSize(1);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> case13AWebhookThatComesLaterWedgesNeitherLabelsNorFinalizers() {
        Stream<Scenario> scenarios =
                Stream.concat(scenarios("CREATE, UPDATE", Client.APPLY), scenarios("UPDATE", Client.APPLY));
        return SideBySide.each(scenarios, scenario -> {
            Site site =
                    new Site().queue(scenario.client(), JobBuilder.job().metadata("{finalizers: [example.com/hold]}"));
            JsonNode spec = site.job().spec();
            try (Mutator ignored = scenario.injection().install(site, scenario.operations())) {
                for (String mode : List.of("reject", "recreate", "protect")) {
                    site.patch(
                                    Api.MERGE_PATCH,
                                    "{metadata: {labels: {a: %s}, annotations: {rejob.dev/on-change: %s}}}"
                                            .formatted(mode, mode))
                            .orThrow();
                }
                assertThat(site.job().spec()).isEqualTo(spec);
                assertThat(site.job().labels()).containsEntry("a", "protect");

                site.namespace
                        .api()
                        .delete(site.namespace.jobPath(JobBuilder.NAME))
                        .orThrow();
                site.patch(Api.MERGE_PATCH, "{metadata: {finalizers: null}}").orThrow();
                assertThat(site.namespace
                                .api()
                                .get(site.namespace.jobPath(JobBuilder.NAME))
                                .status())
                        .isEqualTo(404);
                assertThat(site.records()).isEmpty();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> case12AQueueingSystemSchedulesAndResumesUntouched() {
        return SideBySide.each(Tier.modes(), mode -> {
            Site site = new Site().queue(JobBuilder.job(mode).spec("{suspend: true}"));

            Response response = site.patch(
                    Api.MERGE_PATCH,
                    "{spec: {suspend: false, template: {spec: {tolerations: [{key: spot, operator: Exists}], nodeSelector: {pool: a}}}}}");

            response.orThrow();
            assertThat(response.warnings()).isEmpty();
            assertThat(site.kubelet
                            .awaitPod(JobBuilder.NAME)
                            .at("/spec/nodeSelector/pool")
                            .asText())
                    .isEqualTo("a");
            assertThat(site.runs()).isEqualTo(1);
        });
    }
}

package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.cli.Cli;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The cluster will not take the new Job. That is found out before the delete, or else everyone is told why. */
class RefusedCreateIT {
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");

    @TestFactory
    Stream<DynamicTest> scenarios() {
        Map<String, Runnable> scenarios = new LinkedHashMap<>();
        Stream.of(Client.APPLY, Client.HELM_3)
                .forEach(client ->
                        scenarios.put(client + " learns why its Job is missing", () -> refusedAfterTheDelete(client)));
        scenarios.put("the refusal quotes an argument", RefusedCreateIT::refusedWithAnArgument);
        scenarios.put("a rival takes the freed quota slot", RefusedCreateIT::rivalTakesTheSlot);
        scenarios.put("annotations are allow-listed", RefusedCreateIT::annotationsAreAllowListed);
        scenarios.put("Rejob's account is barred", RefusedCreateIT::rejobIsBarred);
        scenarios.put("one quota is full and one is over", RefusedCreateIT::twoQuotas);
        return SideBySide.each(
                scenarios.keySet().stream(), name -> scenarios.get(name).run());
    }

    private static void annotationsAreAllowListed() {
        Site site = new Site().queue(Client.APPLY_SERVER_SIDE, RECREATE);
        AdmissionPolicy.onCreate(
                site,
                "object.metadata.annotations.all(key, key == 'rejob.dev/on-change')",
                site.namespace,
                RECREATE.setting("other", ""));

        site.assertRefused("annotation rejob.dev/ticket", AdmissionPolicy.MESSAGE);
    }

    private static void rejobIsBarred() {
        Site site = new Site().queue(RECREATE);
        AdmissionPolicy.onCreate(
                site,
                "request.userInfo.username != '" + Sandbox.ACCOUNT + "'",
                site.namespace.as(Sandbox.ACCOUNT),
                RECREATE);

        site.assertRefused("Rejob's own service account", AdmissionPolicy.MESSAGE);
    }

    private static void twoQuotas() {
        Site site = new Site().queue(RECREATE);
        site.apply(JobBuilder.job().metadata("{name: second}")).orThrow();
        limitJobs(site, "full", 2, 2);
        limitJobs(site, "over", 1, 2);

        // The API server names either.
        for (int i = 0; i < 8; i++) {
            site.assertRefused("exceeded quota: over");
        }

        limitJobs(site, "over", 2, 2);
        Wait.until("admission to see the quota", () -> site.setImage("shop:2").succeeded());
        assertThat(site.image()).isEqualTo("shop:2");
    }

    private static void refusedAfterTheDelete(Client client) {
        Site site = new Site().queue(client, RECREATE);
        AdmissionPolicy.onCreate(
                site,
                "request.dryRun && object.metadata.name != 'canary'",
                site.namespace,
                RECREATE.metadata("{name: canary}"));

        Result result = site.deploy(client, RECREATE.image("shop:2"));

        assertThat(result.succeeded()).isFalse();
        assertToldEverywhere(site, result.stderr(), AdmissionPolicy.MESSAGE);
    }

    private static void refusedWithAnArgument() {
        Site site = new Site().queue(RECREATE.args("adduser", "app", "monkfish"));
        AdmissionPolicy.onCreate(
                site.namespace,
                "request.dryRun && object.metadata.name != 'canary'",
                "'no Job for ' + object.spec.template.spec.containers[0].args[2]",
                site.namespace,
                RECREATE.args("a", "b", "c").metadata("{name: canary}"));

        assertThat(site.setImage("shop:2").succeeded()).isFalse();

        assertThat(site.awaitEvent("SwapUnfinished")).contains("no Job for ***");
        assertThat(site.records().toString()).contains("no Job for ***");
        assertThat(Sandbox.shared().logs()).doesNotContain("monkfish");
    }

    /** Rejob tries until the request's time is all but over, so on a slow machine the client may not hear why. */
    private static void rivalTakesTheSlot() {
        for (int seconds = 12; ; seconds += 6) {
            Site site = new Site().queue(RECREATE);
            String output = changeWhileARivalTakesTheSlot(site, seconds);
            if (output.contains("exceeded quota: jobs") || seconds == 30) {
                assertToldEverywhere(site, output, "exceeded quota: jobs");
                return;
            }
            if (!site.namespace.api().answers(site.namespace.jobPath(JobBuilder.NAME))) {
                assertThat(site.awaitEvent("SwapUnfinished")).contains("rejob restore");
            }
        }
    }

    private static String changeWhileARivalTakesTheSlot(Site site, int seconds) {
        limitJobs(site, "jobs", 1, 1);
        AtomicBoolean taken = new AtomicBoolean();
        try (Mutator ignored = new Mutator(site.namespace, "CREATE", (job, request) -> {
            if (!request.path("dryRun").asBoolean() && !taken.getAndSet(true)) {
                ObjectNode rival = JobBuilder.job().metadata("{name: rival}").json();
                Wait.until(
                        "the slot",
                        () -> site.namespace
                                .api()
                                .post(site.namespace.jobsPath(), rival)
                                .succeeded());
            }
        })) {
            Result result = site.apply(RECREATE.image("shop:2"), "--request-timeout=" + seconds + "s");
            assertThat(result.succeeded()).isFalse();
            return result.stderr();
        }
    }

    private static void assertToldEverywhere(Site site, String clientOutput, String cause) {
        String restore = "rejob restore -n " + site.namespace.name() + " migrate";
        assertThat(clientOutput).contains(cause, restore);
        assertThat(site.awaitEvent("SwapUnfinished")).contains(cause, restore);
        assertThat(Cli.piped(site.namespace, "", "history").orThrow().stdout()).contains(cause, restore);
    }

    private static void limitJobs(Site site, String name, int limit, int used) {
        site.namespace.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: %s}, spec: {hard: {count/jobs.batch: %d}}}"
                        .formatted(name, limit));
        Wait.until("the quota to count", () -> {
            JsonNode status = site.namespace
                    .api()
                    .get(site.namespace.path("resourcequotas/" + name))
                    .orThrow()
                    .path("status");
            return status.path("hard").path("count/jobs.batch").asInt() == limit
                    && status.path("used").path("count/jobs.batch").asInt() == used;
        });
    }
}

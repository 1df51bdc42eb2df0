package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each mode with each client. Subclasses choose the control plane. */
abstract class ClientMatrix {
    abstract Sandbox sandbox();

    /** A control plane tells clients apart only by their requests: a patch, a PUT or a server-side apply. */
    List<Client> clients() {
        return Tier.pick(List.of(Client.APPLY, Client.REPLACE, Client.HELM_4), List.of(Client.values()));
    }

    @TestFactory
    Stream<DynamicTest> recreateRunsEachChangeOnceAndNoChangeNever() {
        return SideBySide.each(clients().stream(), client -> {
            JobBuilder base = JobBuilder.job("recreate");
            Site site = new Site(sandbox().namespace()).complete(client, base.env("OLD_FLAG", "on"));
            List<JobBuilder> upgrades =
                    List.of(base.env("OLD_FLAG", "on").image("shop:2"), base.image("shop:3"), base.image("shop:4"));
            for (JobBuilder upgrade : upgrades) {
                String before = site.job().uid();

                Result result = site.deploy(client, upgrade).orThrow();

                Job job = site.job();
                assertThat(result.stderr()).contains("was replaced");
                assertThat(job.uid()).isNotEqualTo(before);
                assertThat(site.container().path("image"))
                        .isEqualTo(upgrade.document().podSpec().at("/containers/0/image"));
                assertThat(job.annotations()).doesNotContainKeys(Markers.ALL.toArray(String[]::new));
                assertThat(job.metadata().path("managedFields").findValuesAsText("manager"))
                        .noneMatch(manager -> manager.startsWith("rejob"));
                site.kubelet.succeed(JobBuilder.NAME);
                assertThat(site.job().status().path("succeeded").asInt()).isEqualTo(1);
            }
            if (client != Client.SET_IMAGE) {
                assertThat(site.container().path("env").findValuesAsText("name"))
                        .containsExactly("DB_URI");
            }

            assertThat(site.deploy(client, upgrades.get(2)).orThrow().stderr()).doesNotContain("was replaced");
            assertThat(site.runs()).isEqualTo(4);
        });
    }

    @TestFactory
    Stream<DynamicTest> keepSucceedsAndRunsNothing() {
        return SideBySide.each(clients().stream(), client -> {
            Site site = new Site(sandbox().namespace())
                    .complete(client, JobBuilder.job("keep").env("OLD_FLAG", "on"));
            JsonNode spec = site.job().spec();

            for (String image : List.of("shop:2", "shop:3")) {
                Result result =
                        site.deploy(client, JobBuilder.job("keep").image(image)).orThrow();
                assertThat(result.stderr()).contains("was kept", "not applied", "shop:1 -> " + image);
            }

            assertThat(site.job().spec()).isEqualTo(spec);
            assertThat(site.runs()).isEqualTo(1);
        });
    }

    @Test
    void theCallReturnsTheNewJob() {
        Site site = new Site(sandbox().namespace()).queue(JobBuilder.job("recreate"));
        for (int version = 2; version <= 9; version++) {
            Job returned = new Job((ObjectNode) site.setImage("shop:" + version).orThrow());

            assertThat(returned.uid()).isEqualTo(site.job().uid());
            assertThat(returned.podSpec().at("/containers/0/image").asText()).isEqualTo("shop:" + version);
        }
        // Each was replaced as soon as it was created, and the last must still get its pod.
        assertThat(site.kubelet
                        .awaitPod(JobBuilder.NAME)
                        .at("/spec/containers/0/image")
                        .asText())
                .isEqualTo("shop:9");
        assertThat(site.runs()).isEqualTo(9);
    }
}

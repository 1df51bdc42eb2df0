package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.core.run.WaitingDeploy;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Retried;
import dev.rejob.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Sends one random history of manifests to two namespaces: as updates, and as deletes and creates. The same Jobs must get a
 * pod in both. The manual promises that for a named Job, but for one step, which the histories leave out: to deploy a
 * failed Job again, unchanged, retries it only if it is created anew.
 */
class UpdatesAndCreatesAgreeIT {
    private static final int STEPS = 14;

    /** The pod of a bad one fails. */
    private static final List<String> IMAGES = List.of("shop:1", "shop:2", "shop:3", "bad:4", "bad:5");

    private record Step(String image, int token) {}

    private record History(String run, String onRevert, int seed) {}

    @TestFactory
    Stream<DynamicTest> theSameJobsGetAPod() {
        Stream<History> histories = IntStream.range(0, Tier.pick(1, 6))
                .boxed()
                .flatMap(seed -> Stream.of(
                        new History("when-changed", "recreate", seed),
                        new History("when-changed", "keep", seed),
                        new History("once", "recreate", seed)));
        return SideBySide.each(histories, UpdatesAndCreatesAgreeIT::play);
    }

    @Test
    void aRollbackAfterARetriedFailureIsHeldBackBothWays() {
        List<Step> steps = Stream.of("shop:1 1", "shop:2 1", "bad:5 2", "shop:1 2", "bad:4 2", "bad:4 3", "shop:1 3")
                .map(step -> new Step(step.split(" ", -1)[0], Integer.parseInt(step.split(" ", -1)[1])))
                .toList();

        assertThat(play("when-changed", "keep", steps)).containsExactly("shop:1", "shop:2", "bad:5", "bad:4", "bad:4");
    }

    private static void play(History history) {
        Random random = new Random(history.toString().hashCode());
        List<Step> steps = new ArrayList<>(List.of(new Step("shop:1", 0)));
        while (steps.size() < STEPS) {
            Step last = steps.get(steps.size() - 1);
            Step next = new Step(
                    IMAGES.get(random.nextInt(IMAGES.size())), last.token() + (random.nextInt(5) == 0 ? 1 : 0));
            // An unchanged update leaves a failed Job as it is, where a create runs it.
            if (!next.equals(last) || !next.image().startsWith("bad")) {
                steps.add(next);
            }
        }
        Step unchanged = new Step("shop:9", steps.get(STEPS - 1).token());
        steps.addAll(List.of(unchanged, unchanged));

        assertThat(play(history.run(), history.onRevert(), steps))
                .as("some deploys ran, and some did not")
                .hasSizeBetween(2, steps.size() - 1);
    }

    /** Returns the images that got a pod. */
    private static List<String> play(String run, String onRevert, List<Step> steps) {
        try (RunSite updated = new RunSite(Sandbox.shared().namespace());
                RunSite created = new RunSite(Sandbox.shared().namespace())) {
            for (int i = 0; i < steps.size(); i++) {
                JobBuilder job = RunSite.job(run)
                        .setting("on-revert", onRevert)
                        .setting("rerun", "t" + steps.get(i).token())
                        .image(steps.get(i).image());

                apply(updated, job);
                created.again(job);

                assertThat(updated.images())
                        .as(
                                "the pods of updates, against those of creates, after %s.%n%s%n%s",
                                steps.subList(0, i + 1), reasons(updated), reasons(created))
                        .isEqualTo(created.images());
            }
            return updated.images();
        }
    }

    private static List<JsonNode> reasons(RunSite site) {
        return site
                .namespace
                .api()
                .get("/apis/rejob.dev/v1/namespaces/" + site.namespace.name() + "/jobruns/" + JobBuilder.NAME)
                .json()
                .at("/spec/runs")
                .findValues("occasion")
                .stream()
                .<JsonNode>map(occasion -> ((ObjectNode) occasion).retain("reason", "continues"))
                .toList();
    }

    private static void apply(RunSite site, JobBuilder job) {
        String path = site.namespace.jobPath(JobBuilder.NAME) + "?fieldManager=pipeline";
        Retried.call(WaitingDeploy.RETRIES, () -> site.namespace.api().patch(path, Api.APPLY_PATCH, job.json()))
                .response()
                .orThrow();
        site.awaitEnd(JobBuilder.NAME);
    }
}

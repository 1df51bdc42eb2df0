package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.core.job.Job;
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

    private static void play(History history) {
        Random random = new Random(history.toString().hashCode());
        List<String> sent = new ArrayList<>();
        try (RunSite updated = new RunSite(Sandbox.shared().namespace());
                RunSite created = new RunSite(Sandbox.shared().namespace())) {
            int token = 0;
            while (sent.size() < STEPS) {
                String image = IMAGES.get(random.nextInt(IMAGES.size()));
                boolean newToken = random.nextInt(5) == 0;
                if (!newToken && !sent.isEmpty() && standsFailed(updated, image)) {
                    continue;
                }
                token += newToken ? 1 : 0;
                JobBuilder job = RunSite.job(history.run())
                        .setting("on-revert", history.onRevert())
                        .setting("rerun", "t" + token)
                        .image(image);
                sent.add(image + " t" + token);

                apply(updated, job);
                created.again(job);

                assertThat(updated.images())
                        .as("the pods of updates, against those of creates, after %s", sent)
                        .isEqualTo(created.images());
            }
            assertThat(updated.images())
                    .as("some deploys ran, and some did not")
                    .hasSizeBetween(2, STEPS - 1);
        }
    }

    private static boolean standsFailed(RunSite site, String image) {
        Job live = site.job();
        return live.phase() == Job.Phase.FAILED
                && live.podSpec().at("/containers/0/image").asText().equals(image);
    }

    private static void apply(RunSite site, JobBuilder job) {
        String path = site.namespace.jobPath(JobBuilder.NAME) + "?fieldManager=pipeline";
        Retried.call(WaitingDeploy.RETRIES, () -> site.namespace.api().patch(path, Api.APPLY_PATCH, job.json()))
                .response()
                .orThrow();
        site.awaitEnd(JobBuilder.NAME);
    }
}

package dev.rejob.core.watch;

import static dev.rejob.core.watch.WatchSamples.KEY;
import static dev.rejob.core.watch.WatchSamples.NOON;
import static dev.rejob.core.watch.WatchSamples.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineTest {
    private static final ConfigSource SOURCE = WatchSamples.configMap("a");
    private static final Map<ConfigSource, Reading> MISSING = Map.of(SOURCE, Reading.missing(false));

    private final Workload job = job("u1", 0);
    private final Baseline first = Baseline.first(job, content("old", -10), KEY);

    @Test
    void aMissingSourceKeepsItsDigest() {
        Baseline meanwhile = first.carriedTo(job, MISSING, KEY).accepting(MISSING);

        assertThat(meanwhile.changed(MISSING)).isEmpty();
        assertThat(changed(meanwhile, job, content("old", 60))).isFalse();
        assertThat(changed(meanwhile, job, content("new", 60))).isTrue();
    }

    @Test
    void aSourcesFirstAppearanceIsNoChange() {
        assertThat(changed(Baseline.first(job, MISSING, KEY), job, content("new", 60)))
                .isFalse();
    }

    @Test
    void aSourceThatIsNoLongerWatchedIsForgotten() {
        assertThat(changed(first.carriedTo(job, Map.of(), KEY), job, content("new", 60)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"new, 99, false", "new, 100, false", "new, 101, true", "old, 101, false"})
    void aNewJobHasSeenWhatWasWrittenBeforeIt(String digest, int written, boolean changed) {
        assertThat(changed(first, job("u2", 100), content(digest, written))).isEqualTo(changed);
    }

    @Test
    void rejobsOwnChecksumIsNoNewTemplateAndAnyOtherChangeIs() {
        Baseline baseline = Baseline.first(deployment("", "app:1"), content("old", -10), KEY);
        String checksum = ", annotations: {rejob.dev/config-checksum: x}";

        assertThat(changed(baseline, deployment(checksum, "app:1"), content("new", 50)))
                .isTrue();
        assertThat(changed(baseline, deployment(checksum, "app:2"), content("new", 50)))
                .isFalse();
        assertThat(changed(baseline, deployment(", annotations: {restartedAt: x}", "app:1"), content("new", 50)))
                .isFalse();
        assertThat(changed(baseline, deployment(checksum, "app:2"), content("new", 150)))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"-1, false", "0, true", "5, true", "6, false"})
    void aChangeSoonAfterTheWorkloadMayBeTheSameDeploy(int written, boolean sameDeploy) {
        assertThat(first.changedWithin(Duration.ofSeconds(5), content("new", written))
                        .isPresent())
                .isEqualTo(sameDeploy);
    }

    @Test
    void aPodThatStartedFirstIsRememberedUntilTheJobIsReplaced() {
        Duration settle = Duration.ofSeconds(5);
        Baseline stored =
                Baseline.decode(first.withPodStarted().encode(KEY), KEY).orElseThrow();

        assertThat(stored.carriedTo(job, content("new", 2), KEY).changedWithin(settle, content("new", 2)))
                .isEmpty();
        assertThat(stored.carriedTo(job("u2", 100), content("new", 102), KEY)
                        .changedWithin(settle, content("new", 102)))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"0, 4, true", "0, 5, true", "0, 6, false", "-1, 4, false"})
    void aPodHasMissedAChangeIfItIsNewAndStartedFirst(int created, int started, boolean missed) {
        var pod = object(
                "metadata: {creationTimestamp: '%s'}, status: {initContainerStatuses: [{lastState: {terminated: {startedAt: '%s'}}}]}"
                        .formatted(NOON.plusSeconds(created), NOON.plusSeconds(started)));

        assertThat(PodStart.between(pod, NOON, NOON.plusSeconds(5))).isEqualTo(missed);
    }

    @Test
    void aRepeatedStepHasTheSameChecksumAndNoOtherStepHas() {
        assertThat(first.checksum("7", content("new", 50), KEY))
                .isEqualTo(first.checksum("7", content("new", 60), KEY))
                .isNotEqualTo(first.checksum("7", content("newer", 50), KEY))
                .isNotEqualTo(first.checksum("9", content("new", 50), KEY))
                .isNotEqualTo(first.checksum("7", content("new", 50), WatchSamples.key(2)));
    }

    @Test
    void onlyItsOwnFormatAndKeyAreRead() {
        String text = first.encode(KEY);

        assertThat(text)
                .isEqualTo(
                        "{'v':1,'key':'%s','incarnation':'u1','since':'2030-01-01T12:00:00Z','owned':false,'started':false,'digests':{'configmap/a':'old'}}"
                                .replace('\'', '"'),
                        KEY.id());
        assertThat(Baseline.decode(text, KEY)).contains(first);
        assertThat(Baseline.decode(text, WatchSamples.key(2))).isEmpty();
        assertThat(Baseline.decode(text.replace("\"v\":1", "\"v\":2"), KEY)).isEmpty();
        assertThat(Baseline.decode(text.substring(0, 40), KEY)).isEmpty();
        assertThat(Baseline.decode("", KEY)).isEmpty();
    }

    private static boolean changed(Baseline baseline, Workload workload, Map<ConfigSource, Reading> readings) {
        return !baseline.carriedTo(workload, readings, KEY).changed(readings).isEmpty();
    }

    private static Map<ConfigSource, Reading> content(String digest, int written) {
        return Map.of(SOURCE, new Reading(digest, NOON.plusSeconds(written), false));
    }

    private static Workload job(String uid, int created) {
        return new Workload(
                WorkloadName.Kind.JOB,
                object("metadata: {uid: %s, creationTimestamp: '%s'}".formatted(uid, NOON.plusSeconds(created))));
    }

    /** Its manager last wrote it after 100 s, and Rejob after 200 s. */
    private static Workload deployment(String templateMetadata, String image) {
        String entry = "{manager: %s, time: '%s', fieldsV1: {'f:spec': {'f:template': {}}}}";
        return new Workload(
                WorkloadName.Kind.DEPLOYMENT,
                object(
                        "metadata: {uid: d, managedFields: [%s, %s]}, spec: {template: {metadata: {labels: {}%s}, spec: {image: '%s'}}}"
                                .formatted(
                                        entry.formatted("helm", NOON.plusSeconds(100)),
                                        entry.formatted(Workload.MANAGER, NOON.plusSeconds(200)),
                                        templateMetadata,
                                        image)));
    }
}

package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunMemoryTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final RunMemory BLANK = RunMemory.blank("migrate", "now");

    private static Job job(int number, String condition) {
        return JobBuilder.job()
                .metadata("{uid: u%d, creationTimestamp: '%s'}".formatted(number, NOW.plusSeconds(number * 10L)))
                .set(
                        "/status",
                        "{conditions: [{type: '%s', status: 'True', lastTransitionTime: '%s'}]}"
                                .formatted(condition, NOW.plusSeconds(number * 10L + 5)))
                .document();
    }

    private static RunMemory seeing(Job... jobs) {
        RunMemory memory = BLANK;
        for (Job job : jobs) {
            memory = memory.withObserved(job, true, JobDetails.NONE, NOW);
        }
        return memory;
    }

    @Test
    void theSuccessOutlastsTheListOfRuns() {
        RunMemory memory = seeing(IntStream.range(0, 30)
                .mapToObj(i -> job(i, i == 0 ? "Complete" : "Failed"))
                .toArray(Job[]::new));
        assertThat(memory.runs()).hasSize(10).allMatch(run -> run.outcome() == State.Failed);
        assertThat(memory.success().orElseThrow().uid()).isEqualTo("u0");
    }

    @Test
    void anOldJobThatIsSeenLateIsNotTheLatest() {
        assertThat(seeing(job(2, "Failed"), job(1, "Complete")).runs())
                .extracting(RecordedRun::uid)
                .containsExactly("u2", "u1");
    }

    @Test
    void aSecondSightChangesNothing() {
        Job skipped = SkipMark.skip(job(3, "Complete"), "u1", "", "");
        RunMemory memory = seeing(job(1, "Complete"), job(2, ""), skipped);
        assertThat(Stream.of(job(1, "Complete"), job(2, ""), skipped)
                        .map(job -> memory.withObserved(job, true, JobDetails.NONE, NOW.plusSeconds(99))))
                .containsOnly(memory);
        assertThat(memory.skips().count()).isEqualTo(1);
    }

    @Test
    void aJobWithoutPodsIsNoSuccessWithOrWithoutItsMark() {
        Job skipped = SkipMark.skip(job(1, "Complete"), "u0", "", "");
        assertThat(seeing(skipped, skipped.withoutAnnotation(Markers.SKIPPED)).runs())
                .isEmpty();
    }

    @Test
    void aJobThatWentUnseenIsUnknownAndOneThatWasSeenOffIsStopped() {
        RunMemory running = seeing(job(1, ""));
        RunMemory deleting = running.withEnding("u1", RunResult.of(State.Deleting, NOW));
        assertThat(running.withJobGone(running.latest().orElseThrow(), List.of(), NOW)
                        .latestIs(State.Unknown))
                .isTrue();
        assertThat(deleting.withJobGone(deleting.latest().orElseThrow(), List.of(), NOW)
                        .latestIs(State.Stopped))
                .isTrue();
    }

    @Test
    void aDeleteThatNeverHappenedLapses() {
        RunMemory deleting = seeing(job(1, "")).withEnding("u1", RunResult.of(State.Deleting, NOW));
        assertThat(deleting.withObserved(job(1, ""), true, JobDetails.NONE, NOW.plusSeconds(1))
                        .latestIs(State.Deleting))
                .isTrue();
        assertThat(deleting.withObserved(job(1, ""), true, JobDetails.NONE, NOW.plusSeconds(41))
                        .latestIs(State.Running))
                .isTrue();
        assertThat(deleting.withObserved(job(1, "Complete"), true, JobDetails.NONE, NOW.plusSeconds(1))
                        .success())
                .isPresent();
    }

    @Test
    void aFinishedJobFromAForgottenMemoryStaysForgotten() {
        Job forgotten = new Stamp("migrate", "before", "").onto(job(1, "Complete"));
        assertThat(seeing(forgotten)).isEqualTo(BLANK);
        assertThat(BLANK.withVanished(forgotten, true, NOW)).isEqualTo(BLANK);
        assertThat(seeing(new Stamp("another-key", "before", "").onto(job(1, "Complete")))
                        .success())
                .isPresent();
    }

    @Test
    void aSuccessCountsOnceASettingArrivesWhileItsJobIsThere() {
        RunMemory history = BLANK.withObserved(job(1, "Complete"), false, JobDetails.NONE, NOW);
        assertThat(history.success()).isEmpty();
        assertThat(history.needsFetch(job(1, ""))).isTrue();
        assertThat(history.withObserved(job(1, "Complete"), true, JobDetails.NONE, NOW)
                        .success())
                .isPresent();
    }

    @Test
    void aJobTakesItsOwnRequestAndEndsTheOthersForItsName() {
        Function<String, RunRequest> request = id -> new RunRequest(
                id,
                id.equals("c") ? "other" : "migrate",
                NOW,
                "user-" + id,
                "",
                "",
                List.of(),
                Optional.empty(),
                RunContext.UNSEEN);
        RunMemory memory = BLANK.withAdmitted(request.apply("a"))
                .withAdmitted(request.apply("b"))
                .withAdmitted(request.apply("c"))
                .withObserved(new Stamp("migrate", "now", "a").onto(job(0, "")), true, JobDetails.NONE, NOW);
        assertThat(memory.latest().orElseThrow().request().user()).isEqualTo("user-a");
        assertThat(memory.admitted()).containsExactly(request.apply("c"));
    }

    @Test
    void doubtComesOnTopWhateverTheClocksSay() {
        assertThat(seeing(job(5, "Complete"))
                        .markUnknown(RunRequest.unseen("migrate", "", NOW))
                        .latestIs(State.Unknown))
                .isTrue();
    }

    private static Pod pod(Pod.State state) {
        return new Pod("p", state, false, "", List.of());
    }

    @ParameterizedTest
    @CsvSource({
        // The pod at the delete, the pod once the Job is gone, and the outcome
        "RUNNING, SUCCEEDED, Unknown",
        "RUNNING, ,          Unknown",
        "RUNNING, RUNNING,   Deleting",
        "RUNNING, FAILED,    Stopped",
        "QUEUED,  SUCCEEDED, Unknown",
        "QUEUED,  QUEUED,    Deleting",
        "QUEUED,  ,          Stopped",
        "STUCK,   ,          Stopped"
    })
    void aPodThatOutlivesItsJobMayHaveDoneTheWork(Pod.State atDelete, Pod.State afterwards, State outcome) {
        RunMemory deleting =
                seeing(job(1, "")).withEnding("u1", RunResult.of(State.Deleting, NOW, List.of(pod(atDelete))));
        List<Pod> left = Stream.ofNullable(afterwards).map(RunMemoryTest::pod).toList();
        assertThat(deleting.withJobGone(deleting.latest().orElseThrow(), left, NOW)
                        .latestIs(outcome))
                .isTrue();
    }

    @Test
    void aRunThatOutlastsALaterSuccessIsTheLatestEvenWithinTheSecond() {
        RunMemory memory = seeing(job(1, ""), job(2, "Complete"));
        Instant sameSecond = memory.success().orElseThrow().result().time().plusMillis(300);
        assertThat(memory.withJobGone(memory.latest().orElseThrow(), List.of(), sameSecond)
                        .latestIs(State.Unknown))
                .isTrue();
    }

    @Test
    void aJobThatWasSuspendedForManyRunsIsTheLatestOnceItEnds() {
        Job late = job(0, "Complete")
                .edit(json -> json.withObject("/status/conditions/0")
                        .put("lastTransitionTime", NOW.plusSeconds(999).toString()));
        RunMemory memory = seeing(IntStream.range(0, 15)
                .mapToObj(i -> job(i, i == 0 ? "" : "Complete"))
                .toArray(Job[]::new));
        assertThat(memory.withObserved(late, true, JobDetails.NONE, NOW)
                        .success()
                        .orElseThrow()
                        .uid())
                .isEqualTo("u0");
    }

    @Test
    void onlyWhatKeepsAOnceJobFromRunningAgainIsNeverUnused() {
        Instant later = NOW.plusSeconds(999);
        RunMemory unknown = BLANK.markUnknown(RunRequest.unseen("migrate", "", NOW));
        assertThat(List.of(
                        seeing(job(1, "Failed")),
                        seeing(job(1, "Failed")).markOnce(),
                        seeing(job(1, "Complete")),
                        unknown))
                .allMatch(memory -> memory.unusedSince(later))
                .noneMatch(memory -> memory.unusedSince(NOW.minusSeconds(1)));
        assertThat(List.of(
                        seeing(job(1, "Complete")).markOnce(),
                        seeing(job(1, "")),
                        seeing(job(1, "Complete"), SkipMark.skip(job(200, "Complete"), "u1", "", "")),
                        unknown.markOnce()))
                .noneMatch(memory -> memory.unusedSince(later));
    }

    @Test
    void oldPodsFindTheirSuccessUnderABlanketHoweverManyRunsHaveFailedSince() {
        RunMemory memory = BLANK;
        for (int i = 0; i < 30; i++) {
            memory = memory.withObserved(job(i, i == 0 ? "Complete" : "Failed"), false, JobDetails.NONE, NOW);
        }

        assertThat(memory.runs().get(10).outcome()).isEqualTo(State.Succeeded);
        assertThat(memory.runs()).hasSize(11);
    }

    @Test
    void aSuccessNamesTheVersionAtWhichToReadItsEvidenceUnlessItsJobHasBeenWrittenSince() {
        Function<Integer, String> version = seconds -> seeing(job(1, "Complete")
                        .editMetadata(metadata -> metadata.put("resourceVersion", "7")
                                .set(
                                        "managedFields",
                                        Trees.yaml("{m: [{time: '%s'}, {subresource: status, time: '%s'}]}"
                                                        .formatted(NOW.plusSeconds(seconds), NOW.plusSeconds(16)))
                                                .get("m"))))
                .installation()
                .orElseThrow()
                .version();

        assertThat(version.apply(10)).isEqualTo("7");
        assertThat(version.apply(16)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "migrate-x7k2p, migrate-",
        "migrate-3f2a1c9-presync-1767268800, migrate-",
        "migrate-1.2.0-postsync-1767268800, migrate-",
        "migrate--sync-1767268800, migrate-",
        "migrate-by-hand, migrate-by-hand"
    })
    void aNameThatKubernetesOrArgoCdMadeUpIsNoPartOfTheKey(String name, String key) {
        Job job = JobBuilder.job()
                .metadata("{generateName: migrate-, name: " + name + "}")
                .document();
        assertThat(job.baseName()).isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource({
        "migrate,migrate",
        "migrate-,migrate\\.[0-9a-f]{10}",
        "Team/DB_init,team-db-init\\.[0-9a-f]{10}",
        "_,key\\.[0-9a-f]{10}"
    })
    void anyKeyGivesTheNameOfAnObject(String key, String name) {
        assertThat(new RunKey("shop", key).objectName()).matches(name);
    }
}

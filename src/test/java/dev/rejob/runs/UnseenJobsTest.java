package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.decision.Hold;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.decision.Verdict;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.JobDetails;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunContext;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunRequest;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.core.run.Target;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Events;
import dev.rejob.kube.KeySecret;
import dev.rejob.kube.Reply;
import dev.rejob.sandbox.Trees;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A create that arrives while the watch is behind, on a cluster that has only a JobRun. */
class UnseenJobsTest {
    private static final Instant RAN = Instant.parse("2026-01-01T12:00:00Z");
    private static final JobBuilder JOB = JobBuilder.job()
            .setting("run", "when-changed")
            .setting("run-key", "k")
            .metadata("{namespace: shop, name: m-3}");

    private final ArrayNode pods = Json.array();
    private final RunStore store = new RunStore(
            this::answer,
            new Events(this::answer, Clock.systemUTC()),
            () -> Policy.NONE,
            Caches.NONE,
            RunStore.Options.of("rejob", SwapLimits.DEFAULT));
    private final ObjectNode keySecret = KeySecret.fill(Json.object(), KeySecret.newKey());
    private final List<String> lists = new ArrayList<>();
    private JsonNode jobRun;

    /** What the watch does between the write of the marker and its arrival. */
    private Runnable beforeMarker = () -> {};

    private boolean watchIsBehind;
    private boolean markerIsRefused;
    private boolean claimsAreUnreadable;

    /** A Job that is stored only at the moment when its whole document is read. */
    private Job fleeting;

    @BeforeEach
    void succeedOnce() {
        store.marker.began(RAN.minusSeconds(1));
        RunRequest admitted =
                new RunRequest("decided", "m-1", RAN, "", "", "", List.of(), Optional.empty(), RunContext.UNSEEN);
        Job first = stored("m-1", "first")
                .edit(json -> json.set("status", Trees.yaml("{conditions: [{type: Complete, status: 'True'}]}")));
        RunInputs inputs = new InputReader(null, KeySecret.keyIn(keySecret)).specOf(first);
        RunMemory memory = RunMemory.blank("k", "id")
                .withObserved(first, true, JobDetails.NONE, RAN)
                .withRequest("first", request -> admitted.withInputs(Optional.of(inputs)))
                .in(KnownInstallation.BLANK.atSuccess(Target.of(List.of()), false));
        store.jobRuns.write(
                new JobRuns.Stored(new RunKey("shop", "k"), memory, "", "", Json.object(), false),
                memory,
                Deadline.after(Duration.ofMinutes(1)));
    }

    private Reply answer(Call call, Deadline deadline) {
        if (call.path().contains("jobruns")) {
            jobRun = call.body() == null ? jobRun : call.body();
            return new Reply(call, 200, jobRun);
        }
        if (call.path().contains(WatchMarker.NAME)) {
            if (markerIsRefused) {
                return new Reply(call, 403, Json.object());
            }
            beforeMarker.run();
            if (!watchIsBehind) {
                store.marker.delivered(new Job((ObjectNode) call.body())
                        .editMetadata(
                                metadata -> metadata.put("namespace", "rejob").put("name", WatchMarker.NAME)));
            }
            return new Reply(call, 200, Json.object());
        }
        if (claimsAreUnreadable && call.path().endsWith("/persistentvolumeclaims")) {
            return new Reply(call, 500, Json.object());
        }
        if (call.path().endsWith("/jobs")) {
            lists.add(call.path());
        }
        if (call.path().contains("/jobs/")) {
            boolean found =
                    fleeting != null && call.path().endsWith(fleeting.name()) && !call.equals(call.metadataOnly());
            return found ? new Reply(call, 200, fleeting.json()) : new Reply(call, 404, Json.object());
        }
        JsonNode items = call.path().endsWith("/pods") ? pods : Json.array();
        JsonNode list = Json.object().set("items", items);
        return new Reply(call, 200, call.path().contains("secrets") ? keySecret : list);
    }

    private static Job stored(String name, String uid) {
        return JOB.metadata("{name: %s, uid: %s, creationTimestamp: '%s'}".formatted(name, uid, RAN))
                .document();
    }

    private static Settings settings() {
        return Policy.NONE.resolve(JobRequest.subjectOf(JOB.document(), Requester.NOBODY, Map.of()));
    }

    private Launcher.Decided decide() {
        return new Launcher(store)
                .decide(
                        new JobRequest.Create(JOB.document(), Requester.NOBODY, false),
                        settings(),
                        Deadline.after(Duration.ofMinutes(1)));
    }

    private RunFacts lookUp() {
        Launcher.Decided decided = decide();
        assertThat(lostRace(decided)).isFalse();
        return decided.facts().runs(settings());
    }

    private boolean lostRace(Launcher.Decided decided) {
        return new Launcher(store).carryOut(decided).verdict().waitsFor(Hold.For.NEW_FACTS);
    }

    private boolean runs() {
        Launcher.Decided decided = decide();
        assertThat(lostRace(decided)).isFalse();
        return decided.result().verdict().is(Verdict.Kind.RUN);
    }

    @Test
    void aGapBeforeTheRunChangesNothingAndOneAfterItCostsARun() {
        assertThat(runs()).isFalse();

        store.marker.began(RAN.plusSeconds(1));

        assertThat(runs()).isTrue();
    }

    @Test
    void aSuccessKeepsItsMomentIfItsJobIsWrittenAgainBeforeRejobHasLooked() {
        String status =
                "{subresource: status, time: '%s', fieldsV1: {'f:status': {'f:completionTime': {}}}}".formatted(RAN);
        JobBuilder job = JOB.metadata("{uid: second, resourceVersion: '7', managedFields: [" + status + "]}");
        Job written = job.metadata("{resourceVersion: '9', managedFields: [%s, {time: '%s'}]}"
                        .formatted(status, RAN.plusSeconds(1)))
                .document();

        store.seenJobs.noteSuccess(written);
        assertThat(store.seenJobs.versionOfSuccess(written))
                .as("if the watch missed that moment")
                .isEmpty();

        Stream.of(job.document(), written).forEach(store.seenJobs::noteSuccess);
        assertThat(store.seenJobs.versionOfSuccess(written)).contains("7");
    }

    @Test
    void aJobThatWaitsBehindABacklogEndsTheProof() {
        store.seenJobs.add(
                stored("m-2", "queued"), List.of(new Tracking(new RunKey("shop", "k"), settings(), true)), RAN);
        assertThat(runs()).isTrue();
    }

    @Test
    void soDoesOneThatIsWrittenDownWhileTheCreateIsBeingDecided() {
        ((ObjectNode) jobRun).withObject("/metadata").put("resourceVersion", "1");
        lookUp();
        store.followed.clear();
        Launcher.Decided decided = decide();

        ((ObjectNode) jobRun).withObject("/metadata").put("resourceVersion", "2");

        assertThat(lostRace(decided)).isTrue();
    }

    @Test
    void theRunOfAJobThatIsGoneLastsAsLongAsItsPod() {
        store.seenJobs.add(
                stored("m-2", "gone"), List.of(new Tracking(new RunKey("shop", "k"), settings(), true)), RAN);
        pods.add(Trees.yaml("{metadata: {name: p}, status: {phase: Running}}"));
        assertThat(lookUp().memory().open()).extracting(RecordedRun::uid).containsExactly("gone");

        pods.removeAll();
        assertThat(lookUp().memory().latestIs(State.Unknown)).isTrue();
    }

    /** The rule takes such a Job to be in the way of the create, and so does not wait for it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNameIsTakenIfAnyReadFindsARunUnderIt(boolean followed) {
        if (followed) {
            lookUp();
        }
        fleeting = stored("m-3", "racing");
        store.seenJobs.add(fleeting, List.of(new Tracking(new RunKey("shop", "k"), settings(), true)), RAN);

        assertThat(lookUp().nameTaken()).isTrue();
    }

    @Test
    void aSecondSkipListsNothingIfTheWatchIsCurrent() {
        assertThat(runs()).isFalse();
        assertThat(lists).isNotEmpty();
        lists.clear();

        assertThat(runs()).isFalse();
        assertThat(lists).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, true, false", "true, true, true", "false, false, true"})
    void aKeysFirstCreateListsJobsUnlessTheWatchKnowsThatNoneHasHadIt(boolean used, boolean surveyed, boolean listed) {
        store.followed.surveyed(Optional.of(Policy.NONE).filter(policy -> surveyed));
        beforeMarker = () -> store.followed.use(new RunKey("shop", used ? "k" : "other"));

        lookUp();

        assertThat(!lists.isEmpty()).isEqualTo(listed);
    }

    @Test
    void aJobThatTheWatchDeliversJustAheadOfTheMarkerCounts() {
        assertThat(runs()).isFalse();
        beforeMarker = () -> store.seenJobs.add(
                stored("m-2", "late"), List.of(new Tracking(new RunKey("shop", "k"), settings(), true)), RAN);

        assertThat(runs()).isTrue();
    }

    @Test
    void noSkipRestsOnAWatchThatIsBehind() {
        assertThat(runs()).isFalse();
        watchIsBehind = true;

        assertThat(runs()).isTrue();
    }

    @Test
    void norOnOneThatHasAGapWhileTheMarkerIsOnItsWay() {
        assertThat(runs()).isFalse();
        beforeMarker = () -> store.marker.began(RAN.plusSeconds(1));

        assertThat(runs()).isTrue();
    }

    @Test
    void norOnOneThatCannotBeShownToBeCurrent() {
        markerIsRefused = true;

        assertThat(lookUp().gapSince(RAN))
                .hasValueSatisfying(why -> assertThat(why).contains("may not write the Job rejob/rejob-watch-marker"));
        assertThat(runs()).isTrue();
    }

    @Test
    void aDeleteRecordsItsRunAlthoughTheTargetCannotBeRead() {
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        claimsAreUnreadable = true;
        fleeting = stored("m-2", "deleted")
                .edit(json -> json.set("status", Trees.yaml("{conditions: [{type: Complete, status: 'True'}]}")));

        store.deleting(new JobRequest.Delete(fleeting, Requester.NOBODY, false), deadline);

        RecordedRun run = store.jobRuns
                .read(new RunKey("shop", "k"), deadline)
                .memory()
                .run("deleted")
                .orElseThrow();
        assertThat(run.outcome()).isEqualTo(State.Succeeded);
        assertThat(run.dataLost()).isPresent();
    }
}

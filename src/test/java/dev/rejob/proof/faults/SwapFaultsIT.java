package dev.rejob.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.Tier;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.proof.ProofClient;
import dev.rejob.proof.ProofClient.Style;
import dev.rejob.proof.Tally;
import dev.rejob.proof.faults.FaultRig.Upgrade;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.RecordHeader.State;
import dev.rejob.runs.backups.SwapRecord;
import dev.rejob.sandbox.Kubelet;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Learns a swap's calls from a clean run, then injects nine faults at each: among them a lost request or reply, a 500,
 * a 403, an outage, a passed deadline and a client that hangs up. No delete or create may follow the last two. Then
 * comes a sweep, which must create and delete no Job, and one of these must hold:
 * <ul>
 *   <li>The old Job is intact, the client got 403, and no record is left.
 *   <li>The new Job was created once, the requester owns its fields, and the record is {@code done}.
 *   <li>The Job is missing, the client got an error, and the record is {@code unfinished}, holds both Jobs and has its
 *       Event.
 * </ul>
 */
@Order(12)
class SwapFaultsIT {
    /** Most of a scenario's time goes on pauses between attempts. */
    private static final int SIDE_BY_SIDE = 12;

    @AutoClose
    private static FaultRig bench;

    /** The calls of a swap in which nothing goes wrong. */
    private static List<SwapStep> steps;

    private enum End {
        OLD_JOB,
        NEW_JOB,
        /** Rejob deleted the old Job and created none. */
        UNFINISHED
    }

    private record Scenario(Fault fault, SwapStep step, Style style, CompletableFuture<Upgrade> upgrade) {}

    @BeforeAll
    static void start() {
        bench = new FaultRig();
        // Until the API server has read the registration, it refuses the change by itself.
        Wait.until(
                "a swap",
                () -> !bench.upgrade(Style.PUT, Wire.Meddler.NONE).wire().steps.isEmpty());
        // The first has also made the key of the digests.
        Upgrade clean = bench.upgrade(Style.PUT, Wire.Meddler.NONE);
        assertThat(check(clean)).isEqualTo(End.NEW_JOB);
        steps = clean.wire().steps.stream().filter(step -> !step.repeatsPoll()).toList();
        assertThat(steps).containsSubsequence(SwapStep.DELETE, SwapStep.CREATE);
    }

    @TestFactory
    Stream<DynamicTest> eachFaultAtEachCall() {
        List<Scenario> scenarios = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(SIDE_BY_SIDE);
        // Last calls first: their retries take longest.
        for (int i = steps.size() - 1; i >= 0; i--) {
            SwapStep step = steps.get(i);
            for (Fault fault : Fault.values()) {
                if (!Tier.pick(isSampled(step, fault), true)) {
                    continue;
                }
                for (Style style : styles(step, fault)) {
                    var upgrade = CompletableFuture.supplyAsync(() -> bench.upgrade(style, fault.at(step)), threads);
                    scenarios.add(new Scenario(fault, step, style, upgrade));
                }
            }
        }
        threads.shutdown();
        scenarios.forEach(scenario -> scenario.upgrade().join());

        assertThat(bench.sweep().steps).extracting(SwapStep::action).doesNotContain("POST jobs", "DELETE jobs");
        return scenarios.stream()
                .map(scenario -> dynamicTest(
                        "%s at %s, by %s".formatted(scenario.fault(), scenario.step(), scenario.style()), () -> {
                            Upgrade upgrade = scenario.upgrade().join();
                            assertThat(upgrade.wire().steps).contains(scenario.step());
                            assertThat(check(upgrade))
                                    .as("%s at %s: %s", scenario.fault(), scenario.step(), upgrade.response())
                                    .isIn(acceptable(scenario.fault(), scenario.step()));
                        }));
    }

    /** The calls up to the last one before the delete can cost no Job, so each meets a third of the faults. */
    private static boolean isSampled(SwapStep step, Fault fault) {
        int index = steps.indexOf(step);
        return index >= steps.indexOf(SwapStep.DELETE) - 1
                || (index + List.of(Fault.values()).indexOf(fault) / 3) % 3 == 0;
    }

    /** A server-side apply makes up for a missing Job by itself, so from the delete on a patch is tried beside it. */
    private static List<Style> styles(SwapStep step, Fault fault) {
        int turn = steps.indexOf(step) + List.of(Fault.values()).indexOf(fault);
        Style style = List.of(Style.values()).get(turn % Style.values().length);
        return style == Style.SERVER_SIDE_APPLY && (step.afterDelete() || step.equals(SwapStep.DELETE))
                ? List.of(style, Style.STRATEGIC_PATCH)
                : List.of(style);
    }

    private static List<End> acceptable(Fault fault, SwapStep step) {
        int sinceDelete = steps.indexOf(step) - steps.indexOf(SwapStep.DELETE);
        int sinceCreate = steps.indexOf(step) - steps.indexOf(SwapStep.CREATE);
        End stoppedBefore = sinceDelete <= 0 ? End.OLD_JOB : sinceCreate <= 0 ? End.UNFINISHED : End.NEW_JOB;
        End stoppedAfter = sinceDelete < 0 ? End.OLD_JOB : sinceCreate < 0 ? End.UNFINISHED : End.NEW_JOB;
        return switch (fault) {
            // Once it has deleted, Rejob rides out a passing fault. Before that it may give up.
            case NOT_SENT, REPLY_LOST, SERVER_ERROR ->
                sinceDelete >= 0 ? List.of(End.NEW_JOB) : List.of(End.OLD_JOB, End.NEW_JOB);
            case FORBIDDEN -> List.of(stoppedBefore, End.NEW_JOB);
            case DOWN_BEFORE, DEADLINE_BEFORE, HANG_UP_BEFORE -> List.of(stoppedBefore);
            case DOWN_AFTER -> List.of(stoppedAfter);
            // On a busy machine the real clock can use up what was left for the create.
            case SLOW -> sinceDelete < 0 ? List.of(End.OLD_JOB) : List.of(stoppedAfter, End.NEW_JOB);
        };
    }

    @Test
    void aPodThatStartsBetweenTheLastLookAndTheDeleteIsWaitedFor() {
        SwapStep thirdLook = new SwapStep("GET pods", true, 3);
        Upgrade upgrade = bench.upgrade(Style.STRATEGIC_PATCH, podStartsAtDelete(thirdLook, wire -> {
            Wait.until("the pod to stop", () -> bench.namespace.kubelet().finishTerminating() > 0);
        }));

        assertThat(check(upgrade)).isEqualTo(End.NEW_JOB);
        assertThat(upgrade.wire().steps).containsSubsequence(SwapStep.DELETE, thirdLook, SwapStep.CREATE);
    }

    @Test
    void noJobIsCreatedBesideSuchAPodThatOutlastsTheRequest() {
        SwapStep thirdLook = new SwapStep("GET pods", true, 3);
        Upgrade upgrade = bench.upgrade(
                Style.STRATEGIC_PATCH, podStartsAtDelete(thirdLook, wire -> wire.leave(Duration.ofSeconds(4))));
        bench.sweep();
        Wait.until("the pod to stop", () -> bench.namespace.kubelet().finishTerminating() > 0);

        assertThat(check(upgrade)).isEqualTo(End.UNFINISHED);
    }

    @Test
    void noJobIsCreatedWhileTheGarbageCollectorHasYetToReachAQueuedPod() {
        Upgrade upgrade;
        try {
            upgrade = bench.upgrade(Style.STRATEGIC_PATCH, exchange -> {
                if (exchange.step().equals(SwapStep.DELETE)) {
                    bench.controllerManager().pause();
                }
                Reply reply = exchange.send().get();
                if (exchange.step().equals(new SwapStep("GET pods", true, 2))) {
                    exchange.wire().leave(Duration.ofMillis(2500));
                }
                return reply;
            });
        } finally {
            bench.controllerManager().resume();
        }
        bench.sweep();

        assertThat(check(upgrade)).isEqualTo(End.UNFINISHED);
        assertThat(upgrade.response().headers().allValues("Warning"))
                .anyMatch(warning -> warning.contains("could still start"));
    }

    @Test
    void theRecordStaysWhenTheDeletesReplyIsLostAndAnotherClientTakesTheName() {
        Upgrade upgrade = bench.upgrade(Style.STRATEGIC_PATCH, exchange -> {
            Reply reply = exchange.send().get();
            if (exchange.step().equals(SwapStep.DELETE)) {
                new ProofClient(bench.namespace, jobOf(exchange), Style.PUT, new Tally())
                        .deploy(FaultRig.NEW_IMAGE, "another")
                        .orThrow();
                throw new ClusterException("no reply");
            }
            return reply;
        });
        bench.sweep();

        assertThat(upgrade.response().orThrow().at("/metadata/uid").asText())
                .isEqualTo(bench.namespace.uid(upgrade.job()));
        assertThat(upgrade.wire().carriedOut(SwapStep.CREATE)).isZero();
        assertThat(records(upgrade)).extracting(RecordHeader::oldUid).containsExactly(upgrade.oldUid());
    }

    @Test
    void aSwapWhoseFieldsWereNotHandedBackStillNamesItsJobAndIsNotMissedOnceThatIsGone() {
        Upgrade upgrade = bench.upgrade(Style.STRATEGIC_PATCH, exchange -> {
            if (exchange.step().action().equals("PATCH jobs")) {
                throw new ClusterException("no reply");
            }
            return exchange.send().get();
        });
        String uid = upgrade.response().orThrow().at("/metadata/uid").asText();
        assertThat(records(upgrade)).extracting(RecordHeader::newUid).containsExactly(uid);

        bench.namespace.api().delete(bench.namespace.jobPath(upgrade.job())).orThrow();
        bench.sweep();

        assertThat(records(upgrade)).extracting(RecordHeader::state).containsExactly(State.DONE);
    }

    private static Wire.Meddler podStartsAtDelete(SwapStep later, Consumer<Wire> then) {
        return exchange -> {
            if (exchange.step().equals(later)) {
                then.accept(exchange.wire());
            }
            if (!exchange.step().equals(SwapStep.DELETE)) {
                return exchange.send().get();
            }
            // A binding leaves the Job's status, and so the delete's precondition, as it is.
            Kubelet kubelet = bench.namespace.kubelet();
            JsonNode pod = kubelet.awaitPod(jobOf(exchange));
            String name = pod.at("/metadata/name").asText();
            var binding = Map.of("metadata", Map.of("name", name), "target", Map.of("name", "node-1"));
            bench.namespace
                    .api()
                    .post(bench.namespace.path("pods") + "/" + name + "/binding", Trees.of(binding))
                    .orThrow();
            Reply reply = exchange.send().get();
            kubelet.runPod(pod);
            return reply;
        };
    }

    private static String jobOf(Wire.Exchange exchange) {
        return exchange.call().path().replaceFirst(".*/", "");
    }

    /** Checks what must hold whichever way the upgrade ended, and says which that was. */
    private static End check(Upgrade upgrade) {
        Response stored = bench.namespace.api().get(bench.namespace.jobPath(upgrade.job()));
        if (stored.status() == 404) {
            checkMissing(upgrade);
            return End.UNFINISHED;
        }
        JsonNode job = stored.orThrow();
        if (job.at("/metadata/uid").asText().equals(upgrade.oldUid())) {
            checkIntact(upgrade, job);
            return End.OLD_JOB;
        }
        if (upgrade.wire().carriedOut(SwapStep.CREATE) == 0) {
            checkCreatedByApply(upgrade, job);
            return End.UNFINISHED;
        }
        checkReplaced(upgrade, job);
        return End.NEW_JOB;
    }

    private static void checkIntact(Upgrade upgrade, JsonNode job) {
        // Any other code would send a force option on to delete the Job.
        assertThat(upgrade.response().status()).as(upgrade.response().text()).isEqualTo(403);
        assertThat(image(job)).isEqualTo(FaultRig.OLD_IMAGE);
        assertThat(job.path("metadata").has("deletionTimestamp")).isFalse();
        assertThat(job.at("/metadata/annotations/" + ProofClient.DEPLOY).asText())
                .isEqualTo("install");
        assertThat(records(upgrade)).isEmpty();
    }

    private static void checkReplaced(Upgrade upgrade, JsonNode job) {
        assertThat(image(job)).isEqualTo(FaultRig.NEW_IMAGE);
        assertThat(upgrade.wire().carriedOut(SwapStep.DELETE)).isOne();
        assertThat(upgrade.wire().carriedOut(SwapStep.CREATE)).isOne();
        assertThat(Trees.list(job.at("/metadata/managedFields")))
                .filteredOn(entry -> !entry.has("subresource"))
                .allMatch(entry -> entry.path("manager").asText().equals(ProofClient.MANAGER))
                .anyMatch(entry -> entry.toString().contains("\"f:image\""));
        assertThat(records(upgrade)).singleElement().satisfies(record -> {
            assertThat(record.state()).isEqualTo(State.DONE);
            assertThat(record.newUid()).isEqualTo(job.at("/metadata/uid").asText());
        });
        if (upgrade.response().succeeded()) {
            assertThat(upgrade.response().json().at("/metadata/uid")).isEqualTo(job.at("/metadata/uid"));
        } else {
            checkAdmitsDoubt(upgrade);
        }
    }

    private static void checkMissing(Upgrade upgrade) {
        checkAdmitsDoubt(upgrade);
        // After a refusal the API server checks whether its cached Job was stale, and then reports what it finds.
        assertThat(upgrade.response().status()).isIn(403, 404);
        assertThat(records(upgrade)).extracting(RecordHeader::state).containsExactly(State.UNFINISHED);
        SwapRecord record = bench.records
                .read(records(upgrade).get(0).id(), Deadline.after(Wait.LIMIT))
                .orElseThrow();
        assertThat(record.old().uid()).isEqualTo(upgrade.oldUid());
        assertThat(image(record.old().json())).isEqualTo(FaultRig.OLD_IMAGE);
        assertThat(image(record.fresh().json())).isEqualTo(FaultRig.NEW_IMAGE);
        Wait.until(
                "the Event on " + upgrade.job(),
                () -> bench.namespace.events(upgrade.job()).stream()
                        .anyMatch(event -> event.path("reason").asText().equals("SwapUnfinished")));
    }

    /** When the API server looks again and finds no Job, a server-side apply goes on to create it. */
    private static void checkCreatedByApply(Upgrade upgrade, JsonNode job) {
        checkAdmitsDoubt(upgrade);
        assertThat(upgrade.style()).isEqualTo(Style.SERVER_SIDE_APPLY);
        assertThat(upgrade.response().status()).isEqualTo(201);
        assertThat(upgrade.response().json().at("/metadata/uid")).isEqualTo(job.at("/metadata/uid"));
        assertThat(image(job)).isEqualTo(FaultRig.NEW_IMAGE);
        assertThat(records(upgrade)).extracting(RecordHeader::oldUid).containsExactly(upgrade.oldUid());
    }

    private static void checkAdmitsDoubt(Upgrade upgrade) {
        assertThat(upgrade.wire().answers)
                .filteredOn(Denied.class::isInstance)
                .singleElement()
                .isInstanceOfSatisfying(Denied.class, denied -> {
                    assertThat(denied.status().code()).isEqualTo(403);
                    assertThat(denied.message()).contains("may be gone", "rejob restore");
                });
    }

    private static List<RecordHeader> records(Upgrade upgrade) {
        return bench.records.of(bench.namespace.name(), upgrade.job(), Deadline.after(Wait.LIMIT));
    }

    private static String image(JsonNode job) {
        return job.at("/spec/template/spec/containers/0/image").asText();
    }
}

package dev.rejob.proof.model;

import dev.rejob.proof.Tally;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Replica;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** Kills, pauses and floods Rejob while the lanes play, and tells them how it is. */
final class Weather {
    enum Kind {
        CALM,
        /** Rejob may or may not get a review. */
        ROUGH,
        /** No replica can answer. */
        DOWN
    }

    /** A stretch of time with one kind of weather. */
    record Spell(Kind kind, int number) {}

    private final Sandbox sandbox;
    private final ModelCommand options;
    private final Tally tally;
    private final Random random;
    private final Namespace probes;
    private Spell spell = new Spell(Kind.CALM, 0);
    private int steps;
    private final Semaphore slots;

    /** An outage lasts for some steps. Those beyond it wait for the restart, or most steps would fall into one. */
    private int lastStepOfOutage;

    private boolean over;
    private CompletableFuture<Void> flooding = CompletableFuture.completedFuture(null);

    Weather(Sandbox sandbox, ModelCommand options, Tally tally) {
        this.sandbox = sandbox;
        this.options = options;
        this.tally = tally;
        this.random = new Random(options.seed);
        this.probes = sandbox.namespace();
        this.slots = new Semaphore(options.atOnce, true);
    }

    /** Waits until a lane may take its next step. Returns false when all have been taken. */
    boolean beginStep() {
        slots.acquireUninterruptibly();
        boolean begun = countStep();
        if (!begun) {
            endStep();
        }
        return begun;
    }

    void endStep() {
        slots.release();
    }

    private synchronized boolean countStep() {
        while (spell.kind() != Kind.CALM && steps >= lastStepOfOutage && !over) {
            await(Duration.ofSeconds(1));
        }
        if (over) {
            return false;
        }
        over = ++steps == options.steps;
        if (steps % 500 == 0) {
            System.err.println(steps + " steps");
        }
        notifyAll();
        tally.add(spell.kind() == Kind.CALM ? "steps with Rejob well" : "steps in an outage or a pause");
        return true;
    }

    synchronized Spell now() {
        return spell;
    }

    /** Whether the weather has been of this kind ever since that spell was seen. */
    synchronized boolean stayed(Kind kind, Spell since) {
        return since.kind() == kind && since.equals(spell);
    }

    synchronized void stop() {
        over = true;
        notifyAll();
    }

    /** Takes the disturbances in turn, until it is stopped. */
    void run() {
        List<Runnable> turns = List.of(this::kill, this::pause, this::floodMeanwhile, this::kill, this::reconnect);
        try {
            for (int turn = 0; awaitSteps(options.disturbEvery, Duration.ofDays(1)); turn++) {
                turns.get(turn % turns.size()).run();
            }
            flooding.join();
        } finally {
            stop();
        }
    }

    /** On a busy machine a process is ready some time before it decides in time. A once Job passes only if it does. */
    void awaitDecisions() {
        var job = Trees.yaml("""
                {metadata: {generateName: probe-, annotations: {rejob.dev/run: once}},
                 spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'other:1'}]}}}}
                """);
        Wait.until(
                "Rejob to decide on several Jobs at once",
                () -> IntStream.range(0, 4)
                        .mapToObj(unused -> CompletableFuture.supplyAsync(
                                () -> probes.api().post(probes.jobsPath() + "?dryRun=All", job),
                                task -> new Thread(task).start()))
                        .toList()
                        .stream()
                        .allMatch(answer -> answer.join().succeeded()));
    }

    private void kill() {
        int length = beginOutage();
        List<Replica> replicas = someReplicas();
        someServers(replicas).forEach(Server::kill);
        tally.add("kills");
        change(replicas.size() == sandbox.replicas().size() ? Kind.DOWN : Kind.ROUGH);
        awaitSteps(length, Duration.ofSeconds(20));
        change(Kind.ROUGH);
        sandbox.start();
        awaitDecisions();
        change(Kind.CALM);
    }

    private void pause() {
        int length = beginOutage();
        List<Server> servers = someServers(someReplicas());
        servers.forEach(Server::pause);
        tally.add("pauses");
        try {
            awaitSteps(length, Duration.ofSeconds(options.longestPause));
        } finally {
            servers.forEach(Server::resume);
        }
        sandbox.start();
        awaitDecisions();
        change(Kind.CALM);
    }

    /** The API server keeps its connections, so this is what moves its reviews to another replica. */
    private void reconnect() {
        if (sandbox.balancer() != null) {
            beginOutage();
            sandbox.balancer().dropConnections();
            tally.add("changes of replica");
            change(Kind.CALM);
        }
    }

    /** It outlasts many steps, and the other disturbances go on. */
    private void floodMeanwhile() {
        if (flooding.isDone()) {
            flooding.join();
            flooding = CompletableFuture.runAsync(this::flood, task -> new Thread(task).start());
        }
    }

    /** Trouble in another namespace excuses nothing, so the weather stays calm. */
    private void flood() {
        Namespace other = sandbox.namespace();
        tally.add("backlogs");
        for (int i = 0; i < options.backlog; i++) {
            other.api().post(other.jobsPath(), Trees.yaml("""
                    {metadata: {name: migrate-%d}, spec: {suspend: true,
                     template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'other:1'}]}}}}
                    """.formatted(i))).orThrow();
        }
        // These updates need no review, so they reach Rejob's watch as fast as they can be sent.
        var optIn = Trees.yaml("{metadata: {annotations: {rejob.dev/run: when-changed}}}");
        for (int i = 0; i < options.backlog; i++) {
            other.api().patch(other.jobPath("migrate-" + i), Api.MERGE_PATCH, optIn);
        }
        for (int i = 0; i < options.backlog; i++) {
            other.api().delete(other.jobPath("migrate-" + i));
        }
    }

    private List<Replica> someReplicas() {
        List<Replica> all = sandbox.replicas();
        return random.nextInt(3) == 0 ? List.of(all.get(random.nextInt(all.size()))) : all;
    }

    private List<Server> someServers(List<Replica> replicas) {
        int choice = random.nextInt(3);
        return replicas.stream()
                .flatMap(
                        replica -> List.of(replica.servers(), List.of(replica.webhook()), List.of(replica.controller()))
                                .get(choice)
                                .stream())
                .toList();
    }

    /** Returns how many steps it is to last. */
    private synchronized int beginOutage() {
        int length = options.atOnce * (1 + random.nextInt(3));
        lastStepOfOutage = steps + length;
        change(Kind.ROUGH);
        return length;
    }

    private synchronized void change(Kind kind) {
        spell = new Spell(kind, spell.number() + 1);
        notifyAll();
    }

    /** Returns false if the play is over. */
    private synchronized boolean awaitSteps(int count, Duration limit) {
        int target = spell.kind() == Kind.CALM ? steps + count : Math.min(steps + count, lastStepOfOutage);
        Instant end = Instant.now().plus(limit);
        while (!over && steps < target && Instant.now().isBefore(end)) {
            await(Duration.ofMillis(200));
        }
        return !over;
    }

    private void await(Duration time) {
        Io.call(() -> {
            wait(time.toMillis());
            return null;
        });
    }
}

package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.proof.model.Refusals.Circumstances;
import dev.rejob.proof.model.SimulatedNode.Origin;
import dev.rejob.proof.model.Weather.Kind;
import dev.rejob.proof.model.Weather.Spell;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Sends a lane's Jobs as Helm or kubectl would, waits for them, and holds each success against the {@link World}. */
final class SimulatedPipeline {
    static final String KEY = "migrate";

    private static final int TRIES = 4;

    enum Outcome {
        RAN,
        SKIPPED,
        /** The Job that was there has stayed. */
        UNTOUCHED,
        /** A Job was created, and has failed or is still to end. */
        UNFINISHED,
        REFUSED,
        /** Rejob has asked for a person's answer. */
        IN_DOUBT;

        boolean succeeded() {
            return this == RAN || this == SKIPPED || this == UNTOUCHED;
        }
    }

    /** What is special about one deploy. */
    enum Twist {
        NONE,
        INVALID,
        OVER_QUOTA,
        /** The Job is created suspended, and a queueing system resumes it later. */
        QUEUED,
        /** A second client creates the same Job, and a later webhook holds its request. */
        RACED,
        /** The deploy points the application at another database before it sends the Job. */
        REPOINTED_FIRST,
        /** It does so after it has sent the Job: before the pod starts, while it runs, or after the skip. */
        REPOINTED_LATER
    }

    private final Namespace namespace;
    private final Shape shape;
    private final World world;
    private final Weather weather;
    private final Story story;
    private final Random random;
    private final SimulatedNode node;
    private final JobManifests manifests;
    private final Refusals refusals;
    private final boolean serverSideApply;
    private final Map<String, Origin> origins = new HashMap<>();
    private final Set<String> observed = new HashSet<>();
    private final Deque<String> queued = new ArrayDeque<>();
    private Spell spell;
    private String token = "";
    private Duration lastRequestTook = Duration.ZERO;

    SimulatedPipeline(Namespace namespace, Shape shape, World world, Weather weather, Story story, Random random) {
        this.namespace = namespace;
        this.shape = shape;
        this.world = world;
        this.weather = weather;
        this.story = story;
        this.random = random;
        this.node = new SimulatedNode(namespace, world, story, random, shape.once(), this::origin);
        this.manifests = new JobManifests(namespace.name(), shape, random);
        this.refusals = new Refusals(shape.once(), story);
        this.serverSideApply = random.nextBoolean();
        this.spell = weather.now();
    }

    SimulatedNode node() {
        return node;
    }

    /** Every later deploy carries it. */
    void setRerunToken(String value) {
        token = value;
    }

    Outcome deploy(String name, AppVersion release, Twist twist) {
        spell = weather.now();
        world.writeScript(release.script());
        if (twist == Twist.REPOINTED_FIRST) {
            world.pointAtAnotherServer(" just before the Job is sent");
        }
        // The other objects may come before or after a plain Job. A hook comes after them, but need not wait for pods.
        int dice = random.nextInt(3);
        if (dice == 0) {
            world.database();
        } else if (dice == 1 || shape.hook()) {
            world.install();
        }
        if (shape.hook() || twist == Twist.RACED || (!shape.revisionNames() && random.nextInt(3) > 0)) {
            jobs().stream().filter(job -> SimulatedNode.name(job).equals(name)).forEach(this::delete);
        }
        ObjectNode manifest = manifests.draw(name, release, token, twist);
        story.tell("deploying %s as %s, twist %s, %s %s"
                .formatted(release, name, twist, manifest.at("/metadata/annotations"), ttlOf(manifest)));
        Outcome outcome =
                switch (twist) {
                    case OVER_QUOTA -> withFullQuota(() -> rollOut(manifest, release, twist));
                    case RACED -> race(manifest, release, () -> rollOut(manifest, release, twist));
                    default -> rollOut(manifest, release, twist);
                };
        jobs().forEach(this::observe);
        return outcome;
    }

    /** Runs all that is under way or queued to its end. */
    void drain() {
        node.finishPods();
        while (resumeQueued()) {
            node.finishPods();
        }
    }

    /** As a queueing system does when nothing else runs. Returns false if it has no Job left. */
    boolean resumeQueued() {
        if (queued.isEmpty()) {
            return false;
        }
        String path = namespace.jobPath(queued.remove());
        Response response = namespace.api().patch(path, Api.MERGE_PATCH, "{\"spec\":{\"suspend\":false}}");
        if (response.succeeded()) {
            story.note("queued Jobs resumed", SimulatedNode.name(response.json()));
            node.awaitPod(response.json());
        } else if (response.status() != 404) {
            story.note("queued Jobs that could not be resumed", response.message());
            delete(namespace.api().get(path).json());
        }
        return true;
    }

    List<JsonNode> jobs() {
        return namespace.api().list(namespace.jobsPath());
    }

    void delete(JsonNode job) {
        if (namespace.api().delete(namespace.jobPath(SimulatedNode.name(job))).succeeded()) {
            story.note("Jobs deleted", SimulatedNode.name(job));
            node.awaitCollection(uid(job));
        }
    }

    private Outcome rollOut(ObjectNode manifest, AppVersion release, Twist twist) {
        String name = SimulatedNode.name(manifest);
        String before = uid(namespace.api().get(namespace.jobPath(name)).json());
        Response response = sendUntilAnswered(manifest, before.isEmpty(), twist);
        if (!response.succeeded()) {
            return refusals.judge(
                    response, new Circumstances(twist, lastRequestTook, weather.stayed(Kind.CALM, spell), node.busy()));
        }
        JsonNode job = response.json();
        noteIfUndecided(response);
        observe(job);
        if (shape.revisionNames() && (shape.helm() || random.nextInt(4) == 0)) {
            jobs().stream().filter(old -> !uid(old).equals(uid(job))).forEach(this::delete);
        }
        if (uid(job).equals(before)) {
            // No Job was created, so this deploy does no more to the data than it would without Rejob.
            story.note("deploys that left the Job as it was");
            if (!shape.once()
                    && !job.at("/spec/template/spec/containers/0/image")
                            .asText()
                            .equals(release.image())) {
                story.fault("a change that was lost");
            }
            return Outcome.UNTOUCHED;
        }
        if (skipped(job)) {
            judgeSkip(job, release);
            if (twist == Twist.REPOINTED_LATER) {
                world.pointAtAnotherServer(" just after a skip");
            }
            return Outcome.SKIPPED;
        }
        story.note("runs", response.warnings());
        if (twist == Twist.QUEUED) {
            queued.add(name);
            return Outcome.UNFINISHED;
        }
        return run(job, release, twist);
    }

    /** Nothing excuses a skip that leaves the database unfit: no outage, no race and no delay. */
    private void judgeSkip(JsonNode job, AppVersion release) {
        story.note("skips");
        if (shape.blanket()) {
            story.fault("a skip under a blanket");
        } else {
            story.note(shape.skips());
        }
        Wait.until("the skipped Job to be Complete", () -> {
            JsonNode stored = namespace
                    .api()
                    .get(namespace.jobPath(SimulatedNode.name(job)))
                    .json();
            return !uid(stored).equals(uid(job)) || SimulatedNode.finished(stored);
        });
        if (!fits(world.database(), release)) {
            String change = world.lastChange().isEmpty() ? "" : " (" + world.lastChange() + ")";
            story.fault("a false skip under " + shape.setting().run + change);
        }
    }

    /** Some pipelines time out, before or after the pod has started, and leave the Job to later steps. */
    private Outcome run(JsonNode job, AppVersion release, Twist twist) {
        boolean repointEarly = random.nextBoolean();
        if (twist == Twist.REPOINTED_LATER && repointEarly) {
            world.pointAtAnotherServer(" before the Job's pod starts");
        }
        int dice = random.nextInt(100);
        if (dice < 8) {
            story.note("deploys that timed out");
            return Outcome.UNFINISHED;
        }
        Database database = world.database();
        if (shape.setting() == Shape.Setting.WHEN_CHANGED && fits(database, release)) {
            story.note("runs of named Jobs that were needless");
        }
        node.startPods();
        if (twist == Twist.REPOINTED_LATER && !repointEarly) {
            world.pointAtAnotherServer(" while the Job's pod runs");
        }
        if (dice < 18) {
            story.note("deploys that timed out");
            return Outcome.UNFINISHED;
        }
        if (!node.finish(uid(job), dice >= 28)) {
            return Outcome.UNFINISHED;
        }
        if (!fits(database, release)) {
            story.fault("a run that did not do the release's work");
        }
        return Outcome.RAN;
    }

    private boolean fits(Database database, AppVersion release) {
        return shape.once() ? database.seeded : release.equals(database.schema);
    }

    private Response sendUntilAnswered(ObjectNode manifest, boolean creates, Twist twist) {
        for (int tries = 1; ; tries++) {
            Spell atStart = weather.now();
            Instant sent = Instant.now();
            Response response = awaitAnswer(async(() -> send(manifest, creates, shape.helm() ? "helm" : "kubectl")));
            lastRequestTook = Duration.between(sent, Instant.now());
            if (creates && twist == Twist.NONE && weather.stayed(Kind.DOWN, atStart)) {
                checkAnswerInOutage(response);
            }
            if (response.status() != 429 || tries == TRIES || random.nextInt(8) == 0) {
                return response;
            }
            story.note("requests told to wait", response.message());
            if (!node.busy() && queued.isEmpty()) {
                Wait.sleep(Duration.ofSeconds(tries));
            }
            drain();
        }
    }

    private void checkAnswerInOutage(Response response) {
        if (shape.once() && response.succeeded()) {
            story.fault("a once Job was created during an outage");
        } else if (!shape.once() && !response.succeeded() && !response.message().contains("quota")) {
            story.tell(response.message());
            story.fault("a create was refused during an outage");
        }
    }

    /** Rejob may hold a request until a pod has stopped, so the node goes on meanwhile. */
    private Response awaitAnswer(CompletableFuture<Response> request) {
        while (request.copy().completeOnTimeout(null, 2, TimeUnit.SECONDS).join() == null) {
            node.endPodsThatAreToldToStop();
        }
        return request.join();
    }

    private Response send(ObjectNode manifest, boolean creates, String manager) {
        if (creates && (!serverSideApply || manager.equals(SlowWebhook.CLIENT))) {
            return namespace.api().post(namespace.jobsPath() + "?fieldManager=" + manager, manifest);
        }
        String path = namespace.jobPath(SimulatedNode.name(manifest)) + "?force=true&fieldManager=" + manager;
        return namespace.api().patch(path, Api.APPLY_PATCH, manifest);
    }

    private Outcome race(ObjectNode manifest, AppVersion release, Supplier<Outcome> deploy) {
        CompletableFuture<Response> held = async(() -> send(manifest, true, SlowWebhook.CLIENT));
        Wait.sleep(Duration.ofMillis(random.nextInt(500)));
        Outcome outcome = deploy.get();
        Response late = awaitAnswer(held);
        story.note("creates held by a later webhook", late.status());
        if (late.succeeded()) {
            noteIfUndecided(late);
            observe(late.json());
            if (!skipped(late.json())) {
                return Outcome.UNFINISHED;
            }
            judgeSkip(late.json(), release);
        }
        return outcome;
    }

    private Outcome withFullQuota(Supplier<Outcome> deploy) {
        String path = namespace.path("resourcequotas/full");
        namespace.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: full}, spec: {hard: {count/jobs.batch: 0}}}");
        Wait.until(
                "the quota",
                () -> !namespace.api().get(path).json().at("/status/used").isMissingNode());
        Outcome outcome = deploy.get();
        namespace.api().delete(path).orThrow();
        return outcome;
    }

    /** A Job that Rejob had no time to decide on runs, as in an outage, and its warning says so. It may overlap. */
    private void noteIfUndecided(Response response) {
        if (response.warnings().stream().anyMatch(warning -> warning.contains("could not look up"))) {
            story.note("creates that Rejob had no time to decide on");
            origins.put(uid(response.json()), new Origin(token, false));
        }
    }

    /** Notes where a new Job came from, and lets the Job controller take it up. */
    private void observe(JsonNode job) {
        if (!observed.add(uid(job))) {
            return;
        }
        if (!origin(uid(job)).decided() && !shape.blanket()) {
            story.tell(SimulatedNode.name(job) + " was created while Rejob was not well");
        }
        if (!skipped(job)) {
            node.awaitPod(job);
        }
    }

    private Origin origin(String uid) {
        return origins.computeIfAbsent(
                uid, unused -> new Origin(token, !shape.blanket() && weather.stayed(Kind.CALM, spell)));
    }

    private static boolean skipped(JsonNode job) {
        return job.at("/metadata/annotations").has("rejob.dev/skipped");
    }

    private static String ttlOf(JsonNode job) {
        return job.path("spec").has("ttlSecondsAfterFinished") ? "with a TTL of 0" : "";
    }

    private static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    private static CompletableFuture<Response> async(Supplier<Response> request) {
        return CompletableFuture.supplyAsync(request, task -> new Thread(task).start());
    }
}

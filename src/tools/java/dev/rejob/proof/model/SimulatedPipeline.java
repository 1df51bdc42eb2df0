package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.proof.model.SimulatedNode.Origin;
import dev.rejob.proof.model.Weather.Kind;
import dev.rejob.proof.model.Weather.Spell;
import dev.rejob.proof.model.World.Database;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Sends a lane's Jobs as Helm or kubectl would, waits for them, and holds each success against the {@link World}. */
final class SimulatedPipeline {
    static final String KEY = "migrate";

    /** The field manager of the creates that a later webhook holds up. */
    static final String SLOW_CLIENT = "slow-client";

    private static final int TRIES = 4;

    /** How long a request that an outage cut off may stand in the way of the next. */
    private static final Duration AFTERMATH = Duration.ofSeconds(60);

    enum Outcome {
        SUCCEEDED,
        FAILED,
        /** Rejob has asked for a person's answer. */
        IN_DOUBT
    }

    /** What is special about one deploy. */
    enum Twist {
        NONE,
        INVALID,
        OVER_QUOTA,
        /** The Job is created suspended, and a queueing system resumes it later. */
        QUEUED,
        /** A second client creates the same Job, and a later webhook holds its request. */
        RACED
    }

    private final Namespace namespace;
    private final Shape shape;
    private final World world;
    private final Weather weather;
    private final Story story;
    private final Random random;
    private final SimulatedNode node;
    private final boolean serverSideApply;
    private final Map<String, Origin> origins = new HashMap<>();
    private final Deque<String> queued = new ArrayDeque<>();
    private Spell spell;
    private String token = "";
    private Instant lastCutOff = Instant.EPOCH;

    SimulatedPipeline(Namespace namespace, Shape shape, World world, Weather weather, Story story, Random random) {
        this.namespace = namespace;
        this.shape = shape;
        this.world = world;
        this.weather = weather;
        this.story = story;
        this.random = random;
        this.node = new SimulatedNode(namespace, world, story, random, shape.once(), this::origin);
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
        // A StatefulSet's claim may come before or after a plain Job. The hook runs after both.
        if (shape.hook() || random.nextBoolean()) {
            world.database();
        }
        if (shape.hook() || twist == Twist.RACED || (!shape.revisionNames() && random.nextInt(3) > 0)) {
            jobs().stream().filter(job -> SimulatedNode.name(job).equals(name)).forEach(this::delete);
        }
        ObjectNode manifest = manifest(name, release, twist);
        story.tell("deploying %s as %s, twist %s, %s %s"
                .formatted(release, name, twist, manifest.at("/metadata/annotations"), ttlOf(manifest)));
        Outcome outcome =
                switch (twist) {
                    case OVER_QUOTA -> withFullQuota(() -> rollOut(manifest, release, twist));
                    case RACED -> race(manifest, () -> rollOut(manifest, release, twist));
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
            return refused(response, twist);
        }
        JsonNode job = response.json();
        // As in an outage, Rejob has let it through undecided, and says so.
        if (response.warnings().stream().anyMatch(warning -> warning.contains("could not look up"))) {
            story.note("creates that Rejob had no time to decide on");
            origins.put(uid(job), new Origin(token, false));
        }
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
            return Outcome.SUCCEEDED;
        }
        if (job.at("/metadata/annotations").has("rejob.dev/skipped")) {
            return skipped(job, release);
        }
        story.note(fits(release) && !shape.once() ? "runs that were needless" : "runs", response.warnings());
        if (twist == Twist.QUEUED) {
            queued.add(name);
            return Outcome.FAILED;
        }
        return run(job, release);
    }

    private Outcome skipped(JsonNode job, AppVersion release) {
        story.note("skips");
        Wait.until("the skipped Job to be Complete", () -> {
            JsonNode stored = namespace
                    .api()
                    .get(namespace.jobPath(SimulatedNode.name(job)))
                    .json();
            return !uid(stored).equals(uid(job)) || SimulatedNode.finished(stored);
        });
        return succeeded(release);
    }

    /** Some pipelines time out, before or after the pod has started, and leave the Job to later steps. */
    private Outcome run(JsonNode job, AppVersion release) {
        int dice = random.nextInt(100);
        if (dice >= 8) {
            node.startPods();
        }
        if (dice < 18) {
            story.note("deploys that timed out");
            return Outcome.FAILED;
        }
        return node.finish(uid(job), dice >= 28) ? succeeded(release) : Outcome.FAILED;
    }

    private Outcome succeeded(AppVersion release) {
        story.note("deploys that succeeded");
        if (!fits(release)) {
            story.fault(shape.once() ? "a false skip of a once Job" : "a false skip");
        }
        return Outcome.SUCCEEDED;
    }

    private boolean fits(AppVersion release) {
        Database database = world.database();
        return shape.once() ? database.seeded : release.equals(database.schema);
    }

    private Outcome refused(Response response, Twist twist) {
        String message = response.message();
        if (!weather.stayed(Kind.CALM, spell)) {
            lastCutOff = Instant.now();
        }
        if (shape.once() && response.status() == 403 && message.contains("rejob forget")) {
            story.note("refusals in doubt", message);
            return Outcome.IN_DOUBT;
        }
        if (twist == Twist.INVALID || message.contains("quota")) {
            story.note("refusals by validation or quota", message);
        } else if (message.contains("failed calling webhook \"mutator.example.com\"")) {
            story.note("failures of the model's own slow webhook", message);
        } else if (response.status() == 429) {
            story.note(node.busy() ? "deploys that gave up waiting" : "deploys that waited for no pod", message);
        } else if (twist == Twist.RACED && response.status() == 409) {
            story.note("races lost", message);
        } else if (twist == Twist.QUEUED && shape.once() && response.status() == 403) {
            story.note("refusals of a suspended once Job", message);
        } else if (Instant.now().isBefore(lastCutOff.plus(AFTERMATH))) {
            story.note("refusals in or after an outage", message);
        } else {
            story.tell(response.status() + " " + message);
            story.fault("a refusal without a cause");
        }
        return Outcome.FAILED;
    }

    private Response sendUntilAnswered(ObjectNode manifest, boolean creates, Twist twist) {
        for (int tries = 1; ; tries++) {
            Spell atStart = weather.now();
            Response response = awaitAnswer(async(() -> send(manifest, creates, shape.helm() ? "helm" : "kubectl")));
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
        if (creates && (!serverSideApply || manager.equals(SLOW_CLIENT))) {
            return namespace.api().post(namespace.jobsPath() + "?fieldManager=" + manager, manifest);
        }
        String path = namespace.jobPath(SimulatedNode.name(manifest)) + "?force=true&fieldManager=" + manager;
        return namespace.api().patch(path, Api.APPLY_PATCH, manifest);
    }

    private Outcome race(ObjectNode manifest, Supplier<Outcome> deploy) {
        CompletableFuture<Response> held = async(() -> send(manifest, true, SLOW_CLIENT));
        Wait.sleep(Duration.ofMillis(random.nextInt(500)));
        Outcome outcome = deploy.get();
        Response late = awaitAnswer(held);
        story.note("creates held by a later webhook", late.status());
        if (late.succeeded()) {
            observe(late.json());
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

    /** Notes where a new Job came from, and lets the Job controller take it up. */
    private void observe(JsonNode job) {
        if (origins.containsKey(uid(job))) {
            return;
        }
        boolean calm = origin(uid(job)).calm();
        if (!calm) {
            story.tell(SimulatedNode.name(job) + " was created while Rejob was not well");
        }
        if (!job.at("/metadata/annotations").has("rejob.dev/skipped")) {
            node.awaitPod(job);
        }
    }

    private Origin origin(String uid) {
        return origins.computeIfAbsent(uid, unused -> new Origin(token, weather.stayed(Kind.CALM, spell)));
    }

    private ObjectNode manifest(String name, AppVersion release, Twist twist) {
        ObjectNode job = Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: %s, annotations: {rejob.dev/run: %s}}
                spec:
                  backoffLimit: 0
                  completions: 1
                  template:
                    spec:
                      restartPolicy: Never
                      containers:
                        - name: main
                          image: %s
                          envFrom: [{configMapRef: {name: script}}]
                          env: [{name: DB_URL, valueFrom: {secretKeyRef: {name: database, key: url}}}]
                """.formatted(name, shape.run(), release.image()));
        ObjectNode annotations = job.withObject("/metadata/annotations");
        ObjectNode spec = job.withObject("/spec");
        if (shape.revisionNames()) {
            annotations.put("rejob.dev/run-key", KEY);
        }
        if (shape.hook()) {
            annotations.put("helm.sh/hook", "post-install,post-upgrade");
        } else if (shape.helm()) {
            annotations
                    .put("meta.helm.sh/release-name", "shop")
                    .put("meta.helm.sh/release-namespace", namespace.name());
            job.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "Helm");
        }
        if (!token.isEmpty()) {
            annotations.put("rejob.dev/rerun", token);
        }
        if (!shape.once() && random.nextInt(4) == 0) {
            annotations.put("rejob.dev/when-running", "interrupt");
        }
        if (twist == Twist.RACED || random.nextInt(5) == 0) {
            spec.put("ttlSecondsAfterFinished", 0);
        }
        if (twist == Twist.INVALID) {
            spec.put("parallelism", -1);
        }
        if (twist == Twist.QUEUED) {
            spec.put("suspend", true);
        }
        return job;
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

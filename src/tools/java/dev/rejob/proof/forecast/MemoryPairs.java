package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.proof.forecast.DeployPair.Checker;
import dev.rejob.proof.forecast.DeployPair.Fate;
import dev.rejob.proof.forecast.DeployPair.Step;
import dev.rejob.proof.forecast.DrawnConfig.Place;
import dev.rejob.sandbox.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Draws a pair that tries the proof behind a skip: one Job, what it reads, and what happens to its installation. */
final class MemoryPairs {
    private static final String FIRST_HOOKS = "pre-install,pre-upgrade";
    private static final String LAST_HOOKS = "post-install,post-upgrade";

    /** How the Job comes to be sent again. */
    private enum Shape {
        FIRST_HOOK,
        LAST_HOOK,
        /** Each deploy gives it another name. */
        NUMBERED,
        /** It is deleted after each deploy, as a TTL would. */
        EXPIRING,
        STAYING
    }

    /** What happens between the first deploy and the last. */
    private enum Interlude {
        NOTHING,
        /** Another version is deployed, so that the last deploy goes back. */
        OTHER_VERSION,
        /** Another Job starts under the same key, and runs on. */
        RIVAL,
        /** The Job is deleted while it runs. */
        CUT_SHORT,
        ROLLBACK,
        TEST,
        UNINSTALL
    }

    private enum Claim {
        NONE,
        KEPT,
        REPLACED,
        DELETED,
        /** An uninstall deletes it, and an install creates it. */
        IN_CHART
    }

    /** What the last deploy does to the Service that the Job addresses, and to the Deployment behind it. */
    private enum Database {
        NONE,
        KEPT,
        OTHER_PORT,
        OTHER_IMAGE,
        LEFT_OUT
    }

    private final Dice dice;
    private final String release;
    private final Pipeline pipeline;
    private final Checker checker;
    private final Interlude interlude;
    private final Shape shape;
    private final Claim claim;
    private final Database database;
    private final String name;
    private final List<DrawnConfig> configs = new ArrayList<>();
    private final String configEvents;
    private final ObjectNode job;
    private final Map<String, String> labels = new TreeMap<>();
    private final List<Step> history = new ArrayList<>();
    private final Map<String, Fate> fates = new TreeMap<>();
    private int deploys;

    MemoryPairs(Dice dice, String release) {
        this.dice = dice;
        this.release = release;
        pipeline = dice.chance(60)
                ? dice.any(Pipeline.HELM_3, Pipeline.HELM_3, Pipeline.HELM_4)
                : dice.any(Pipeline.APPLY, Pipeline.SERVER_SIDE);
        checker = pipeline.helm() && dice.chance(70) ? Checker.REJOB_HELM : Checker.CHECK_TOLD;
        interlude = interlude();
        shape = shape();
        claim = dice.chance(45)
                ? Claim.NONE
                : dice.any(Claim.KEPT, Claim.KEPT, Claim.REPLACED, Claim.DELETED, Claim.IN_CHART, Claim.IN_CHART);
        name = dice.any("migrate", "migrate", "db-setup", "schema-init", "backup", "migrate-test", "worker");
        if (dice.chance(75)) {
            configs.add(DrawnConfig.draw(dice, name, pipeline));
        }
        configEvents = shape == Shape.LAST_HOOK && dice.chance(70) ? LAST_HOOKS : FIRST_HOOKS;
        job = job();
        database = dice.chance(50) ? Database.NONE : dice.any(Database.values());
        if (database != Database.NONE) {
            container(job).putArray("args").add("--host=db");
        }
    }

    private Interlude interlude() {
        if (dice.chance(45)) {
            return Interlude.NOTHING;
        }
        return pipeline.helm()
                ? dice.any(
                        Interlude.OTHER_VERSION,
                        Interlude.RIVAL,
                        Interlude.ROLLBACK,
                        Interlude.TEST,
                        Interlude.UNINSTALL,
                        Interlude.UNINSTALL)
                : dice.any(Interlude.OTHER_VERSION, Interlude.RIVAL, Interlude.RIVAL, Interlude.CUT_SHORT);
    }

    private Shape shape() {
        if (interlude == Interlude.CUT_SHORT) {
            return Shape.EXPIRING;
        }
        if (interlude == Interlude.RIVAL && dice.chance(50)) {
            return Shape.STAYING;
        }
        if (pipeline.helm() && (interlude == Interlude.TEST || dice.chance(65))) {
            return dice.any(Shape.FIRST_HOOK, Shape.LAST_HOOK);
        }
        // Piped manifests do not have the next revision in them.
        boolean mayNumber = !pipeline.helm() || checker == Checker.REJOB_HELM;
        return mayNumber && dice.chance(35) ? Shape.NUMBERED : dice.chance(85) ? Shape.EXPIRING : Shape.STAYING;
    }

    private ObjectNode job() {
        ObjectNode drawn = Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {annotations: {team: shop}}
                spec:
                  backoffLimit: 0
                  template:
                    spec:
                      restartPolicy: Never
                      containers: [{name: main, image: "shop:1.0.0"}]
                """);
        if (dice.chance(12)) {
            container(drawn)
                    .put("image", dice.any("shop:latest", "shop:1.4.0-SNAPSHOT", "shop:14-slim", "shop:1.0.0"))
                    .put("imagePullPolicy", dice.any("Always", "Always", "IfNotPresent"));
        }
        String run = dice.chance(75) ? "when-changed" : "once";
        if (dice.chance(30)) {
            labels.put("rejob.dev/run", run);
        } else {
            DeployPair.set(drawn, "run=" + run);
        }
        if (shape == Shape.NUMBERED || interlude == Interlude.RIVAL) {
            DeployPair.set(drawn, "run-key=" + name);
        }
        if (interlude == Interlude.RIVAL) {
            // A deploy that waited for the rival would take minutes to fail, and only a create stops one.
            DeployPair.set(
                    drawn, "when-running=" + (shape == Shape.STAYING ? "reject" : dice.any("reject", "interrupt")));
        }
        DeployPair.set(drawn, interlude == Interlude.OTHER_VERSION && dice.chance(70) ? "on-revert=keep" : "");
        DeployPair.set(drawn, dice.chance(8) ? "rerun=1" : "");
        for (DrawnConfig config : configs) {
            config.readBy(drawn);
            DeployPair.set(drawn, dice.chance(10) ? "ignore-changes=" + config.word() : "");
        }
        if (shape == Shape.FIRST_HOOK || shape == Shape.LAST_HOOK) {
            drawn.withObject("/metadata/annotations")
                    .put("helm.sh/hook", events())
                    .put(
                            "helm.sh/hook-delete-policy",
                            dice.any("before-hook-creation", "before-hook-creation,hook-succeeded"));
        }
        return drawn;
    }

    private String events() {
        // Only rejob helm knows that a deploy leaves such a hook alone.
        if (checker == Checker.REJOB_HELM && dice.chance(8)) {
            return dice.any("test", "pre-delete");
        }
        String own = shape == Shape.FIRST_HOOK ? FIRST_HOOKS : LAST_HOOKS;
        return switch (interlude) {
            case TEST -> own + ",test";
            case ROLLBACK -> own + (dice.chance(30) ? ",pre-rollback" : "");
            case UNINSTALL -> own + (dice.chance(30) ? ",pre-delete" : "");
            default -> own;
        };
    }

    DeployPair pair() {
        List<ObjectNode> apart = new ArrayList<>(configs(Place.APART, false));
        if (claim != Claim.NONE && claim != Claim.IN_CHART) {
            apart.add(claim());
        }
        step(Step.Kind.APPLY, apart);
        if (interlude == Interlude.CUT_SHORT) {
            fates.put(name, Fate.RUNS_ON);
        } else if (dice.chance(8)) {
            fates.put(shape == Shape.NUMBERED ? name + "-1" : name, Fate.FAILS);
        }
        deploy(job);
        playInterlude();
        if (claim == Claim.REPLACED || claim == Claim.DELETED) {
            step(Step.Kind.DELETE, List.of(claim()));
        }
        step(Step.Kind.APPLY, claim == Claim.REPLACED ? List.of(claim()) : List.of());
        step(Step.Kind.APPLY, configs(Place.APART, true));

        ObjectNode last = dice.chance(shape == Shape.STAYING ? 70 : 12) ? withImage("shop:2.0.0") : job.deepCopy();
        DeployPair.set(last, dice.chance(12) ? dice.any("rerun=2", "retry=2") : "");
        List<ObjectNode> manifests = manifests(last, deploys == 1 || dice.chance(60));
        manifests.addAll(dice.chance(70) ? 0 : manifests.size(), database(database));
        return new DeployPair(release, pipeline, checker, labels, history, fates, List.of(), manifests);
    }

    private void playInterlude() {
        switch (interlude) {
            case NOTHING, CUT_SHORT -> {}
            case OTHER_VERSION -> deploy(withImage("shop:1.1.0"));
            case RIVAL -> {
                ObjectNode rival = withImage("shop:1.1.0");
                rival.withObject("/metadata").put("name", name + "-other");
                fates.put(name + "-other", Fate.RUNS_ON);
                step(Step.Kind.APPLY, List.of(rival));
            }
            case ROLLBACK -> {
                deploy(dice.chance(70) ? job : withImage("shop:1.1.0"));
                history.add(new Step(Step.Kind.HELM_ROLLBACK, List.of()));
                expire();
            }
            case TEST -> history.add(new Step(Step.Kind.HELM_TEST, List.of()));
            case UNINSTALL -> history.add(new Step(Step.Kind.HELM_UNINSTALL, List.of()));
        }
    }

    private void deploy(ObjectNode version) {
        // Another version may come with other configuration, which the last deploy then takes back.
        List<ObjectNode> manifests = manifests(version, deploys > 0 && dice.chance(15));
        manifests.addAll(0, database(database == Database.NONE ? database : Database.KEPT));
        step(Step.Kind.DEPLOY, manifests);
        expire();
    }

    private void expire() {
        if (shape == Shape.EXPIRING) {
            step(
                    Step.Kind.DELETE,
                    List.of(Trees.yaml("{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + "}}")));
        }
    }

    private void step(Step.Kind kind, List<ObjectNode> objects) {
        if (!objects.isEmpty()) {
            history.add(new Step(kind, objects));
        }
    }

    private List<ObjectNode> manifests(ObjectNode version, boolean changed) {
        deploys++;
        String suffix = pipeline.helm() ? DeployPair.REVISION : String.valueOf(deploys);
        ObjectNode named = version.deepCopy();
        named.withObject("/metadata").put("name", shape == Shape.NUMBERED ? name + "-" + suffix : name);
        List<ObjectNode> manifests = new ArrayList<>(claim == Claim.IN_CHART ? List.of(claim()) : List.of());
        manifests.addAll(configs(Place.AHEAD, changed));
        manifests.add(named);
        configs.stream()
                .filter(config -> config.place() != Place.AHEAD && config.place() != Place.APART)
                .forEach(config -> manifests.add(config.manifest(changed, configEvents)));
        return manifests;
    }

    private List<ObjectNode> configs(Place place, boolean changed) {
        return configs.stream()
                .filter(config -> config.place() == place)
                .map(config -> config.manifest(changed, configEvents))
                .toList();
    }

    private ObjectNode withImage(String image) {
        ObjectNode other = job.deepCopy();
        container(other).put("image", image);
        return other;
    }

    private static ObjectNode container(ObjectNode job) {
        return job.withObject("/spec/template/spec/containers/0");
    }

    private static List<ObjectNode> database(Database state) {
        if (state == Database.NONE || state == Database.LEFT_OUT) {
            return List.of();
        }
        return List.of(Trees.yaml("""
                apiVersion: v1
                kind: Service
                metadata: {name: db}
                spec: {clusterIP: None, selector: {app: db}, ports: [{port: %d}]}
                """.formatted(state == Database.OTHER_PORT ? 5433 : 5432)), Trees.yaml("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: db}
                spec:
                  replicas: 0
                  selector: {matchLabels: {app: db}}
                  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: "db:%d"}]}}
                """.formatted(
                        state == Database.OTHER_IMAGE ? 2 : 1)));
    }

    private static ObjectNode claim() {
        return Trees.yaml("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
    }
}

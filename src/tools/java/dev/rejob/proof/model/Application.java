package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.InProcess;
import dev.rejob.proof.Tally;
import dev.rejob.proof.model.HelmHistory.Revision;
import dev.rejob.proof.model.Shape.Delivery;
import dev.rejob.proof.model.SimulatedPipeline.Outcome;
import dev.rejob.proof.model.SimulatedPipeline.Twist;
import dev.rejob.proof.model.Weather.Kind;
import dev.rejob.proof.model.Weather.Spell;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** One application in a namespace of its own, and what its team does to it, at random. */
final class Application implements AutoCloseable {
    private static final Duration WEBHOOK_DELAY = Duration.ofSeconds(4);

    private final Namespace namespace;
    private final Shape shape;
    private final Weather weather;
    private final Random random;
    private final Story story;
    private final World world;
    private final SimulatedPipeline pipeline;
    private final HelmHistory helm;

    /** Null where Helm deploys, as its release Secret keeps two deploys apart. */
    private final Mutator slowWebhook;

    private AppVersion release = new AppVersion("shop:1", "a");
    private Spell spell;
    private int serial;

    Application(Namespace namespace, Shape shape, Weather weather, Random random, Tally tally) {
        this.namespace = namespace;
        this.shape = shape;
        this.weather = weather;
        this.random = random;
        this.story = new Story(namespace.name() + " (" + shape + ")", tally);
        this.world = new World(namespace, shape.onVolume());
        this.pipeline = new SimulatedPipeline(namespace, shape, world, weather, story, random);
        this.helm = new HelmHistory(namespace);
        this.slowWebhook =
                shape.helm() ? null : Mutator.afterRejob(namespace, "CREATE", (job, request) -> hold(request));
    }

    Story story() {
        return story;
    }

    void play() {
        try {
            while (weather.beginStep()) {
                spell = weather.now();
                if (spell.kind() != Kind.CALM) {
                    story.tell("Rejob is " + spell.kind());
                }
                step();
            }
            // A Job that should not exist is found out when its pod starts.
            pipeline.drain();
        } catch (RuntimeException e) {
            story.tell(e.toString());
            story.fault("a step that could not be played");
        }
    }

    @Override
    public void close() {
        if (slowWebhook != null) {
            slowWebhook.close();
        }
    }

    private void step() {
        int dice = random.nextInt(100);
        if (dice < 52) {
            deploy();
        } else if (dice < 59) {
            rollBack();
        } else if (dice < 67) {
            letPodsWork();
        } else if (dice < 74) {
            deleteJobs();
        } else if (dice < 78) {
            expireJobs();
        } else if (dice < 86) {
            moveData();
        } else if (dice < 89) {
            story.note("changes to a key that the Job does not read");
            world.changeUnreadKey();
        } else if (dice < 95) {
            uninstall();
        } else {
            wipeAndSaySo();
        }
    }

    private void deploy() {
        int dice = random.nextInt(10);
        if (dice < 2) {
            release = new AppVersion(release.image().equals("shop:1") ? "shop:2" : "shop:1", release.script());
        } else if (dice == 2) {
            release = new AppVersion(release.image(), release.script().equals("a") ? "b" : "a");
        }
        if (shape.helm() && random.nextInt(12) == 0) {
            beginInstallOrUpgrade();
            helm.end(false);
            story.note("Helm deploys that failed before their Job");
        } else if (installOrUpgrade(twist()) == Outcome.IN_DOUBT && random.nextInt(4) > 0) {
            answerAndDeployAgain();
        }
    }

    private Twist twist() {
        int dice = random.nextInt(20);
        if (dice == 0) {
            return Twist.INVALID;
        } else if (dice == 1) {
            return Twist.OVER_QUOTA;
        } else if (dice < 4 && !shape.helm()) {
            return Twist.RACED;
        } else if (dice < 6 && shape.delivery() == Delivery.APPLY_REVISION_NAMES) {
            return Twist.QUEUED;
        }
        return Twist.NONE;
    }

    private Outcome installOrUpgrade(Twist twist) {
        if (!shape.helm()) {
            story.note("applies");
            return pipeline.deploy(jobName(++serial), release, twist);
        }
        Outcome outcome = pipeline.deploy(beginInstallOrUpgrade(), release, twist);
        helm.end(outcome == Outcome.SUCCEEDED);
        return outcome;
    }

    /** Returns the name of the revision's Job. */
    private String beginInstallOrUpgrade() {
        String operation = helm.installed() ? "upgrade" : "install";
        String job = jobName(helm.nextNumber());
        story.note("Helm " + operation + "s", "to revision " + helm.nextNumber());
        helm.begin(operation, new Revision(release, job));
        return job;
    }

    private String jobName(int revision) {
        return shape.revisionNames() ? SimulatedPipeline.KEY + "-" + revision : SimulatedPipeline.KEY;
    }

    /** The team's manifests stay as they were, so its next deploy goes forward again. */
    private void rollBack() {
        List<Revision> earlier = helm.earlier();
        if (earlier.isEmpty()) {
            deploy();
            return;
        }
        Revision target = earlier.get(random.nextInt(earlier.size()));
        story.note("Helm rollbacks", "to " + target + " as revision " + helm.nextNumber());
        helm.begin("rollback", target);
        if (shape.hook()) {
            // The down hook is another Job, with no setting. Rejob is not asked about it, so only its effect is played.
            pipeline.drain();
            world.writeScript(target.release().script());
            world.database().schema = target.release();
            helm.end(true);
        } else {
            helm.end(pipeline.deploy(target.job(), target.release(), Twist.NONE) == Outcome.SUCCEEDED);
        }
    }

    private void letPodsWork() {
        if (!pipeline.node().busy() && !pipeline.resumeQueued()) {
            deploy();
        } else if (random.nextBoolean()) {
            pipeline.node().startPods();
        } else {
            pipeline.node().finishPods();
        }
    }

    private void deleteJobs() {
        for (JsonNode job : pipeline.jobs()) {
            if (SimulatedNode.finished(job) || random.nextInt(3) > 0) {
                pipeline.delete(job);
            } else {
                story.note("Jobs deleted without their pods", SimulatedNode.name(job));
                namespace.api().send("DELETE", path(job), Api.JSON, "{\"propagationPolicy\":\"Orphan\"}");
                Wait.until("the Job to go", () -> !namespace.api().answers(path(job)));
            }
        }
    }

    private void expireJobs() {
        for (JsonNode job : pipeline.jobs()) {
            String noTtl = "{\"spec\":{\"ttlSecondsAfterFinished\":0}}";
            if (SimulatedNode.finished(job)
                    && namespace.api().patch(path(job), Api.MERGE_PATCH, noTtl).succeeded()) {
                story.note("Jobs expired", SimulatedNode.name(job));
                Wait.until("the TTL", () -> !namespace.api().answers(path(job)));
            }
        }
    }

    /** Changes which data the application has, in a way that the cluster shows, and tells nobody. */
    private void moveData() {
        if (shape.onVolume()) {
            boolean replaced = random.nextBoolean();
            story.note(replaced ? "volumes replaced" : "volumes deleted");
            world.deleteVolume();
            if (replaced) {
                world.database();
            }
        } else if (shape.once()) {
            // A once Job is not meant to follow its Secret.
            wipeAndSaySo();
        } else {
            String address = "db-" + random.nextInt(3);
            story.note("Secrets pointed at a database", address);
            world.pointAt(address);
        }
    }

    private void uninstall() {
        if (shape.helm() && !helm.installed()) {
            deploy();
            return;
        }
        removeRelease();
        // Without Helm's records, data that is lost behind the same address leaves no trace.
        if (random.nextBoolean() || (!shape.onVolume() && !shape.helm())) {
            story.note("uninstalls that kept the data");
        } else {
            story.note("uninstalls that lost the data");
            world.deleteVolume();
            world.wipe();
        }
    }

    private void removeRelease() {
        // Helm leaves its hooks behind.
        Runnable deleteJobs =
                () -> pipeline.jobs().stream().filter(job -> !shape.hook()).forEach(pipeline::delete);
        if (shape.helm()) {
            helm.uninstall(deleteJobs);
        } else {
            deleteJobs.run();
        }
    }

    /** Empties the database where no webhook can see it, and then does what the manual says. */
    private void wipeAndSaySo() {
        pipeline.drain();
        if (!shape.helm() && random.nextBoolean()) {
            pipeline.setRerunToken("t" + ++serial);
            story.note("wipes with a new rerun token");
            world.wipe();
        } else if (spell.kind() == Kind.CALM && forget()) {
            story.note("wipes with forget");
            world.wipe();
        }
    }

    /** Returns whether Rejob now remembers nothing. */
    private boolean forget() {
        if (rejob("forget")) {
            return true;
        }
        // Rejob may have no JobRun yet for a Job that it will still learn of.
        pipeline.jobs().forEach(pipeline::delete);
        String jobRun =
                "/apis/rejob.dev/v1/namespaces/%s/jobruns/%s".formatted(namespace.name(), SimulatedPipeline.KEY);
        return rejob("forget") || namespace.api().get(jobRun).status() == 404;
    }

    /** The person lets the pods end, looks into the database, and tells the truth. */
    private void answerAndDeployAgain() {
        pipeline.drain();
        boolean seeded = world.database().seeded;
        story.note(seeded ? "answers with remember" : "answers with forget");
        boolean answered = seeded ? rejob("remember") : forget();
        if (shape.helm() && helm.nextNumber() == 2 && random.nextBoolean()) {
            story.note("failed installs removed, as by --atomic");
            removeRelease();
        }
        boolean stillInDoubt = !answered || installOrUpgrade(Twist.NONE) == Outcome.IN_DOUBT;
        if (stillInDoubt && weather.stayed(Kind.CALM, spell)) {
            story.fault("an answer that did not end the doubt");
        }
    }

    private boolean rejob(String command) {
        String kubeconfig = namespace.cluster().kubeconfig().toString();
        Result result =
                InProcess.run("", command, "--kubeconfig", kubeconfig, "-n", namespace.name(), SimulatedPipeline.KEY);
        story.tell(
                "rejob " + command + ": " + result.output().lines().findFirst().orElse(""));
        return result.succeeded();
    }

    private String path(JsonNode job) {
        return namespace.jobPath(SimulatedNode.name(job));
    }

    private static void hold(JsonNode request) {
        if (request.at("/options/fieldManager").asText().equals(SimulatedPipeline.SLOW_CLIENT)
                && !request.path("dryRun").asBoolean()) {
            Wait.sleep(WEBHOOK_DELAY);
        }
    }
}

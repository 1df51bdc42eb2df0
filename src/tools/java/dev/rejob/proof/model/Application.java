package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.InProcess;
import dev.rejob.proof.Tally;
import dev.rejob.proof.model.HelmHistory.Revision;
import dev.rejob.proof.model.Shape.Delivery;
import dev.rejob.proof.model.SimulatedPipeline.Outcome;
import dev.rejob.proof.model.SimulatedPipeline.Twist;
import dev.rejob.proof.model.Topology.Storage;
import dev.rejob.proof.model.Weather.Kind;
import dev.rejob.proof.model.Weather.Spell;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Random;

/** One application in a namespace of its own, and what its team does to it, at random. */
final class Application implements AutoCloseable {
    private final Namespace namespace;
    private final Shape shape;
    private final Weather weather;
    private final Random random;
    private final Story story;
    private final World world;
    private final SimulatedPipeline pipeline;
    private final HelmHistory helm;
    private final Certainty certainty;

    /** Null where Helm deploys, as its release Secret keeps two deploys apart. */
    private final SlowWebhook slowWebhook;

    private AppVersion release = new AppVersion("shop:1", "a");
    private Spell spell;
    private int serial;
    private boolean lastDeploySucceeded;
    private boolean justChanged;

    Application(Namespace namespace, Shape shape, Weather weather, Random random, Tally tally) {
        this.namespace = namespace;
        this.shape = shape;
        this.weather = weather;
        this.random = random;
        this.story = new Story(namespace.name() + " (" + shape + ")", tally);
        this.world = new World(namespace, shape.topology(), story, random);
        this.pipeline = new SimulatedPipeline(namespace, shape, world, weather, story, random);
        this.helm = new HelmHistory(namespace);
        this.certainty = new Certainty(
                shape.topology().storage, new OtherApplications(namespace, story, random), weather, story);
        this.slowWebhook = shape.helm() ? null : new SlowWebhook(namespace);
        if (shape.blanket()) {
            namespace.label("rejob.dev/run", shape.setting().run);
        }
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
                try {
                    step();
                } finally {
                    weather.endStep();
                }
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
        if (shape.once() && random.nextInt(4) == 0) {
            certainty.stirNeighbours();
        }
        int dice = random.nextInt(100);
        boolean afterChange = justChanged;
        justChanged = false;
        // A change tests most between a success and the same release again, so the dice favour that order.
        if (afterChange && random.nextInt(4) > 0) {
            deployAndAnswer(Twist.NONE);
        } else if (dice < 38 || (dice >= 66 && !lastDeploySucceeded && random.nextInt(3) > 0)) {
            deploy();
        } else if (dice < 43) {
            rollBack();
        } else if (dice < 50) {
            letPodsWork();
        } else if (dice < 57) {
            deleteJobs();
        } else if (dice < 61) {
            expireJobs();
        } else if (dice < 63) {
            world.changeUnreadKey();
        } else if (dice < 66) {
            loseDataAndSaySo("wipes", () -> {});
        } else if (!world.installed() || (shape.helm() && !helm.installed())) {
            deploy();
        } else {
            justChanged = true;
            if (dice >= 75) {
                changeDatabase();
            } else if (certainty.othersClaimMayHoldTheData()) {
                loseDataAndSaySo(
                        "uninstalls of a once Job that another application's claim outlives,", this::uninstall);
            } else if (onlyServicesShowAReinstall() && certainty.othersHaveAService()) {
                loseDataAndSaySo(
                        "uninstalls of a once Job that another application's Service outlives,", this::uninstall);
            } else {
                uninstall();
            }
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
        } else {
            deployAndAnswer(twist());
        }
    }

    private void deployAndAnswer(Twist twist) {
        if (installOrUpgrade(twist) == Outcome.IN_DOUBT && random.nextInt(4) > 0) {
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
        } else if (dice >= 17 && !shape.once() && shape.topology().access != Topology.Access.DIRECT) {
            return dice == 17 ? Twist.REPOINTED_FIRST : Twist.REPOINTED_LATER;
        }
        return Twist.NONE;
    }

    private Outcome installOrUpgrade(Twist twist) {
        if (!shape.helm()) {
            story.note("applies");
            return send(jobName(++serial), release, twist);
        }
        Outcome outcome = send(beginInstallOrUpgrade(), release, twist);
        helm.end(outcome.succeeded());
        return outcome;
    }

    private Outcome send(String job, AppVersion version, Twist twist) {
        Spell begun = weather.now();
        Outcome outcome = pipeline.deploy(job, version, twist);
        lastDeploySucceeded = outcome.succeeded();
        if (shape.once()) {
            certainty.judge(outcome, begun);
        }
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
            helm.end(send(target.job(), target.release(), Twist.NONE).succeeded());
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

    /** Changes the application's database in a way that the cluster shows. */
    private void changeDatabase() {
        Storage storage = shape.topology().storage;
        int dice = random.nextInt(10);
        if (storage == Storage.OUTSIDE || dice < 2) {
            switchData(() -> world.pointAtAnotherServer(""));
        } else if (storage == Storage.NONE) {
            switchData(dice < 6 ? world::replacePod : world::restartContainer);
        } else if (dice < 5) {
            switchData(world::moveToAnotherClaim);
        } else if (dice < 9) {
            certainty.lose();
            world.deleteClaim();
        } else {
            world.replacePod();
        }
    }

    /** A migration has to follow by itself. {@code once} means that a seed does not, so its team asks for the run. */
    private void switchData(Runnable change) {
        if (shape.once()) {
            loseDataAndSaySo("new databases for a once Job,", change);
        } else {
            change.run();
        }
    }

    /** With no release, no claim and no Service of its own, a {@code once} Job goes by the loss of all of its namespace's. */
    private boolean onlyServicesShowAReinstall() {
        return shape.once() && !shape.helm() && shape.topology() == Topology.OUTSIDE;
    }

    private void uninstall() {
        removeRelease();
        world.uninstall(shape.helm() ? "Helm" : "kubectl");
    }

    private void removeRelease() {
        certainty.lose();
        // Helm leaves its hooks behind.
        Runnable deleteJobs =
                () -> pipeline.jobs().stream().filter(job -> !shape.hook()).forEach(pipeline::delete);
        if (shape.helm()) {
            helm.uninstall(deleteJobs);
        } else {
            deleteJobs.run();
        }
    }

    /** Asks for another run as the manual says, and then makes the change, which ends in an empty database. */
    private void loseDataAndSaySo(String what, Runnable change) {
        pipeline.drain();
        certainty.lose();
        if (!shape.helm() && random.nextBoolean()) {
            pipeline.setRerunToken("t" + ++serial);
            story.note(what + " with a new rerun token");
        } else if (spell.kind() == Kind.CALM && forget()) {
            story.note(what + " with forget");
        } else {
            return;
        }
        change.run();
        world.wipe();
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
}

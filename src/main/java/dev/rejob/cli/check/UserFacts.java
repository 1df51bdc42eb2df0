package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.ServerDefaults;
import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.LegalChanges;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.decision.RunFacts;
import dev.rejob.core.decision.StartRequest;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.runs.ClusterFacts;
import dev.rejob.runs.JobRuns;
import dev.rejob.runs.RunStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The controller's questions, asked with the user's rights. What those do not reach is assumed, and noted. */
public final class UserFacts extends ClusterFacts {
    private final Session session;
    private final Installation installation;
    private final Job live;

    public UserFacts(Session session, Installation installation, StartRequest request, Deadline deadline) {
        super(RunStore.ofUser(session.cluster(), installation.namespace(), installation.limits()), request, deadline);
        this.session = session;
        this.installation = installation;
        this.live = request.job();
    }

    @Override
    public Facts.Namespace namespace() {
        return session.namespace(live.namespace());
    }

    @Override
    public boolean readOnly() {
        return installation.readOnly();
    }

    /** The user's dry run passes through Rejob, so the server is asked only where its answer can differ. */
    @Override
    public DryRun tryUpdate(Job incoming) {
        DryRun usual = LegalChanges.guess(live, incoming);
        if (live.suspended() && may(session, "update", live)) {
            Job sent = incoming.editMetadata(metadata -> metadata.remove(List.of("resourceVersion", "managedFields")));
            Reply reply = session.jobs().tryUpdate(sent, Session.deadline()).conclusive();
            // When Rejob lets a refused change pass, it puts the immutable fields back.
            boolean accepted =
                    reply.ok() && !Diff.between(live, new Job(reply.orThrow())).isEmpty();
            usual = new DryRun(accepted ? DryRun.Result.ACCEPTED : DryRun.Result.IMMUTABLE, "");
        }
        boolean beyondRejob = usual.result() == DryRun.Result.IMMUTABLE && !installation.mayWrite(live.namespace());
        return beyondRejob && !live.suspended() && !live.indexed()
                ? new DryRun(DryRun.Result.DENIED, "it may not write Jobs in this namespace")
                : usual;
    }

    @Override
    public Optional<Obstacle> objectionToCreate(Job fresh) {
        return session.may("create", live) ? super.objectionToCreate(fresh) : Optional.empty();
    }

    @Override
    public Optional<Job> asCreated(Job fresh) {
        return session.may("create", live) ? super.asCreated(fresh) : Optional.of(ServerDefaults.apply(fresh));
    }

    @Override
    public boolean interruptionOnRecord() {
        return !session.may("list", ApiResource.SECRETS, installation.namespace()) || super.interruptionOnRecord();
    }

    /** The sent Job was worked out here, so no webhook has touched it. */
    @Override
    public Optional<String> driftFingerprint() {
        return Optional.empty();
    }

    @Override
    public Optional<String> missingRight() {
        if (!may(session, "patch", live) && !may(session, "update", live)) {
            session.note("You may not change Jobs in namespace " + live.namespace()
                    + ", so someone else is taken to deploy, who may create and delete them.");
            return Optional.empty();
        }
        return Stream.of("delete", "create")
                .filter(verb -> !may(session, verb, live))
                .findFirst();
    }

    @Override
    public List<Pod> pods() {
        if (session.may("list", ApiResource.PODS, live.namespace())) {
            return super.pods();
        }
        session.note("You may not list pods in namespace " + live.namespace()
                + ", so none is taken to be running or stuck.");
        return List.of();
    }

    @Override
    public RunFacts runs(Settings settings) {
        if (seesRuns(session, live.namespace())) {
            return super.runs(settings);
        }
        session.note(
                "You may not read JobRuns in namespace " + live.namespace() + ", so earlier runs are not counted.");
        return RunFacts.Given.of(live, settings, now());
    }

    /** Read ahead, the facts would be asked for with rights that the user may lack. */
    @Override
    public void expectSwap(Settings settings) {}

    @Override
    protected boolean mayRemember() {
        return Stream.of("create", "update")
                .allMatch(verb -> session.may(verb, ApiResource.JOB_RUNS, live.namespace()));
    }

    public static boolean seesRuns(Session session, String namespace) {
        return session.may("get", ApiResource.JOB_RUNS, namespace) && session.may("list", ApiResource.PODS, namespace);
    }

    static RunMemory memory(Session session, RunKey key) {
        if (session.may("get", ApiResource.JOB_RUNS, key.namespace())) {
            return new JobRuns(session.cluster()).read(key, Session.deadline()).memory();
        }
        session.note("You may not read JobRuns in namespace " + key.namespace() + ", so earlier runs are not counted.");
        return RunMemory.blank(key.key(), "");
    }

    /** A right is seldom given by name, so one review for the namespace mostly answers for all of its Jobs. */
    static boolean may(Session session, String verb, Job job) {
        return session.may(verb, ApiResource.JOBS, job.namespace()) || session.may(verb, job);
    }
}

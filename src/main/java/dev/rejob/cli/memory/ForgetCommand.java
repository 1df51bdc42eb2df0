package dev.rejob.cli.memory;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.helm.StoredReleases;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Markers;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Spelling;
import dev.rejob.core.run.RunKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.JobRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "forget",
        header = "Forget the runs under a key, so that the next Job that is created under it runs.",
        description =
                "Rejob remembers the Job, not the database: do this after wiping the data. It deletes the JobRun.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob forget -n shop shop-migrate", "  rejob forget -n shop --release shop"})
public final class ForgetCommand extends ClusterCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "KEY",
            description = "The Job's run key, or else its name. kubectl get jobruns lists them.")
    private @Nullable String key;

    @Option(names = "--release", paramLabel = "NAME", description = "Every key of this Helm release.")
    private @Nullable String release;

    @Option(names = "--all", description = "Every key of the namespace.")
    private boolean all;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Override
    protected void validate() throws InputException {
        if (Stream.of(key != null, release != null, all).filter(given -> given).count() != 1) {
            throw new InputException("forget", "takes one of KEY, --release and --all.");
        }
    }

    @Override
    protected int run() throws InputException {
        RememberedRuns runs = new RememberedRuns(session);
        runs.require("delete");
        runs.require("list");
        List<JobRuns.Stored> chosen = key != null ? List.of(runs.one(key)) : runs.in(session.namespace());
        if (release != null) {
            chosen = ofRelease(chosen, release);
        }
        if (!dryRun) {
            stampJobs(chosen);
        }
        List<String> changed = new ArrayList<>();
        for (JobRuns.Stored stored : chosen) {
            if (dryRun || new JobRuns(session.cluster()).delete(stored, Session.deadline())) {
                report(stored);
            } else {
                changed.add(Text.plain(stored.key().toString()));
            }
        }
        if (chosen.isEmpty()) {
            terminal.out().println("Nothing is remembered in namespace " + session.namespace() + ".");
        }
        terminal.notes(session.notes());
        if (!changed.isEmpty()) {
            throw new Refusal("The runs under key " + String.join(", ", changed)
                    + " changed just now, and were not forgotten. Try again.");
        }
        return 0;
    }

    /**
     * Ties the keys' Jobs to the memory that is about to go. One that Rejob has not got round to, as after an outage, would
     * otherwise bring its success back.
     */
    private void stampJobs(List<JobRuns.Stored> chosen) throws InputException {
        String namespace = session.namespace();
        if (!session.may("list", ApiResource.JOBS, namespace) || !session.may("patch", ApiResource.JOBS, namespace)) {
            session.note(
                    "You may not list and patch Jobs. One that Rejob has not seen yet would still count as a run.");
            return;
        }
        Policy policy = installation(Optional.empty()).policy();
        Map<String, String> labels = session.namespace(namespace).labels();
        session.dropPolicyNotes();
        session.jobs().forEachMetadata(namespace, Session.deadline(), job -> {
            if (job.controller().isPresent()
                    || Stamp.on(job).filter(stamp -> !stamp.memory().isEmpty()).isPresent()) {
                return;
            }
            RunKey own = RunKey.of(job, policy.resolve(JobRequest.subjectOf(job, session.user(), labels)));
            for (JobRuns.Stored stored : chosen) {
                if (stored.key().equals(own) || RememberedRuns.concerns(stored, job.name())) {
                    Stamp stamp = new Stamp(stored.key().key(), stored.memory().id(), "");
                    session.jobs()
                            .annotate(job, Markers.STAMP, stamp.encode(), Session.deadline())
                            .conclusive();
                }
            }
        });
    }

    /** A JobRun names its release if Rejob could tell it. The others are known by the Jobs that Helm has stored. */
    private List<JobRuns.Stored> ofRelease(List<JobRuns.Stored> jobRuns, String release) {
        List<String> jobs = new ArrayList<>();
        new StoredReleases(session)
                .forEach(
                        session.namespace(),
                        release::equals,
                        stored -> stored.jobNames().forEach(jobs::add));
        List<JobRuns.Stored> found = new ArrayList<>();
        for (JobRuns.Stored stored : jobRuns) {
            List<String> releases = stored.memory()
                    .known()
                    .map(run -> run.request().occasion().release())
                    .filter(name -> !name.isEmpty())
                    .toList();
            if (releases.contains(release) || jobs.stream().anyMatch(job -> RememberedRuns.concerns(stored, job))) {
                found.add(stored);
            } else if (releases.isEmpty()) {
                session.note("Key " + stored.key().key() + " is of no release that Rejob knows, and stays.");
            }
        }
        if (found.isEmpty()) {
            throw RememberedRuns.nothingOf("release " + Spelling.quote(release), session.namespace());
        }
        return found;
    }

    private void report(JobRuns.Stored stored) {
        String name = Text.plain(stored.key().toString());
        terminal.out().printf("The runs under key %s %s forgotten.%n", name, dryRun ? "would be" : "were");
        stored.memory()
                .latest()
                .filter(run -> !run.job().isEmpty())
                .flatMap(run -> liveJob(run.job()))
                .filter(job -> new Deployer(job).hook().isEmpty())
                .ifPresent(job -> session.note(
                        "Job " + job + " still exists, and deploying it unchanged creates nothing. To run it now:  "
                                + Advice.rejob("rerun", job)));
    }
}

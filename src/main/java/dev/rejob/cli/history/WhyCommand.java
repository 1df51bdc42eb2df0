package dev.rejob.cli.history;

import dev.rejob.cli.access.JobEvent;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.SetUpNames;
import dev.rejob.core.policy.Spelling;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        header = "Say why a Job last ran, failed, was skipped or was refused.",
        description =
                "It takes view rights in the namespace. The policy that it shows is the one by which Rejob decided.",
        footerHeading = "%nExample:%n",
        footer = "  rejob why -n shop shop-migrate")
public final class WhyCommand extends ClusterCommand {
    /** The reasons of the Events that tell why a request started no run. */
    private static final Set<String> NO_RUN = Set.of("Rejected", "Refused", "Kept", "Ignored");

    @Parameters(paramLabel = "JOB", description = "The name of a Job, which may be gone, or a run key.")
    private String typed = "";

    @Override
    protected int run() throws InputException {
        String name = RememberedRuns.withoutKind(typed);
        Optional<JobRuns.Stored> stored = new RememberedRuns(session).find(typed);
        Optional<LastDecision> last = stored.flatMap(found -> LastDecision.in(found, name));
        boolean mayGet = name.matches("[a-z0-9.-]+") && session.may("get", ApiResource.JOBS, session.namespace());
        Optional<Job> live = mayGet ? liveJob(name) : Optional.empty();
        Instant decided = last.map(LastDecision::time).orElse(Instant.MIN);
        Optional<JobEvent> event = newestEvent(name, stored).filter(found -> !decided.isAfter(found.time()));
        if (event.isPresent()) {
            print(event.get());
            last.filter(LastDecision::troubled).ifPresent(failure -> failure.print(terminal, session));
        } else if (last.isPresent()) {
            last.get().print(terminal, session);
        } else {
            Job job = live.orElseThrow(() -> unknown(name));
            terminal.heading("Job " + job + " was created", job.createdAt().orElse(Instant.EPOCH), Instant.now());
            terminal.indented(SkipMark.on(job) ? "It was skipped. " + SkipMark.note(job) : unremembered(job));
        }
        if (event.isEmpty()) {
            live.ifPresent(this::sayIfItStays);
        }
        terminal.notes(session.notes());
        return 0;
    }

    private Refusal unknown(String name) {
        String hint = SetUpNames.include(name) ? "" : " " + RunSettings.Exemption.BLANKET_OTHER.explanation();
        return new Refusal(
                "There is no Job %s in namespace %s, and Rejob remembers no run or skip of it. Refusals are Events, which last an hour.%s"
                        .formatted(Spelling.quote(name), session.namespace(), hint));
    }

    private void sayIfItStays(Job job) {
        if (job.phase().finished() && new Deployer(job).hook().isEmpty()) {
            String retry = job.phase() == Job.Phase.FAILED ? " To retry:  " + Advice.rejob("rerun", job) : "";
            terminal.out().println("The Job is still there, so deploying it unchanged starts nothing." + retry);
        }
    }

    private String unremembered(Job job) throws InputException {
        RunSettings run = installation(Optional.empty())
                .policy()
                .resolve(session.subject(job))
                .run();
        String why;
        if (job.controller().isPresent()) {
            why = "It belongs to " + job.controller().get() + ".";
        } else if (session.policyUnknown()) {
            why = "Its policy is not known. It is skipped only if a setting picks it by name or label.";
        } else {
            why = ("Policy: " + run.describe() + ". " + run.whyNeverSkipped()).strip();
        }
        return "Rejob remembers no run of it, so it runs whenever it is created. " + why;
    }

    private Optional<JobEvent> newestEvent(String name, Optional<JobRuns.Stored> stored) {
        if (!session.may("list", ApiResource.EVENTS, session.namespace())) {
            session.note("You may not list Events, so refusals are left out.");
            return Optional.empty();
        }
        Optional<JobRuns.Stored> ofKey =
                stored.filter(found -> found.key().key().equals(name));
        return JobEvent.list(session, session.namespace(), "involvedObject.kind=Job").stream()
                .filter(event -> NO_RUN.contains(event.reason()))
                .filter(event -> event.name().equals(name)
                        || ofKey.filter(key -> isUnder(key, event)).isPresent())
                .max(Comparator.comparing(JobEvent::time));
    }

    private static boolean isUnder(JobRuns.Stored stored, JobEvent event) {
        return RememberedRuns.concerns(stored, event.name())
                || event.action().equals(stored.key().objectName());
    }

    private void print(JobEvent event) {
        String what = event.type().equals("Warning") ? " was refused" : " was kept, although it had changed";
        terminal.heading("Job " + event.job() + what, event.time(), Instant.now());
        terminal.indented(Text.plain(event.message()));
    }
}

package dev.rejob.cli.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.output.Refusal;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.SetUpNames;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Spelling;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.runs.JobRuns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        header = "Say why a Job last ran, failed, was skipped or was refused.",
        description =
                "It takes view rights in the namespace. The policy that it shows is the one by which Rejob decided.",
        footerHeading = "%nExample:%n",
        footer = "  rejob why -n shop shop-migrate")
public final class WhyCommand implements Callable<Integer> {
    /** The reasons of the Events that tell why a request started no run. */
    private static final Set<String> NO_RUN = Set.of("Rejected", "Refused", "Kept", "Ignored");

    private final Terminal terminal;

    @Parameters(paramLabel = "JOB", description = "The name of a Job, which may be gone, or a run key.")
    private String typed = "";

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    public WhyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        try (Session session = cluster.open()) {
            String name = RememberedRuns.withoutKind(typed);
            Optional<JobRuns.Stored> stored = new RememberedRuns(session).find(typed);
            Optional<LastDecision> last = stored.flatMap(found -> LastDecision.in(found, name));
            Optional<Job> live =
                    name.matches("[a-z0-9.-]+") && session.may("get", ApiResource.JOBS, session.namespace())
                            ? session.jobs().get(session.namespace(), name, Session.deadline())
                            : Optional.empty();
            Optional<JsonNode> event = newestEvent(session, name, stored)
                    .filter(found -> last.filter(decision -> decision.time().isAfter(time(found)))
                            .isEmpty());
            if (event.isPresent()) {
                print(event.get());
                last.filter(decision -> decision.runs().stream()
                                .limit(1)
                                .anyMatch(run -> run.result().troubled()))
                        .ifPresent(failure -> failure.print(terminal, session));
            } else if (last.isPresent()) {
                last.get().print(terminal, session);
            } else if (live.isPresent()) {
                terminal.heading(
                        "Job " + live.get() + " was created",
                        live.get().createdAt().orElse(Instant.EPOCH),
                        Instant.now());
                terminal.indented(
                        SkipMark.on(live.get())
                                ? "It was skipped. " + SkipMark.note(live.get())
                                : unremembered(session, live.get()));
            } else {
                throw new Refusal(
                        "There is no Job %s in namespace %s, and Rejob remembers no run or skip of it. Refusals are Events, which last an hour. %s"
                                .formatted(
                                        Spelling.quote(name),
                                        session.namespace(),
                                        SetUpNames.include(name)
                                                ? ""
                                                : RunSettings.Exemption.BLANKET_OTHER.explanation())
                                .strip());
            }
            if (event.isEmpty()
                    && live.filter(job -> job.phase().finished()
                                    && new Deployer(job).hook().isEmpty())
                            .isPresent()) {
                terminal.out()
                        .println("The Job is still there, so deploying it unchanged starts nothing."
                                + (live.get().phase() == Job.Phase.FAILED
                                        ? " To retry:  " + Advice.rejob("rerun", live.get())
                                        : ""));
            }
            terminal.notes(session.notes());
        }
        return 0;
    }

    private String unremembered(Session session, Job job) throws InputException {
        Settings settings = cluster.discover(session)
                .installation(Optional.empty())
                .policy()
                .resolve(session.subject(job));
        String why;
        if (job.controller().isPresent()) {
            why = "It belongs to " + job.controller().get() + ".";
        } else if (session.policyUnknown()) {
            why = "Its policy is not known. It is skipped only if a setting picks it by name or label.";
        } else {
            why = ("Policy: " + settings.run().describe() + ". "
                            + settings.run().whyNeverSkipped())
                    .strip();
        }
        return "Rejob remembers no run of it, so it runs whenever it is created. " + why;
    }

    private static Optional<JsonNode> newestEvent(Session session, String name, Optional<JobRuns.Stored> stored) {
        if (!session.may("list", ApiResource.EVENTS, session.namespace())) {
            session.note("You may not list Events, so refusals are left out.");
            return Optional.empty();
        }
        Optional<JobRuns.Stored> ofKey =
                stored.filter(found -> found.key().key().equals(name));
        List<JsonNode> events = new ArrayList<>();
        session.cluster()
                .list(
                        Call.get(ApiResource.EVENTS.in(session.namespace()))
                                .with("fieldSelector", "source=rejob,involvedObject.kind=Job"),
                        Session.deadline(),
                        event -> {
                            String job = Json.text(event.at("/involvedObject/name"));
                            boolean underKey = ofKey.filter(found -> RememberedRuns.concerns(found, job)
                                            || Json.text(event.path("action"))
                                                    .equals(found.key().objectName()))
                                    .isPresent();
                            if ((job.equals(name) || underKey) && NO_RUN.contains(Json.text(event.path("reason")))) {
                                events.add(event);
                            }
                        });
        return events.stream().max(Comparator.comparing(WhyCommand::time));
    }

    private void print(JsonNode event) {
        String job =
                Json.text(event.at("/involvedObject/namespace")) + "/" + Json.text(event.at("/involvedObject/name"));
        boolean failed = Json.text(event.path("type")).equals("Warning");
        terminal.heading(
                "Job " + job + (failed ? " was refused" : " was kept, although it had changed"),
                time(event),
                Instant.now());
        terminal.indented(Text.plain(Json.text(event.path("message"))));
    }

    private static Instant time(JsonNode event) {
        return Json.time(event.path("lastTimestamp")).orElse(Instant.EPOCH);
    }
}

package dev.rejob.cli.doctor;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.decision.DoctorProbe;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Choices;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.Spelling;
import dev.rejob.core.policy.Subject;
import dev.rejob.kube.ApiResource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the policy in the ConfigMap is in force, is known to the API server, and reaches any Job. */
record PolicyChecks(Installed installed, Probes probes) {
    private static final String RENDER =
            "Put the policy in the chart's values and render the chart again. An edit of the ConfigMap alone, by hand or by an overlay, does not reach the admission objects.";

    List<Diagnosis> run() {
        String source = "ConfigMap " + installed.namespace() + "/rejob";
        if (installed.configuration().code() == 403) {
            return List.of(Topic.POLICY.unknown(
                    "You may not read " + source + ".", "The chart value policyReaders grants that."));
        }
        if (installed.configuration().notFound()) {
            return List.of(Topic.POLICY.failed(
                    "There is no " + source + ", so no new pod can start.",
                    Installed.REINSTALL + " If Rejob is elsewhere, give --rejob-namespace."));
        }
        Policy policy;
        try {
            policy = PolicyParser.parse(InputFile.of("policy.yaml of " + source, installed.data("policy.yaml")));
        } catch (InputException e) {
            return List.of(
                    Topic.POLICY.failed(
                            String.valueOf(e.getMessage()),
                            "Correct it. Until then a running Rejob keeps its last good policy, and a new pod does not start."));
        }
        return Stream.of(List.of(inForce(policy, source)), unregistered(policy), unmatched(policy))
                .flatMap(List::stream)
                .toList();
    }

    private Diagnosis inForce(Policy policy, String source) {
        Choices defaults = policy.defaults();
        String outline = "%s has %s, and by default on-change: %s and run: %s."
                .formatted(
                        source,
                        Text.count(policy.rules().size(), "rule"),
                        Objects.requireNonNullElse(defaults.onChange(), Mode.REJECT),
                        Objects.requireNonNullElse(defaults.run(), RunMode.ALWAYS));
        Optional<DoctorProbe.ControllerInfo> controllerInfo = probes.controllerInfo();
        if (controllerInfo.filter(said -> said.policy().equals(policy.digest())).isPresent()) {
            return Topic.POLICY.ok(outline + " The controller has it in force.");
        }
        if (controllerInfo.isEmpty()) {
            return Topic.POLICY.unknown(outline + " The controller has not confirmed that it is in force.", "");
        }
        return Topic.POLICY.failed(
                outline + " The controller has another policy in force.",
                "An edit takes a minute or two to reach the pods. After that, see why it has not:  "
                        + installed.controllerLog());
    }

    /** Compares the policy with the one that the chart has rendered the admission objects from. */
    private List<Diagnosis> unregistered(Policy policy) {
        return installed.registration().renderedPolicy().stream()
                .flatMap(rendered -> rulesOf(policy)
                        .filter(PolicyChecks::needsTheApiServer)
                        .filter(rule -> rulesOf(rendered).noneMatch(other -> sameToTheApiServer(rule, other))))
                .map(rule -> new Diagnosis(
                        Topic.POLICY,
                        rule.audit() ? Level.WARNING : Level.FAILED,
                        "The API server does not know of "
                                + (rule.name().isEmpty() ? "the defaults" : "rule " + Spelling.quote(rule.name()))
                                + ", so it may keep those Jobs' creates from Rejob, and not guard them during an outage.",
                        RENDER))
                .toList();
    }

    /** With the defaults as a rule that has no name. */
    private static Stream<Rule> rulesOf(Policy policy) {
        return Stream.concat(
                Stream.of(new Rule("", Match.ALL, policy.defaults(), false, false)), policy.rules().stream());
    }

    /** Whether it needs a guard, or creates to be sent to Rejob. A blanket {@code when-changed} needs neither. */
    private static boolean needsTheApiServer(Rule rule) {
        Choices choices = rule.choices();
        return rule.match().includesJobs()
                && (choices.run() == RunMode.ONCE
                        || choices.runKey() != null
                        || (choices.run() == RunMode.WHEN_CHANGED
                                && rule.match().picksByNameOrLabel())
                        || (choices.onChange() != null && choices.onChange().guards()));
    }

    private static boolean sameToTheApiServer(Rule rule, Rule other) {
        return rule.match().equals(other.match())
                && rule.audit() == other.audit()
                && rule.choices().run() == other.choices().run()
                && rule.choices().onChange() == other.choices().onChange()
                && Objects.equals(rule.choices().runKey(), other.choices().runKey());
    }

    private List<Diagnosis> unmatched(Policy policy) {
        Session session = installed.session();
        if (policy.rules().isEmpty()) {
            return List.of();
        }
        if (!session.may("list", ApiResource.JOBS, "")) {
            return List.of(
                    Topic.POLICY.forbidden("list the Jobs of all namespaces, to see whether each rule matches one"));
        }
        List<Rule> idle = new ArrayList<>(policy.rules());
        Set<String> outside = new HashSet<>();
        session.jobs().forEachMetadata("", Session.deadline(), job -> {
            Subject subject = JobRequest.subjectOf(job, Requester.NOBODY, Map.of());
            if (installed.covers(job.namespace())) {
                idle.removeIf(rule -> rule.match().selects(subject));
            } else {
                idle.stream().filter(rule -> rule.match().selects(subject)).forEach(rule -> outside.add(rule.name()));
            }
        });
        if (idle.isEmpty()) {
            return List.of(Topic.POLICY.ok("Each rule matches a Job."));
        }
        return idle.stream()
                .map(rule -> idle(rule, outside.contains(rule.name())))
                .toList();
    }

    private static Diagnosis idle(Rule rule, boolean matchesOutside) {
        String name = "Rule " + Spelling.quote(rule.name());
        if (matchesOutside) {
            return Topic.POLICY.warning(
                    name + " matches Jobs only in namespaces that Rejob leaves out.",
                    "See the chart values excludedNamespaces and coverKubeSystem.");
        }
        return Topic.POLICY.warning(
                name + " matches no Job.",
                "Unless its Jobs are yet to come, or delete themselves, compare its match with rejob scan -A."
                        + (rule.match().helmReleases().isEmpty() ? "" : " A hook has no Helm release to match."));
    }
}

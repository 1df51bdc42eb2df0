package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One row of a decision table that is about a create, or with a {@code trigger} about running a Job again. */
record CreateScenario(JsonNode row) {
    String play() throws Exception {
        assertThat(row.propertyStream().map(Map.Entry::getKey))
                .isSubsetOf("name", "create", "trigger", "brief", "policy", "facts", "dryRun", "then");
        assertThat(row.path("facts").propertyStream().map(Map.Entry::getKey).filter(fact -> !fact.equals("labels")))
                .isSubsetOf(RunSketch.FACTS);
        Policy policy = PolicyParser.parse(InputFile.of(
                "policy.yaml", row.has("policy") ? row.path("policy").toString() : "{}"));
        Settings settings = policy.resolve(create().subject(Json.stringMap(row.at("/facts/labels"))));
        Job job = create().job();
        RunFacts facts = new RunSketch(row.path("facts"), create().asked());
        Trigger trigger =
                row.has("trigger") ? Trigger.valueOf(row.path("trigger").asText()) : RunRule.triggerOf(job, facts);
        RunVerdict verdict = RunRule.decide(trigger, job, settings, SwapLimits.DEFAULT, facts);
        if (row.has("trigger") || row.path("brief").asBoolean()) {
            return name(verdict) + ": " + reason(verdict) + "\n";
        }
        Answer answer = verdict.match(new CreateAnswerer(create(), settings, Stamp.SEEN));
        // Nearly every create that is let through is stamped.
        return name(verdict)
                + (answer instanceof Answer.Denied ? ", " : "\n")
                + DecisionScenario.told(answer, job, Stamp.SEEN.onto(job))
                        .replaceAll("(rejob.dev/skipped = ).*(\"spec\":.*)}", "$1$2");
    }

    private static String name(RunVerdict verdict) {
        if (verdict instanceof RunVerdict.Hold hold) {
            return "hold"
                    + (hold.passing() ? " and linger" : "")
                    + (hold.toStop().isEmpty() ? "" : " after suspending " + hold.toStop())
                    + (hold.orphans().isEmpty() ? "" : " after deleting pod " + hold.orphans());
        }
        return verdict.started()
                        .filter(start -> start.reason().kind() == Reason.Kind.NOT_REMEMBERED)
                        .isPresent()
                ? "pass"
                : verdict.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    private static String reason(RunVerdict verdict) {
        return verdict.started()
                .map(start -> start.reason().text())
                .orElseGet(() -> verdict.objection().orElseThrow().cause());
    }

    private JobRequest.Create create() {
        Job job = DecisionScenario.vary(
                JobBuilder.job().metadata("{namespace: shop}").document(), row.path("create"));
        return new JobRequest.Create(
                job,
                new Requester("ci", "", List.of(), Map.of()),
                row.path("dryRun").asBoolean());
    }
}

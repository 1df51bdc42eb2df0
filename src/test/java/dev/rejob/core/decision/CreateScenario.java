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
        RunFacts facts = new RunSketch(row.path("facts"), create().fresh());
        if (row.has("trigger")) {
            Rerun rerun = Rerun.of(
                    job, Requester.NOBODY, Trigger.valueOf(row.path("trigger").asText()), "", false);
            return brief(RunRule.decide(rerun, Finding.of(job, settings), SwapLimits.DEFAULT, facts));
        }
        DecisionResult result = Decision.ofCreate(create(), settings, SwapLimits.DEFAULT, () -> facts, facts.now());
        Verdict verdict = result.verdict();
        if (row.path("brief").asBoolean()) {
            return brief(verdict);
        }
        Answer answer = result.answer("nonce");
        // Nearly every create that is let through is stamped.
        return name(verdict)
                + (answer instanceof Answer.Denied ? ", " : "\n")
                + DecisionScenario.told(answer, job, Stamp.SEEN.onto(job))
                        .replaceAll("(rejob.dev/skipped = ).*(\"spec\":.*)}", "$1$2");
    }

    private static String name(Verdict verdict) {
        return verdict.awaited()
                .map(wait -> "hold" + (wait.what() == Hold.For.OTHER_RUN_TO_CLEAR ? " and linger" : "")
                        + (wait.toStop().isEmpty() ? "" : " after suspending " + wait.toStop())
                        + (wait.orphans().isEmpty() ? "" : " after deleting pod " + wait.orphans()))
                .orElse(
                        switch (verdict.kind()) {
                            case RUN -> "start";
                            case REFUSE -> "deny";
                            default -> verdict.kind().name().toLowerCase(Locale.ROOT);
                        });
    }

    private static String brief(Verdict verdict) {
        return name(verdict) + ": "
                + verdict.objection()
                        .map(Obstacle::cause)
                        .orElse(verdict.reason().text()) + "\n";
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

package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.RunMemory;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One row of a decision table that is about a create. */
record CreateScenario(JsonNode row) implements CreateFacts {
    private static final Set<String> FACTS = Set.of("labels", "memory", "config", "nameTaken", "mayDelete");

    String play() throws Exception {
        assertThat(row.propertyStream().map(Map.Entry::getKey))
                .isSubsetOf("name", "create", "policy", "facts", "dryRun", "then");
        assertThat(row.path("facts").propertyStream().map(Map.Entry::getKey)).isSubsetOf(FACTS);
        Policy policy = PolicyParser.parse(InputFile.of(
                "policy.yaml", row.has("policy") ? row.path("policy").toString() : "{}"));
        Settings settings = policy.resolve(create().subject(Json.stringMap(row.at("/facts/labels"))));
        CreateVerdict verdict = new CreateDecision(create(), settings, SwapLimits.DEFAULT, this).decide();
        String how = "";
        if (verdict instanceof CreateVerdict.Hold hold) {
            how = (hold.passing() ? " and linger" : "")
                    + (hold.toStop().isEmpty() ? "" : " after suspending " + hold.toStop());
        }
        Answer answer = verdict.match(new CreateAnswerer(create(), settings, Stamp.SEEN, now()));
        // Every create that is let through is stamped.
        Job stamped = Stamp.SEEN.onto(create().job());
        return verdict.getClass().getSimpleName().toLowerCase(Locale.ROOT)
                + how
                + (answer instanceof Answer.Denied ? ", " : "\n")
                + DecisionScenario.told(answer, create().job(), stamped)
                        .replaceAll("(rejob.dev/skipped = ).*(\"spec\":.*)}", "$1$2");
    }

    private JobRequest.Create create() {
        Job job = DecisionScenario.vary(
                JobBuilder.job().metadata("{namespace: shop}").document(), row.path("create"));
        return new JobRequest.Create(
                job,
                new Requester("ci", "", List.of(), Map.of()),
                row.path("dryRun").asBoolean());
    }

    @Override
    public Instant now() {
        return DecisionScenario.NOW;
    }

    @Override
    public RunMemory memory() {
        return MemorySketch.of(row.at("/facts/memory"));
    }

    @Override
    public RunInputs inputs() {
        return MemorySketch.inputs(create().asked(), "k", row.at("/facts/config"));
    }

    @Override
    public boolean nameTaken() {
        return row.at("/facts/nameTaken").asBoolean();
    }

    @Override
    public List<EarlierRun> earlierRuns() {
        return Json.items(row.at("/facts/memory/runs"))
                .map(run -> new EarlierRun(
                        memory().run(MemorySketch.jobOf(run).uid()).orElseThrow(),
                        Optional.of(MemorySketch.jobOf(run))
                                .filter(job -> run.path("stored").asBoolean()),
                        Json.items(run.path("pods")).map(Pod::of).toList()))
                .toList();
    }

    @Override
    public boolean mayDelete(String job) {
        return row.at("/facts/mayDelete").asBoolean(true);
    }
}

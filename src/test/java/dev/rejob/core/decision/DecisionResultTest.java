package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tables do not show of a verdict: its Event. */
class DecisionResultTest {
    private static DecisionResult result(String live) {
        DecisionScenario scenario = DecisionScenario.of("""
                live: {%s, status: {conditions: null}}, sent: {spec: {template: {metadata: {labels: {a: b}}}}},
                facts: {pods: [{metadata: {name: x}, status: {phase: Running}}]}""".formatted(live));
        return Decision.of(scenario.update(), Policy.NONE::resolve, SwapLimits.DEFAULT, scenario);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            on-change: reject                            | Rejected    | refused a change                | ''
            on-change: keep                              | Kept        | kept                            | ''
            ignore-changes: "labels:a"                   | Ignored     | kept as the changes are ignored | ''
            on-change: recreate                          | Waiting     | waited for                      | The Job is still running (pod x). kubectl and Helm wait about 2m for it.
            on-change: recreate, when-running: interrupt | Interrupted | suspended to be replaced        | The Job was told to stop, but is still running (pod x).
            on-change: recreate, when-running: reject    | Refused     | refused a change (The Job is running (pod x)) | The Job is running (pod x).
            """)
    void eachRulingHasItsEvent(String live, String reason, String deed, String cause) {
        DecisionResult result = result(live);

        assertThat(result.event()).contains(reason);
        assertThat(result.notice(true, 600).orElseThrow()).startsWith("Job \"migrate\" was " + deed + ", policy ");
        assertThat(result.cause()).isEqualTo(cause);
    }

    @Test
    void anInterruptionSpreadsTheClientsRetriesOverTheGracePeriod() {
        Hold wait = result("on-change: recreate, when-running: interrupt, pod: {terminationGracePeriodSeconds: 86}")
                .verdict()
                .awaited()
                .orElseThrow();

        assertThat(wait.toStop()).extracting(Job::uid).containsExactly("live");
        assertThat(wait.retryAfter()).hasSeconds(11);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        image: 'shop:2'                    | false | true
        image: 'shop:2', on-change: protect | false | true
        spec: {backoffLimit: 3}            | true  | true
        image: 'shop:2'                    | true  | false
        image: 'shop:2', on-change: recreate | false | false
        container: {args: [new]}           | false | false
        """)
    void aPlainRejectionAndAHarmlessUpdateNeedNoCall(String sent, boolean otherWebhooks, boolean atOnce) {
        String owned =
                "{f:spec: {f:template: {f:spec: {f:restartPolicy: {}, f:containers: {'k:{\"name\":\"main\"}': {f:image: {}}}}}}}";
        Update update = DecisionScenario.of(
                        "live: {metadata: {managedFields: [{fieldsV1: %s}]}}, sent: {%s}".formatted(owned, sent))
                .update();

        assertThat(Decision.atOnce(update, Policy.NONE, Map.of(), otherWebhooks, DecisionScenario.NOW)
                        .isPresent())
                .isEqualTo(atOnce);
    }
}

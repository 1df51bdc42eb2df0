package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tables do not show of a verdict: its Event. */
class VerdictReportTest {
    private static Verdict verdict(String live) {
        DecisionScenario scenario = DecisionScenario.of("""
                live: {%s, status: {conditions: null}}, sent: {spec: {template: {metadata: {labels: {a: b}}}}},
                facts: {pods: [{metadata: {name: x}, status: {phase: Running}}]}""".formatted(live));
        return Decision.of(scenario.update(), Policy.NONE, SwapLimits.DEFAULT, scenario);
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
        assertThat(VerdictReport.of(verdict(live)))
                .extracting(VerdictReport::event, VerdictReport::effect, VerdictReport::cause)
                .containsExactly(reason, deed, cause);
    }

    @Test
    void anInterruptionSpreadsTheClientsRetriesOverTheGracePeriod() {
        Verdict.Wait wait = (Verdict.Wait)
                verdict("on-change: recreate, when-running: interrupt, pod: {terminationGracePeriodSeconds: 86}");

        assertThat(wait.interrupt()).isTrue();
        assertThat(wait.retryAfter()).hasSeconds(11);
    }
}

package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LegalChangesTest {
    private static final Map<String, String> JOBS = Map.of(
            "plain", "{spec: {completions: 2, parallelism: 2}}",
            "indexed", "{spec: {completionMode: Indexed, completions: 2, parallelism: 2}}",
            "queued", "{spec: {suspend: true}, status: {conditions: null, startTime: null}}",
            "placed",
                    "{spec: {suspend: true}, status: {conditions: null, startTime: null}, pod: {affinity: {nodeAffinity: {a: 1}}}}",
            "paused", "{spec: {suspend: true}, status: {conditions: null}}");

    /** The columns: whether the server is asked, whether some version accepts it, and the guess where none can be asked. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain   | pod: {nodeSelector: {a: b}}                                   | false | false | IMMUTABLE
            plain   | spec: {completions: 3, parallelism: 3}                        | false | false | IMMUTABLE
            plain   | spec: {future: 1}                                             | true  | false | ACCEPTED
            plain   | spec: {future: 1, completions: 3}                             | false | false | IMMUTABLE
            indexed | spec: {completions: 3, parallelism: 3}                        | true  | true  | ACCEPTED
            indexed | spec: {completions: 3}                                        | true  | false | IMMUTABLE
            indexed | image: other                                                  | false | false | IMMUTABLE
            queued  | pod: {nodeSelector: {a: b}}                                   | true  | true  | ACCEPTED
            queued  | pod: {tolerations: [{key: a}], schedulingGates: [{name: a}]}  | true  | true  | ACCEPTED
            queued  | spec: {template: {metadata: {labels: {a: b}}}}                | true  | true  | ACCEPTED
            queued  | spec: {template: {metadata: {annotations: {a: b}}}}           | true  | true  | ACCEPTED
            queued  | pod: {affinity: {nodeAffinity: {}}}                           | true  | true  | ACCEPTED
            queued  | pod: {affinity: {nodeAffinity: {}, podAffinity: {}}}          | true  | false | IMMUTABLE
            placed  | pod: {affinity: {nodeAffinity: {a: 2}}}                       | true  | true  | ACCEPTED
            placed  | pod: {affinity: null}                                         | true  | true  | ACCEPTED
            placed  | pod: {affinity: {podAffinity: {}}}                            | true  | false | IMMUTABLE
            queued  | container: {resources: {limits: {cpu: 1}}}                    | true  | true  | IMMUTABLE
            queued  | image: other                                                  | true  | false | IMMUTABLE
            queued  | spec: {completions: 3}                                        | true  | false | IMMUTABLE
            paused  | pod: {nodeSelector: {a: b}}                                   | true  | true  | IMMUTABLE
            """)
    void kubernetesLetsSomeImmutableFieldsChange(
            String job, String sent, boolean asked, boolean onSomeVersion, Facts.DryRun.Result guess) {
        Update update = DecisionScenario.of("live: %s, sent: {%s}".formatted(JOBS.get(job), sent))
                .update();

        assertThat(LegalChanges.possiblyLegal(update.diff())).isEqualTo(asked);
        assertThat(LegalChanges.onSomeVersion(update.diff())).isEqualTo(onSomeVersion);
        assertThat(LegalChanges.guess(update.live(), update.sent()).result()).isEqualTo(guess);
    }
}

package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.sandbox.Trees;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsAtEndTest {
    private static final Instant END = Instant.parse("2026-01-02T00:00:00Z");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the same, in any order | [{uid: a}, {uid: b}] | [{uid: b}, {uid: a}] | true
            one is added later     | [{uid: a}]           | [{uid: a}, {uid: b, creationTimestamp: LATER}] | true
            a hook is made anew    | [{uid: a, annotations: {helm.sh/hook: pre-upgrade}}] | [] | true
            an owner removes one   | [{uid: a, ownerReferences: [{}]}] | [] | true
            one is deleted         | [{uid: a}, {uid: b}] | [{uid: a}] | false
            one is being deleted   | [{uid: a}]           | [{uid: a, deletionTimestamp: LATER}] | false
            one is replaced        | [{uid: a}]           | [{uid: b, creationTimestamp: LATER}] | false
            one of the last second | [{uid: a, creationTimestamp: END}] | [] | false
            """)
    void tellsWhetherTheyAreAllThere(String name, String atEnd, String now, boolean allThere) {
        assertThat(SecretsAtEnd.of(secrets(atEnd), END).areAllIn(secrets(now))).isEqualTo(allThere);
    }

    @Test
    void secretsThatCouldNotBeListedProveNothing() {
        assertThat(SecretsAtEnd.UNKNOWN.areAllIn(List.of())).isFalse();
    }

    private static List<JsonNode> secrets(String yaml) {
        String timed = yaml.replace("LATER", "'" + END.plusSeconds(1) + "'").replace("END", "'" + END + "'");
        return Trees.list(Trees.yaml("items: " + timed).path("items"));
    }
}

package dev.rejob.admission.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.decision.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void goesThroughAWholeSwapAndAWholeCreate() {
        List<Answer> answers = Rehearsal.run();

        assertThat(answers.get(0).warnings()).singleElement().asString().contains("was replaced");
        assertThat(((Answer.Allowed) answers.get(1)).patch().toString()).contains("stamp", "request");
    }
}

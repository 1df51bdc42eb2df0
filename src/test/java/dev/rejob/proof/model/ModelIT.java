package dev.rejob.proof.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(13)
class ModelIT {
    @Test
    void aFewStepsOfTheModelFindNoFault() {
        ModelCommand model = new ModelCommand();
        model.lanes = Shape.FIRST_ROUND;
        model.steps = 128;
        model.disturbEvery = 48;
        model.longestPause = 2;
        try (Sandbox sandbox = Sandbox.builder().singleProcess().start()) {
            assertThat(model.play(sandbox)).isEmpty();
        }
        assertThat(List.of("skips", "runs", "kills")).allMatch(what -> model.tally.of(what) > 0);
    }
}

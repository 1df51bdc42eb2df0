package dev.rejob.proof.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Trees;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartScoreTest {
    private static final ChartScenario CHART =
            new ChartScenario("shop", Trees.yaml("needed: {'migrate-*': [version]}"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version: {jobs: [migrate-1]} | version: {jobs: [migrate-2]} | 0 faults
            version: {jobs: [migrate-1]} | version: {jobs: []}          | 1 faults
            scale: {jobs: [migrate-1]}   | scale: {jobs: []}            | Of 1 needless runs, 1 are gone
            scale: {jobs: [migrate-1]}   | scale: {jobs: [migrate-1]}   | Of 1 needless runs, 0 are gone
            version: {error: immutable}  | version: {jobs: []}          | 1 faults
            scale: {jobs: []}            | scale: {error: refused}      | 1 faults
            scale: {error: immutable}    | scale: {jobs: []}            | 1 deploys pass
            install: {error: broken}     | install: {error: broken}     | 1 faults
            scale: {jobs: [other]}       | scale: {jobs: []}            | 1 faults
            """)
    void eachCountCanRise(String without, String with, String told) {
        ChartScore score = new ChartScore();

        score.add(CHART, Trees.yaml(without), Trees.yaml(with));

        assertThat(score.toString()).contains(told);
    }
}

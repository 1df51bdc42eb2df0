package dev.rejob.proof.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.sandbox.Trees;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartScoreTest {
    private static final ChartScenario CHART = ChartScenario.of(
                    "shop", Trees.yaml("shop: {needed: {'migrate-*': [version], report: []}}"))
            .get(0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version: {jobs: [migrate-1]} | version: {jobs: [migrate-2]} | 0 faults
            scale: {jobs: [migrate-1]}   | scale: {jobs: []}            | 1 faults
            scale: {jobs: []}            | scale: {jobs: [report]}      | 1 faults
            scale: {jobs: [report]}      | scale: {jobs: [report, report]} | 1 faults
            scale: {jobs: []}            | scale: {error: refused}      | 1 faults
            install: {error: broken}     | install: {error: broken}     | 1 faults
            scale: {jobs: [other]}       | scale: {jobs: []}            | 1 faults
            bump: {error: immutable}     | bump: {error: immutable, unchangeable: [migrate-1]} | 1 faults
            bump: {error: immutable}     | bump: {error: immutable, unchangeable: [report]} | 0 faults .* 0 deploys are mended, and 1 still fail
            bump: {error: immutable}     | bump: {jobs: [migrate-1]}    | 0 faults .* 1 deploys are mended, and 0 still fail
            """)
    void theOneLineChangesNothingThatPasses(String without, String with, String told) {
        assertThat(score(false, without, with)).containsPattern(told);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version: {jobs: [migrate-1]}                   | version: {jobs: []}         | 1 faults
            version: {error: immutable, jobs: [migrate-1]} | version: {jobs: []}         | 1 faults
            scale: {jobs: [migrate-1], hooks: [migrate-1]} | scale: {jobs: []}           | 0 faults .* in 1 of 1 routine
            scale: {hooks: [migrate-1]}                    | scale: {hooks: [migrate-1]} | in 0 of 1 routine
            scale: {hooks: [report]}                       | scale: {hooks: []}          | in 0 of 0 routine
            """)
    void rulesMaySkipOnlyWhatIsNeedless(String without, String with, String told) {
        assertThat(score(true, without, with)).containsPattern(told);
    }

    private static String score(boolean maySkip, String without, String with) {
        ChartScore score = new ChartScore(maySkip);
        score.add(CHART, Trees.yaml(without), Trees.yaml(with));
        return score.toString();
    }
}

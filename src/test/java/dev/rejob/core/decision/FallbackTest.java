package dev.rejob.core.decision;

import static dev.rejob.core.decision.DecisionScenario.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.core.diff.Diff;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The answers that {@code no-decision.yaml} has no key for. */
class FallbackTest {
    private static final DecisionScenario CHANGE =
            DecisionScenario.of("sent: {image: 'shop:2', spec: {backoffLimit: 3}}");

    @Test
    void aChangeThatFindsNoRoomIsToldToComeBack() {
        assertThat(CHANGE.told(Fallback.busy(CHANGE.update(), Duration.ofSeconds(7), NOW)))
                .isEqualTo("""
                429 for 7s
                Job "migrate": Rejob has too many changes to decide on at once, so the Job is untouched.
                  ~ container main: image shop:1 -> shop:2
                Deploy again.
                """);
    }

    @Test
    void anUpdateThatNeedsNoDecisionNeedsNoRoom() {
        DecisionScenario harmless = DecisionScenario.of("sent: {spec: {backoffLimit: 3}}");

        assertThat(harmless.told(Fallback.busy(harmless.update(), Duration.ofSeconds(7), NOW)))
                .isEqualTo("stores spec.backoffLimit = 3\n");
    }

    @Test
    void aReviewThatWasNotReadIsToldToComeBackUnlessItIsADryRun() {
        String text = "\nRejob had no room to read this request. Deploy again.\n";

        assertThat(CHANGE.told(Fallback.unread(false))).isEqualTo("429 for 6s" + text);
        assertThat(CHANGE.told(Fallback.unread(true))).startsWith("403" + text);
        assertThat(DryRunVerdict.in(Fallback.unread(true).warnings())).contains(DryRunVerdict.UNDECIDED);
    }

    @Test
    void whatAnotherWebhookDoesToRejobsOwnPatchIsUndoneAndReportedToADryRun() {
        Update update = CHANGE.update();

        assertThat(CHANGE.told(Fallback.bookkeeping(update))).isEqualTo("stores spec.backoffLimit = 3\n");
        assertThat(CHANGE.told(Fallback.bookkeeping(update.asDryRun())))
                .isEqualTo("stores metadata.annotations.rejob.dev/probe = %s\nstores spec.backoffLimit = 3\n"
                        .formatted(Diff.fingerprint(update.sent())));
    }
}

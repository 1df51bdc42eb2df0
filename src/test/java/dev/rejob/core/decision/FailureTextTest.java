package dev.rejob.core.decision;

import static dev.rejob.core.decision.DecisionScenario.NOW;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The texts of what goes wrong after the decision, and the bounds on every text. */
class FailureTextTest {
    private static final DecisionScenario CHANGE = DecisionScenario.of("sent: {image: 'shop:2'}");
    private static final FailureText WORDING = new FailureText(CHANGE.update().live(), NOW);
    private static final String MANY_LABELS = IntStream.range(100, 400)
            .mapToObj(i -> "k" + i + ": v")
            .collect(joining(",", "sent: {spec: {template: {metadata: {labels: {", "}}}}}"));

    static Stream<Arguments> obstacles() {
        return Stream.of(
                arguments(Obstacle.createDenied("no"), """
                The new Job would not be accepted from Rejob's own service account, which creates it: no.
                If that is about the Job, correct it. If it is about the account, have it allowed, or delete the Job. Then deploy again."""),
                arguments(Obstacle.ticketDenied("no"), """
                The new Job would not be accepted with the annotation rejob.dev/ticket, which Rejob creates it with: no.
                Have that annotation allowed on Jobs, or delete the Job. Then deploy again."""),
                arguments(Obstacle.overQuota("exceeded quota"), """
                Even without the old Job there would be no room for the new one: exceeded quota.
                Raise the quota or delete other Jobs, then deploy again."""),
                arguments(Obstacle.TOO_LARGE, """
                The two Jobs, compressed, exceed the 1 MiB that a backup can hold, and Rejob deletes no Job without one.
                Move large scripts or data into a ConfigMap, or delete the Job and deploy again."""),
                arguments(Obstacle.OUT_OF_TIME, """
                Too little of the request's time was left to replace the Job safely.
                Deploy again, with a longer request timeout if you set one."""));
    }

    @ParameterizedTest
    @MethodSource("obstacles")
    void aSwapThatStopsBeforeItsDeleteSaysWhyAndWhatToDo(Obstacle obstacle, String text) {
        assertThat(obstacle.cause() + "\n" + obstacle.remedy()).isEqualTo(text);
    }

    @Test
    void aSwapThatBrokeOffSaysSoInWarningsToo() {
        assertThat(CHANGE.told(WORDING.unfinished(CHANGE.update().diff(), "timeout")))
                .isEqualTo("""
                403
                Job "migrate": the old Job may be gone, and the new one is not known to exist: timeout.
                  ~ container main: image shop:1 -> shop:2
                Both are backed up. Deploy again, or run:  rejob restore -n shop migrate
                Warning: Job "migrate" may be missing: Rejob deleted it for this change, and did not get to create the new one.
                Warning: The cause: timeout
                Warning: Both Jobs are backed up. Deploy again, or run: rejob restore -n shop migrate
                """);
    }

    @Test
    void aWarningIsOneLineThatTheApiServerDoesNotDrop() {
        assertThat(WORDING.unfinished(CHANGE.update().diff(), "a\nb ".repeat(200))
                        .warnings()
                        .get(1))
                .startsWith("The cause: a\\nb ")
                .hasSize(255)
                .hasLineCount(1);
    }

    @Test
    void aRejectionOfManyChangesCountsMostAndLeavesRoomForTheClientsOwnWords() throws Exception {
        assertThat(DecisionScenario.of(MANY_LABELS).play())
                .contains("+ label k119=v\n  and 280 more changes\n")
                .endsWith("Policy: reject (default).\n")
                .hasSizeLessThan(800);
    }

    @Test
    void aLongQuotationIsCutAndLeavesRoomForSomeChanges() throws Exception {
        String facts = ", live: {on-change: recreate}, facts: {create: '%s'}".formatted("not so ".repeat(1000));

        assertThat(DecisionScenario.of(MANY_LABELS + facts).play())
                .contains("+ label k109=v\n  and 290 more changes\n")
                .hasSizeLessThan(800);
    }

    @Test
    void aWarningOfManyChangesEndsWithTheirCount() throws Exception {
        assertThat(DecisionScenario.of(MANY_LABELS + ", live: {on-change: keep}")
                        .play())
                .endsWith("+ label k110=v; and 289 more\n");
    }

    @Test
    void everyDenialHasTheReasonThatKubernetesGivesItsCode() {
        assertThat(Answer.Status.values())
                .extracting(status -> status.code() + " " + status.reason())
                .containsExactly("403 Forbidden", "409 AlreadyExists", "422 Invalid", "429 TooManyRequests");
    }
}

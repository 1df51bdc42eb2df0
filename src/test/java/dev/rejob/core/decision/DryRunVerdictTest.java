package dev.rejob.core.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.HelmCommandKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The two formats in which the command line and the controller talk through the API server. */
class DryRunVerdictTest {
    private static final String PLAN =
            "{\"v\":1,\"helm\":{\"release\":\"shop\",\"command\":\"upgrade\",\"revision\":4},\"changed\":[\"secret/db\"],\"unchanged\":[],\"claims\":[\"data\"]}";
    private static final DryRunVerdict REFUSED =
            new DryRunVerdict(Outcome.REFUSED, "It says \"no\".", "Do this.\nThen that.", "keep (annotation)", false);
    private static final Answer DENIAL = Answer.Denied.forbidden("No.").withWarning("For people.");

    @Test
    void aPlanIsReadInADryRunOnly() {
        DeployPlan plan = new DeployPlan(
                Optional.of(new DeployPlan.Helm("shop", HelmCommandKind.UPGRADE, 4)),
                Set.of("secret/db"),
                Set.of(),
                Set.of(),
                Set.of("data"));

        assertThat(Json.parse(plan.encode()))
                .isEqualTo(Json.parse(PLAN.replace("\"claims\"", "\"touched\":[],\"claims\"")));
        assertThat(create(PLAN, true).plan()).contains(plan);
        assertThat(create(PLAN, false).plan()).isEmpty();
        assertThat(create("{\"v\":2}", true).plan()).isEmpty();
        assertThat(create("[", true).plan()).isEmpty();
    }

    @Test
    void onlyADryRunWithAPlanIsToldTheVerdict() {
        assertThat(REFUSED.onto(DENIAL, create(PLAN, false))).isEqualTo(DENIAL);
        assertThat(REFUSED.onto(DENIAL, create(PLAN, true)).warnings())
                .containsExactly(
                        "rejob.dev/verdict: {\"v\":1,\"outcome\":\"refused\",\"reason\":\"It says \\\"no\\\".\",\"remedy\":\"Do this.\\nThen that.\",\"policy\":\"keep (annotation)\",\"waits\":false}");
        assertThat(DryRunVerdict.in(REFUSED.onto(DENIAL).warnings())).contains(REFUSED);
        assertThat(DryRunVerdict.in(DENIAL.warnings())).isEmpty();
    }

    @Test
    void aVerdictThatCannotBeReadIsNone() {
        String whole = REFUSED.onto(DENIAL).warnings().get(0);

        assertThat(DryRunVerdict.in(List.of(whole.substring(0, 60)))).contains(DryRunVerdict.UNDECIDED);
        assertThat(DryRunVerdict.in(List.of(whole.replace("\"v\":1", "\"v\":2"))))
                .contains(DryRunVerdict.UNDECIDED);
    }

    @Test
    void overloadIsNoRefusal() {
        assertThat(DryRunVerdict.in(
                        Fallback.busy(create(PLAN, true), Duration.ofSeconds(1)).warnings()))
                .contains(DryRunVerdict.UNDECIDED);
    }

    private static JobRequest.Create create(String plan, boolean dryRun) {
        return new JobRequest.Create(
                JobBuilder.job().annotated(Markers.PLAN, plan).document(), Requester.NOBODY, dryRun);
    }
}

package dev.rejob.cli.check;

import dev.rejob.core.decision.DeployPlan;
import java.util.List;

/**
 * A step of a deploy that may give a Job another target. Whether it does is Rejob's to say.
 *
 * @param name as a {@link DeployPlan} has it, or {@code claim/NAME} for a new claim
 * @param words what the deploy does, as in "changes Service db"
 */
record TargetWrite(String name, String words, WriteOrder.Time time, boolean certain) {
    static final String CLAIM = "claim/";

    static DeployPlan added(DeployPlan plan, List<TargetWrite> writes) {
        DeployPlan longer = plan;
        for (TargetWrite write : writes) {
            longer = write.name.startsWith(CLAIM)
                    ? longer.withClaim(write.name.substring(CLAIM.length()))
                    : longer.withChanged(List.of(write.name));
        }
        return longer;
    }
}

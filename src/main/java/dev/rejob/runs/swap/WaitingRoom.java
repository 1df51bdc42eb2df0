package dev.rejob.runs.swap;

import dev.rejob.core.decision.Facts;
import dev.rejob.core.decision.Update;
import dev.rejob.core.decision.WaitingDeploy;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import org.jboss.logging.Logger;

/** Writes a waiting deploy's note before its client is answered, so that the retry finds it on any replica. */
public final class WaitingRoom {
    private static final Logger LOG = Logger.getLogger(WaitingRoom.class);

    private final Records records;

    public WaitingRoom(Records records) {
        this.records = records;
    }

    public void sendAway(Update update, Duration retryAfter, Facts facts, Deadline deadline) {
        keepOrder(
                update,
                () -> WaitingDeploy.sentAway(update, WaitingDeploy.retriedBy(update, facts), facts.now(), retryAfter)
                        .ifPresentOrElse(
                                deploy -> records.note(update.live(), deploy, deadline),
                                () -> leave(update, facts, deadline)));
    }

    public void leave(Update update, Facts facts, Deadline deadline) {
        keepOrder(
                update,
                () -> WaitingDeploy.retriedBy(update, facts)
                        .ifPresent(deploy -> records.forget(update.live(), deploy, deadline)));
    }

    private static void keepOrder(Update update, Runnable write) {
        try {
            write.run();
        } catch (ClusterException e) {
            LOG.warnf("The order of the deploys that wait for Job %s was not kept: %s", update.live(), e.getMessage());
        }
    }
}

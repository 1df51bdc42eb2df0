package dev.rejob.runs.swap;

import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Ticket;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Jobs;
import dev.rejob.kube.Reply;
import java.util.Optional;

/** Finds out, while the old Job is still there, whether the new one could be created without it. */
public record CreateCheck(Cluster cluster, boolean asRejob, Deadline deadline) {

    public Optional<Obstacle> objection(Job fresh, Ticket ticket, Job old) {
        Reply reply = dryRun(ticket.onto(fresh));
        if (nameTakenAtMost(reply)) {
            return Optional.empty();
        }
        Redactor redactor = new Redactor(old, fresh);
        if (JobQuotas.refused(reply)) {
            return (JobQuotas.justFull(reply)
                            ? JobQuotas.overdrawn(cluster, fresh.namespace(), deadline)
                            : Optional.of(reply.objection()))
                    .map(error -> Obstacle.quoting(Obstacle::overQuota, error, redactor));
        }
        Reply bare = dryRun(fresh);
        if (nameTakenAtMost(bare) || JobQuotas.refused(bare)) {
            return Optional.of(Obstacle.quoting(Obstacle::ticketDenied, reply.objection(), redactor));
        }
        boolean invalid = bare.causes().findAny().isPresent();
        return Optional.of(Obstacle.quoting(
                invalid || !asRejob ? Obstacle::invalid : Obstacle::createDenied, bare.objection(), redactor));
    }

    private Reply dryRun(Job job) {
        return new Jobs(cluster).tryCreate(job, deadline).conclusive();
    }

    /** The name is checked last, after validation and admission. */
    private static boolean nameTakenAtMost(Reply reply) {
        return reply.ok()
                || (reply.conflict() && Json.text(reply.body().path("reason")).equals("AlreadyExists"));
    }
}

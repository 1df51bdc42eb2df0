package dev.rejob.cli.rerun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Reply;
import java.util.Optional;

/**
 * One Job, by its uid, from look to look. A TTL or a deploy can remove it between two looks, so its end is then read from
 * the API server's recent history, or else from run memory.
 */
final class FollowedJob {
    private final Session session;
    private final boolean mayReplay;
    private Job last;
    private String version;
    private Fate fate = Fate.STORED;

    enum Fate {
        STORED,
        DELETED,
        REPLACED
    }

    /** Whether {@link #job} is as it was at its very end, once it is no longer stored. */
    private boolean sawEnd;

    FollowedJob(Session session, Job job) {
        this.session = session;
        this.last = job;
        this.version = job.resourceVersion();
        this.mayReplay = session.may("list", job) && session.may("watch", job);
    }

    /** The Job as it was last seen. */
    Job job() {
        return last;
    }

    Fate fate() {
        return fate;
    }

    RunResult.State look() {
        if (fate == Fate.STORED) {
            read();
        }
        if (last.phase() == Job.Phase.COMPLETE) {
            return RunResult.State.Succeeded;
        }
        if (last.phase() == Job.Phase.FAILED) {
            // Until its pods have stopped, another rerun would be refused.
            return fate == Fate.STORED && last.finishedAt().isEmpty()
                    ? RunResult.State.Running
                    : RunResult.State.Failed;
        }
        if (fate == Fate.STORED) {
            return RunResult.State.Running;
        }
        return sawEnd
                ? RunResult.State.Stopped
                : new RememberedRuns(session)
                        .latest(run -> run.uid().equals(last.uid()))
                        .map(RecordedRun::outcome)
                        .filter(outcome -> !outcome.open())
                        .orElse(RunResult.State.Unknown);
    }

    private void read() {
        // Unlike a Job's own version, that of a list is recent enough to watch from, however long the Job has been
        // idle.
        Optional<JsonNode> list = mayReplay ? Optional.of(session.send(byName()).orThrow()) : Optional.empty();
        Optional<Job> stored = list.isPresent()
                ? Json.items(list.get().path("items"))
                        .map(item -> new Job((ObjectNode) item))
                        .findFirst()
                : session.job(last.namespace(), last.name());
        if (stored.filter(job -> job.uid().equals(last.uid())).isPresent()) {
            last = stored.get().hidingArguments(last.argumentsHidden());
            list.ifPresent(page -> version = Json.text(page.at("/metadata/resourceVersion")));
            return;
        }
        boolean successor = mayReplay && replay();
        fate = stored.isPresent() || successor ? Fate.REPLACED : Fate.DELETED;
    }

    /** Goes through the changes since the last look, and says whether another Job took the name. */
    private boolean replay() {
        Reply reply = session.send(byName().asText()
                        .with("watch", "true")
                        .with("resourceVersion", version)
                        .with("timeoutSeconds", "2"))
                .conclusive();
        boolean successor = false;
        for (JsonNode event : Json.text(reply.body()).lines().map(Json::parse).toList()) {
            if (event.path("object") instanceof ObjectNode object
                    && Json.text(object.at("/metadata/uid")).equals(last.uid())) {
                last = new Job(object, last.argumentsHidden());
                sawEnd = Json.text(event.path("type")).equals("DELETED");
            } else {
                successor |= Json.text(event.path("type")).equals("ADDED");
            }
        }
        return successor;
    }

    private Call byName() {
        return Call.get(ApiResource.JOBS.in(last.namespace())).with("fieldSelector", "metadata.name=" + last.name());
    }
}

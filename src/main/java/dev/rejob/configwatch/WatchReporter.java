package dev.rejob.configwatch;

import dev.rejob.core.diff.Text;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Events;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Locale;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Tells of each outcome in an Event, the log and a metric. */
final class WatchReporter {
    private static final Logger LOG = Logger.getLogger(WatchReporter.class);

    private final Events events;
    private final MeterRegistry meters;

    enum Outcome {
        RERUN("Rerun", Events.Type.NORMAL),
        ROLLED("Rolled", Events.Type.NORMAL),
        STALE("ConfigStale", Events.Type.WARNING),
        WAITING("ConfigWaiting", Events.Type.NORMAL),
        POSTPONED("ConfigPostponed", Events.Type.WARNING),
        AUDITED("Audited", Events.Type.NORMAL),
        UNWATCHED("ConfigNotWatched", Events.Type.WARNING),
        FAILED("ConfigWatchFailed", Events.Type.WARNING);

        private final String reason;
        private final Events.Type type;

        Outcome(String reason, Events.Type type) {
            this.reason = reason;
            this.type = type;
        }
    }

    WatchReporter(Events events, MeterRegistry meters) {
        this.events = events;
        this.meters = meters;
        Stream.of(Outcome.values()).forEach(this::counter);
    }

    void tell(Workload workload, Outcome outcome, String message) {
        tell(about(workload.target(), workload.uid()), outcome, message);
    }

    /** Reports a lasting state the first time that it is met, and not at every look. */
    void tellOnce(Workload workload, WorkloadNotes memory, Outcome outcome, String message) {
        String news = workload.uid() + message;
        if (!news.equals(memory.told.put(outcome, news))) {
            tell(workload, outcome, message);
        }
    }

    /** Told at every attempt, since a failure can outlast its Event. */
    void failed(WorkloadName target, WorkloadNotes memory, String message) {
        memory.failing = true;
        tell(about(target, memory.uid), Outcome.FAILED, message);
    }

    /** For what concerns every workload. The Event is on the Lease, whether or not that exists. */
    void failed(String home, String message) {
        Events.About lease = new Events.About(ApiResource.LEASES.apiVersion(), "Lease", home, WatchApi.NAME, "");
        tell(lease, Outcome.FAILED, message);
    }

    private void tell(Events.About about, Outcome outcome, String message) {
        LOG.logf(
                outcome == Outcome.FAILED ? Logger.Level.WARN : Logger.Level.INFO,
                "%s %s/%s: %s: %s",
                about.kind(),
                about.namespace(),
                about.name(),
                outcome.reason,
                Text.clip(message, Events.MESSAGE_LENGTH));
        counter(outcome).increment();
        events.emit(about, outcome.type, outcome.reason, message);
    }

    private static Events.About about(WorkloadName target, String uid) {
        return new Events.About(
                target.kind().apiVersion(), target.kind().toString(), target.namespace(), target.name(), uid);
    }

    private Counter counter(Outcome outcome) {
        return Counter.builder("rejob.config.watch.outcomes")
                .description("What came of changes to watched configuration")
                .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                .register(meters);
    }
}

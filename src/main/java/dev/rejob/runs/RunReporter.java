package dev.rejob.runs;

import dev.rejob.core.decision.Advice;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult.State;
import dev.rejob.kube.Events;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells of each run that ends, in the metrics and, if it failed, in an Event. That gets nothing which the pod wrote. */
final class RunReporter {
    /** A Job that had ended this long before Rejob first saw it is no news. */
    private static final Duration NEWS = Duration.ofHours(1);

    private final Events events;
    private final MeterRegistry meters;

    RunReporter(Events events, MeterRegistry meters) {
        this.events = events;
        this.meters = meters;
        // A series that begins with its first run would show no increase.
        Stream.of(State.values()).filter(outcome -> !outcome.open()).forEach(this::timer);
    }

    /** For the replica whose conditional write took the JobRun from the one memory to the other, and so for one alone. */
    void written(RunKey key, RunMemory before, RunMemory after) {
        for (RecordedRun run : after.runs()) {
            boolean news = before.known()
                    .filter(earlier -> earlier.uid().equals(run.uid()))
                    .findFirst()
                    .map(earlier -> earlier.outcome().open())
                    .orElseGet(() -> run.result().time().isAfter(Instant.now().minus(NEWS)));
            if (!news || run.outcome().open()) {
                continue;
            }
            Duration took = Duration.between(run.time(), run.result().time());
            timer(run.outcome()).record(took.isNegative() ? Duration.ZERO : took);
            if (run.outcome() == State.Failed) {
                String message = "The run is %s. To see more:  %s"
                        .formatted(run.result().describe(), Advice.rejob("why", key.namespace(), run.job()));
                Events.About job = Events.About.job(key.namespace(), run.job(), run.uid());
                events.emit(job, Events.Type.WARNING, "RunFailed", message);
            }
        }
    }

    private Timer timer(State outcome) {
        return Timer.builder("rejob.run.duration")
                .description("Time from the create of a Job that has a JobRun to the end of its run")
                .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                .serviceLevelObjectives(IntStream.of(5, 15, 60, 300, 900, 3600, 14_400)
                        .mapToObj(Duration::ofSeconds)
                        .toArray(Duration[]::new))
                .register(meters);
    }
}

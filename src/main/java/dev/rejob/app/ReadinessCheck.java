package dev.rejob.app;

import dev.rejob.admission.controller.CallerCheck;
import dev.rejob.runs.JobWatch;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * The controller is ready once it can verify callers. It stays so afterwards: an API server that cannot be reached
 * would otherwise take every replica out of service at once.
 */
@Readiness
@Singleton
final class ReadinessCheck implements HealthCheck {
    /** Until the watch on Jobs is open, no Job is skipped and no older replica can hand over. All else works without it. */
    private static final Duration WAIT_FOR_WATCH = Duration.ofSeconds(30);

    private final ServeOptions options;
    private final Instance<CallerCheck> callers;
    private final Instance<JobWatch> jobs;
    private final Instant started = Instant.now();
    private volatile boolean ready;

    ReadinessCheck(ServeOptions options, Instance<CallerCheck> callers, Instance<JobWatch> jobs) {
        this.jobs = jobs;
        this.options = options;
        this.callers = callers;
    }

    @Override
    public HealthCheckResponse call() {
        if (!options.role.controller()
                || (callers.get().ready()
                        && (options.readOnly || jobs.get().ready() || Instant.now().isAfter(started.plus(WAIT_FOR_WATCH))))) {
            ready = true;
        }
        return HealthCheckResponse.named("caller check").status(ready).build();
    }
}

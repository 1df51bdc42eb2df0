package dev.rejob.app;

import dev.rejob.admission.controller.CallerCheck;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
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
    private final Role role;
    private final Instance<CallerCheck> callers;
    private volatile boolean ready;

    ReadinessCheck(ServeOptions options, Instance<CallerCheck> callers) {
        this.role = options.role;
        this.callers = callers;
    }

    @Override
    public HealthCheckResponse call() {
        if (!role.controller() || callers.get().ready()) {
            ready = true;
        }
        return HealthCheckResponse.named("caller check").status(ready).build();
    }
}

package dev.rejob.admission.controller;

import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.Intake;
import dev.rejob.admission.wire.LinkToken;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.Objects;

/** The controller's loopback API. */
public record ControllerRoutes(Decider controller, LinkToken link, Intake intake) {
    public void addTo(Router router) {
        router.post(Decider.PATH).handler(this::decide);
        // Shows the webhook that this process runs, however busy its workers are.
        router.get(Decider.PATH)
                .handler(context -> context.response().setStatusCode(204).end());
    }

    private void decide(RoutingContext context) {
        Caller caller = link.matches(header(context, Decider.LINK_HEADER))
                ? new Caller(
                        header(context, Decider.ADDRESS_HEADER),
                        header(context, Decider.CREDENTIAL_HEADER),
                        Boolean.parseBoolean(header(context, Decider.CERTIFIED_HEADER)))
                : Caller.UNKNOWN;
        String millis = header(context, Decider.DEADLINE_HEADER);
        Instant end = Instant.ofEpochMilli(millis.matches("[0-9]{1,14}") ? Long.parseLong(millis) : 0);
        intake.handle(context, end, (body, hangUp) -> controller.decide(body, caller, end, hangUp));
    }

    private static String header(RoutingContext context, String name) {
        return Objects.requireNonNullElse(context.request().getHeader(name), "");
    }
}

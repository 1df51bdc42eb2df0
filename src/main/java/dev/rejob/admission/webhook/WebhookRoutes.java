package dev.rejob.admission.webhook;

import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Intake;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;

/** The routes that the API server calls. */
public record WebhookRoutes(Webhook webhook, ClientCertificate certificate, Intake intake) {
    public void addTo(Router router) {
        // Where a registration without a path leads, until the controller has written the secret into it.
        router.post("/").handler(context -> mutate(context, ""));
        router.post("/mutate").handler(context -> mutate(context, ""));
        router.postWithRegex("/mutate/(?<secret>[A-Za-z0-9-]+)")
                .handler(context -> mutate(context, context.pathParam("secret")));
        router.post("/guard")
                .handler(context -> intake.handle(context, deadline(context), (body, hangUp) -> webhook.guard(body)));
    }

    private void mutate(RoutingContext context, String secret) {
        Instant deadline = deadline(context);
        Caller caller = new Caller(address(context.request()), secret, certificate.shownBy(context.request()));
        intake.handle(context, deadline, (body, hangUp) -> webhook.mutate(body, caller, deadline, hangUp));
    }

    /**
     * The API server's proxy for pods, Services and nodes calls from the API server's address, with its user's body. It
     * adds this header, which no call to a webhook has.
     */
    private static String address(HttpServerRequest request) {
        return request.headers().contains("X-Forwarded-For")
                ? ""
                : request.connection().remoteAddress().hostAddress();
    }

    private static Instant deadline(RoutingContext context) {
        return ReviewTimeout.deadline(context.request().getParam("timeout"), Instant.now());
    }
}

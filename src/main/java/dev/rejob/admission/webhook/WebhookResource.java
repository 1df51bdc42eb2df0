package dev.rejob.admission.webhook;

import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Intake;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestResponse;

/** The routes that the API server calls. */
@Path("/")
public final class WebhookResource {
    private final Optional<Webhook> webhook;
    private final ClientCertificate certificate;
    private final Intake intake;

    WebhookResource(Optional<Webhook> webhook, ClientCertificate certificate, Intake intake) {
        this.webhook = webhook;
        this.certificate = certificate;
        this.intake = intake;
    }

    /** Where a registration without a path leads, until the controller has written the secret into it. */
    @POST
    public CompletionStage<RestResponse<byte[]>> root(@Context RoutingContext context) {
        return mutate(context);
    }

    @POST
    @Path("mutate")
    public CompletionStage<RestResponse<byte[]>> mutate(@Context RoutingContext context) {
        return review(context, "");
    }

    @POST
    @Path("mutate/{secret:[A-Za-z0-9-]+}")
    public CompletionStage<RestResponse<byte[]>> mutateWithSecret(
            @PathParam("secret") String secret, @Context RoutingContext context) {
        return review(context, secret);
    }

    @POST
    @Path("guard")
    public CompletionStage<RestResponse<byte[]>> guard(@Context RoutingContext context) {
        Webhook target = webhook.orElseThrow(NotFoundException::new);
        return intake.handle(context, deadline(context), (body, hangUp) -> target.guard(body));
    }

    private CompletionStage<RestResponse<byte[]>> review(RoutingContext context, String secret) {
        Webhook target = webhook.orElseThrow(NotFoundException::new);
        Instant deadline = deadline(context);
        Caller caller = new Caller(address(context.request()), secret, certificate.shownBy(context.request()));
        return intake.handle(context, deadline, (body, hangUp) -> target.mutate(body, caller, deadline, hangUp));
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

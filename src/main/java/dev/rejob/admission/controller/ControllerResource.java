package dev.rejob.admission.controller;

import dev.rejob.admission.wire.Caller;
import dev.rejob.admission.wire.Decider;
import dev.rejob.admission.wire.Intake;
import dev.rejob.admission.wire.LinkToken;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestResponse;

/** The controller's loopback API. */
@Path(Decider.PATH)
public final class ControllerResource {
    private final Optional<Decider> controller;
    private final LinkToken link;
    private final Intake intake;

    ControllerResource(Optional<Decider> controller, LinkToken link, Intake intake) {
        this.controller = controller;
        this.link = link;
        this.intake = intake;
    }

    @POST
    public CompletionStage<RestResponse<byte[]>> decide(
            @HeaderParam(Decider.LINK_HEADER) @DefaultValue("") String token,
            @HeaderParam(Decider.ADDRESS_HEADER) @DefaultValue("") String address,
            @HeaderParam(Decider.CREDENTIAL_HEADER) @DefaultValue("") String secret,
            @HeaderParam(Decider.CERTIFIED_HEADER) boolean certified,
            @HeaderParam(Decider.DEADLINE_HEADER) long deadline,
            @Context RoutingContext context) {
        Decider target = controller.orElseThrow(NotFoundException::new);
        Caller caller = link.matches(token) ? new Caller(address, secret, certified) : Caller.UNKNOWN;

        Instant end = Instant.ofEpochMilli(deadline);
        return intake.handle(context, end, (body, hangUp) -> target.decide(body, caller, end, hangUp));
    }

    /** Shows the webhook that this process runs, however busy its workers are. */
    @GET
    @NonBlocking
    public void ping() {
        if (controller.isEmpty()) {
            throw new NotFoundException();
        }
    }
}

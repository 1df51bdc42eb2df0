package dev.rejob.admission.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import java.util.Optional;

/**
 * The dry run by which the controller learns an address that the API server calls from. The webhook of any replica
 * denies it and names its caller, and the API server hands that denial to the controller. So the address arrives over
 * the controller's own connection to the API server, and nothing that is posted to Rejob can add one.
 */
public final class AddressProbe {
    /** The registration's entry, which matches nothing but this dry run. */
    public static final String ENTRY = "caller-address.rejob.dev";

    /** The webhook looks for this one in every review anyway. */
    public static final String FIELD_MANAGER = Markers.BOOKKEEPING;

    /** The API server writes these words, so no other webhook's denial starts with them. */
    private static final String DENIED = "admission webhook \"" + ENTRY + "\" denied the request: ";

    private static final String ANSWER = "This dry run reached Rejob from ";

    private AddressProbe() {}

    /** An Event, since Rejob may create those whatever the chart's values are. */
    public static ObjectNode event(String namespace) {
        ObjectNode event = Json.object().put("apiVersion", "v1").put("kind", "Event");
        event.putObject("metadata")
                .put("name", "rejob-caller-address")
                .putObject("labels")
                .put("rejob.dev/caller-address", "true");
        event.putObject("involvedObject").put("namespace", namespace);
        return event;
    }

    public static boolean is(Review review) {
        return review.request().isEmpty() && review.fieldManager().equals(FIELD_MANAGER);
    }

    public static Answer answer(Caller caller) {
        return Answer.Denied.forbidden(ANSWER + caller.address());
    }

    /** The address in the API server's reply, if it is the webhook's answer. */
    public static Optional<String> address(String message) {
        if (!message.startsWith(DENIED + ANSWER)) {
            return Optional.empty();
        }
        String address = message.substring(DENIED.length() + ANSWER.length());
        return address.isEmpty() ? Optional.empty() : Optional.of(address);
    }
}

package dev.rejob.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An Event that Rejob has written. It never writes one a second time, so each has one time. */
public record JobEvent(
        String namespace, String name, String type, String reason, String action, String message, Instant time) {
    /** Those of a namespace, or of all if none is named, that also match the field selector. */
    public static List<JobEvent> list(Session session, String namespace, String selector) {
        List<JobEvent> events = new ArrayList<>();
        Call call = Call.get(ApiResource.EVENTS.inOrAll(namespace)).with("fieldSelector", "source=rejob," + selector);
        session.list(call, event -> events.add(of(event)));
        return events;
    }

    private static JobEvent of(JsonNode event) {
        return new JobEvent(
                Json.text(event.at("/involvedObject/namespace")),
                Json.text(event.at("/involvedObject/name")),
                Json.text(event.path("type")),
                Json.text(event.path("reason")),
                Json.text(event.path("action")),
                Json.text(event.path("message")),
                Json.time(event.path("lastTimestamp")).orElse(Instant.EPOCH));
    }

    /** Such as {@code shop/migrate}. */
    public String job() {
        return namespace + "/" + name;
    }
}

package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.SettingsInForce;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The dry run by which {@code rejob doctor} finds Rejob, and Rejob's answer. That is a denial, so that the probe goes no
 * further: a guard would count it as an outage.
 */
public final class DoctorProbe {
    public static final String ANNOTATION = "rejob.dev/doctor";

    private static final String ANSWER = "This dry run reached Rejob: ";
    private static final String EXPIRY = "Rejob's certificate expires at ";

    private static final String SETTINGS = "settings";

    private DoctorProbe() {}

    /**
     * What the controller tells a verified caller.
     *
     * @param policy the digest of the one in force
     * @param covered whether it acts in the probe's namespace
     */
    public record ControllerInfo(String version, String policy, boolean audit, boolean covered) {}

    /** The patch of a probe. It changes a token and the template, so that it reaches Rejob whatever the Job's policy. */
    public static ObjectNode patch(String nonce, boolean forSettings) {
        ObjectNode patch = Json.object();
        Json.objectAt(patch, "metadata", "annotations")
                .put(ANNOTATION, forSettings ? SETTINGS : "true")
                .put(Keys.RERUN, nonce);
        Json.objectAt(patch, "spec", "template", "spec").put("subdomain", nonce);
        return patch;
    }

    /** Whether the probe asks for the Job's settings, as {@code rejob rerun} does for a user who may not read the policy. */
    public static boolean asksForSettings(JobRequest probe) {
        return mark(probe).equals(Optional.of(SETTINGS));
    }

    public static Answer answer(SettingsInForce settings) {
        return denial(Json.object().set(SETTINGS, Json.tree(settings)));
    }

    public static Optional<SettingsInForce> settings(String message) {
        return Json.record(read(message).path(SETTINGS), SettingsInForce.class);
    }

    public static boolean is(JobRequest request) {
        return request.dryRun() && mark(request).isPresent();
    }

    private static Optional<String> mark(JobRequest request) {
        return request instanceof StartRequest start ? start.sent().annotation(ANNOTATION) : Optional.empty();
    }

    public static Answer answer(ControllerInfo controllerInfo) {
        return denial(Json.tree(controllerInfo));
    }

    /** Anyone who can reach the webhook may get this one, so it tells nothing else. */
    public static Answer answer(Fallback fallback) {
        return denial(Json.object().put("fallback", fallback.name()));
    }

    public static Optional<ControllerInfo> controllerInfo(String message) {
        return Json.record(read(message), ControllerInfo.class);
    }

    public static Optional<Fallback> fallback(String message) {
        String name = Json.text(read(message).path("fallback"));
        return Stream.of(Fallback.values())
                .filter(known -> known.name().equals(name))
                .findFirst();
    }

    /** The webhook adds this, since the controller has no certificate. */
    public static String expiryWarning(Instant expiry) {
        return EXPIRY + expiry;
    }

    public static Optional<Instant> expiry(List<String> warnings) {
        return warnings.stream()
                .filter(warning -> warning.startsWith(EXPIRY))
                .flatMap(warning -> Json.time(TextNode.valueOf(warning.substring(EXPIRY.length()))).stream())
                .findFirst();
    }

    private static Answer denial(JsonNode said) {
        return Answer.Denied.forbidden(ANSWER + said);
    }

    private static JsonNode read(String message) {
        int start = message.indexOf(ANSWER);
        return start < 0 ? Json.object() : Json.parse(message.substring(start + ANSWER.length()));
    }
}

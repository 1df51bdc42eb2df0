package dev.rejob.kube;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.SpecFields;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The API server's reply to a call. */
public record Reply(Call call, int code, JsonNode body, List<String> warnings) {
    private static final Pattern SPEC_FIELD = Pattern.compile("spec\\.(\\w+)");

    /** Rejob's own cause starts with the words. The server's ends with them, after a value that may say anything. */
    private static final Pattern IMMUTABLE = Pattern.compile(
            "^field is immutable\\.|field (is immutable|cannot be \\w+ once (set|created))$|can only be modified in tandem");

    public Reply(Call call, int code, JsonNode body) {
        this(call, code, body, List.of());
    }

    public boolean ok() {
        return code / 100 == 2;
    }

    public boolean notFound() {
        return code == 404;
    }

    public boolean conflict() {
        return code == 409;
    }

    /** Throws {@link ClusterException} if the server came to no answer. A write may have taken effect all the same. */
    public Reply conclusive() {
        if (code >= 500 || code == 429) {
            throw failure();
        }
        return this;
    }

    /** The server's words, which may quote anything that the call sent. */
    public String message() {
        return body.path("message").asText("HTTP " + code);
    }

    public ObjectNode orThrow() {
        if (ok() && body instanceof ObjectNode object) {
            return object;
        }
        throw failure();
    }

    /** For a write that someone else may just as well have made first. */
    public void orThrowUnlessConflict() {
        if (!conflict()) {
            orThrow();
        }
    }

    /** The object, or empty if there is none of that name. */
    public Optional<ObjectNode> found() {
        return notFound() ? Optional.empty() : Optional.of(orThrow());
    }

    /** The reasons why fields are invalid. */
    public Stream<JsonNode> causes() {
        return Json.items(body.at("/details/causes")).filter(cause -> cause.has("field"));
    }

    /** Whether it refuses a change to an immutable field of a Job's spec. */
    public boolean immutable() {
        return code == 422
                && causes().anyMatch(cause -> {
                    Matcher field = SPEC_FIELD.matcher(Json.text(cause.path("field")));
                    String message = Json.text(cause.path("message"));
                    return field.lookingAt()
                            && !SpecFields.MUTABLE.contains(field.group(1))
                            && IMMUTABLE.matcher(message).find();
                });
    }

    /**
     * The server's words without their preamble, still to be redacted. A cause that is about an env value or a whole
     * template may quote it in any form, so it is cut short.
     */
    public String objection() {
        String causes = causes().map(cause -> {
                    String field = Json.text(cause.path("field"));
                    boolean quotes = field.endsWith(".value") || field.equals("spec.template");
                    return field + ": " + Json.text(cause.path(quotes ? "reason" : "message"));
                })
                .collect(joining("; "));
        return causes.isEmpty() ? message() : causes;
    }

    /** An exception that gives the server's reason, and is safe to show and to log. */
    ClusterException failure() {
        Job[] quotable = Stream.concat(
                        Stream.ofNullable(call.subject()),
                        call.body() instanceof ObjectNode sent ? Stream.of(new Job(sent)) : Stream.empty())
                .toArray(Job[]::new);
        String text = call + " got " + code + " " + Text.clip(new Redactor(quotable).report(objection()), 300);
        return code == 403 ? new ForbiddenException(text) : new ClusterException(text);
    }

    @Override
    public String toString() {
        return call + ": " + code;
    }
}

package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.JobPatch;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the API server is told. */
public sealed interface Answer {
    /** The API server drops a longer warning, or one of several lines. */
    int WARNING_LENGTH = 255;

    /** Calls the one of these that is for this kind of answer. */
    <T> T match(Function<Allowed, T> allowed, Function<Denied, T> denied);

    List<String> warnings();

    Answer withWarnings(List<String> more);

    default Answer withWarning(String warning) {
        return withWarnings(List.of(warning));
    }

    /** With a JSON patch to apply to the sent Job, which may be empty. */
    record Allowed(ArrayNode patch, List<String> warnings) implements Answer {
        public static Allowed untouched() {
            return new Allowed(Json.array(), List.of());
        }

        static Allowed as(Update update, Job result) {
            return as(update.sent(), result);
        }

        static Allowed as(Job sent, Job result) {
            return new Allowed(JobPatch.between(sent, result), List.of());
        }

        @Override
        public <T> T match(Function<Allowed, T> allowed, Function<Denied, T> denied) {
            return allowed.apply(this);
        }

        @Override
        public Allowed withWarnings(List<String> more) {
            return new Allowed(patch, plus(warnings, more));
        }
    }

    /**
     * The request fails.
     *
     * @param field the immutable field that a 422 is about
     * @param retryAfter when the client is to repeat a request that got 429
     */
    record Denied(Status status, String message, String field, Duration retryAfter, List<String> warnings)
            implements Answer {
        /** Flux's force option deletes a Job on these words, whatever the code. */
        private static final Pattern FORCE_WORDS =
                Pattern.compile("(?<=is)\\s+(?=immutable)|(?<=immutable)\\s+(?=field)", Pattern.CASE_INSENSITIVE);

        static Denied invalid(String field, String message) {
            return new Denied(Status.INVALID, message, field, Duration.ZERO, List.of());
        }

        public static Denied forbidden(String message) {
            return new Denied(Status.FORBIDDEN, withoutForceWords(message), "", Duration.ZERO, List.of());
        }

        static Denied nameTaken(String name, Obstacle obstacle) {
            String message = "jobs.batch \"%s\" already exists. %s %s"
                    .formatted(Text.plain(name), obstacle.cause(), obstacle.remedy());
            return new Denied(Status.ALREADY_EXISTS, message, "", Duration.ZERO, List.of());
        }

        static Denied tryLater(String message, Duration retryAfter) {
            return new Denied(Status.TOO_MANY_REQUESTS, withoutForceWords(message), "", retryAfter, List.of());
        }

        private static String withoutForceWords(String message) {
            return FORCE_WORDS.matcher(message).replaceAll("-");
        }

        @Override
        public <T> T match(Function<Allowed, T> allowed, Function<Denied, T> denied) {
            return denied.apply(this);
        }

        @Override
        public Denied withWarnings(List<String> more) {
            return new Denied(status, message, field, retryAfter, plus(warnings, more));
        }
    }

    /** Clients act on the code or on the reason, so both are always set. */
    enum Status {
        FORBIDDEN(403, "Forbidden"),
        /** Never for an update: force options delete on it. */
        ALREADY_EXISTS(409, "AlreadyExists"),
        INVALID(422, "Invalid"),
        TOO_MANY_REQUESTS(429, "TooManyRequests");

        private final int code;
        private final String reason;

        Status(int code, String reason) {
            this.code = code;
            this.reason = reason;
        }

        public int code() {
            return code;
        }

        public String reason() {
            return reason;
        }
    }

    private static List<String> plus(List<String> warnings, List<String> more) {
        return Stream.concat(warnings.stream(), more.stream().map(text -> Text.clip(text, WARNING_LENGTH)))
                .toList();
    }
}

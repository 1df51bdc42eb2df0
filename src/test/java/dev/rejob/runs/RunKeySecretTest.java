package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class RunKeySecretTest {
    private static final Instant START = Instant.parse("2026-01-01T12:00:00Z");

    private ObjectNode secret;

    private final RunKeySecret keys = new RunKeySecret(
            (call, deadline) -> {
                switch (call.method()) {
                    case "POST" -> secret = (ObjectNode) call.body();
                    case "PATCH" ->
                        secret.withObject("/metadata")
                                .setAll((ObjectNode) call.body().path("metadata"));
                    case "DELETE" -> secret = null;
                    default -> {}
                }
                return secret == null ? new Reply(call, 404, Json.object()) : new Reply(call, 200, secret);
            },
            "rejob");

    private static Deadline at(int minute) {
        Instant now = START.plus(Duration.ofMinutes(minute));
        return new Deadline(Clock.fixed(now, ZoneOffset.UTC), now.plusSeconds(10));
    }

    @Test
    void proofsOutliveAnOutageOnlyAsLongAsEventsDo() {
        String first = keys.key(false, at(0)).id();
        keys.watched(at(50));
        assertThat(keys.key(false, at(100)).id()).isEqualTo(first);

        assertThat(keys.key(false, at(111)).id()).as("before the watch is back").isNotEqualTo(first);
        keys.watched(at(112));
        String second = keys.key(false, at(113)).id();
        assertThat(second)
                .isNotEqualTo(first)
                .isEqualTo(keys.key(false, at(114)).id());
    }
}

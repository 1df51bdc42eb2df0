package dev.rejob.core.watch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.Settings;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A rerun whose Job was deleted and not created.
 *
 * @param old the Job that was deleted
 * @param summary of the change that it was for, such as {@code configmap/a, secret/b changed}
 */
public record BrokenRerun(Workload old, String summary, Instant time) {
    /** The start of a record's cause. That of a client's swap starts with its mode or its command. */
    public static final String CAUSE = "watch-config: ";

    /**
     * Why the Job is not to be created after all.
     *
     * @param uses the sources that are watched now
     * @param created when each of those that exist was created
     */
    public Optional<String> objection(
            WatchSettings interest, Map<ConfigSource, Use> uses, Map<ConfigSource, Instant> created, Instant now) {
        List<String> words = List.of(summary.split(",? "));
        List<ConfigSource> changed = uses.keySet().stream()
                .filter(source -> words.contains(source.toString()))
                .toList();
        Optional<Settings> settings = interest.inForceFor(changed);
        if (settings.filter(it -> it.mode() == Mode.RECREATE).isEmpty()) {
            return Optional.of("Its policy no longer runs it again for that change.");
        }
        // A source that was made anew belongs to a new install, whose own create would find the name taken.
        Optional<ConfigSource> gone = uses.keySet().stream()
                .filter(source -> changed.contains(source)
                        || requireNonNull(uses.get(source)).required())
                .filter(source -> created.getOrDefault(source, Instant.MAX).isAfter(time))
                .min(Comparator.comparing(ConfigSource::toString));
        if (gone.isPresent()) {
            return Optional.of("Since then %s has been deleted, as in an uninstall.".formatted(gone.get()));
        }
        JsonNode ttl = old.json().at("/spec/ttlSecondsAfterFinished");
        // A create can take effect and lose its reply.
        return ttl.isInt() && !time.plusSeconds(ttl.asInt()).isAfter(now)
                ? Optional.of("It may have run and been removed since, as its time to live is that short.")
                : Optional.empty();
    }
}

package dev.rejob.configwatch;

import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Use;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads sources one at a time, and keeps only digests. Workloads that one change wakes share a read. */
final class SourceReader {
    private static final int REMEMBERED = 256;

    private final WatchApi api;
    private final DigestKey key;
    private final Map<Question, Answer> recent = new ConcurrentHashMap<>();

    private record Question(ConfigSource source, Use use) {}

    private record Answer(Reading reading, long askedAt) {}

    SourceReader(WatchApi api, DigestKey key) {
        this.api = api;
        this.key = key;
    }

    /** The sources as they were at that {@link System#nanoTime} or later. */
    Map<ConfigSource, Reading> read(Map<ConfigSource, Use> uses, long notBefore) {
        Map<ConfigSource, Reading> readings = new HashMap<>();
        uses.forEach((source, use) -> readings.put(source, read(new Question(source, use), notBefore)));
        return readings;
    }

    private Reading read(Question question, long notBefore) {
        Answer known = recent.get(question);
        if (known != null && known.askedAt() - notBefore > 0) {
            return known.reading();
        }
        long askedAt = System.nanoTime();
        ConfigSource source = question.source();
        Reading reading =
                Reading.of(source, api.send(Call.get(ApiResource.path(source))).found(), question.use(), key);
        if (recent.size() >= REMEMBERED) {
            recent.clear();
        }
        recent.put(question, new Answer(reading, askedAt));
        return reading;
    }
}

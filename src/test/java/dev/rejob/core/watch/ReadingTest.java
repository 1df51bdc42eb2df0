package dev.rejob.core.watch;

import static dev.rejob.core.watch.WatchSamples.KEY;
import static dev.rejob.core.watch.WatchSamples.configMap;
import static dev.rejob.core.watch.WatchSamples.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private static final Use WHOLE = new Use(true, Set.of(), true, Set.of());
    private static final Use ONE_KEY = new Use(false, Set.of("a"), true, Set.of("a"));
    private static final Use OPTIONAL_KEY = new Use(false, Set.of("a"), false, Set.of());

    @Test
    void orderAndMetadataDoNotCount() {
        assertThat(digest("data: {a: x, b: y}, metadata: {labels: {l: v}}", WHOLE))
                .isEqualTo(digest("data: {b: y, a: x}", WHOLE));
    }

    @Test
    void everyDifferenceInContentCounts() {
        assertThat(Stream.of(
                                "",
                                "data: {a: ''}",
                                "data: {a: bc}",
                                "data: {ab: c}",
                                "data: {a: b, c: ''}",
                                "binaryData: {a: bc}",
                                "binaryData: {a: bd}")
                        .map(content -> digest(content, WHOLE)))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyNamedKeysCount() {
        assertThat(digest("data: {a: x, b: y}", ONE_KEY))
                .isEqualTo(digest("data: {a: x}", ONE_KEY))
                .isNotEqualTo(digest("data: {a: z, b: y}", ONE_KEY));
    }

    @Test
    void whatIsMissingBlocksAPodOnlyIfItIsRequired() {
        assertThat(Reading.of(configMap("a"), Optional.empty(), WHOLE, KEY)).isEqualTo(Reading.missing(true));
        assertThat(Reading.of(configMap("a"), Optional.empty(), OPTIONAL_KEY, KEY))
                .isEqualTo(Reading.missing(false));
        assertThat(read("data: {b: y}", ONE_KEY)).isEqualTo(Reading.missing(true));
        assertThat(read("data: {b: y}", OPTIONAL_KEY).present()).isTrue();
    }

    @Test
    void aDigestCannotBeRepeatedWithoutTheKeyOrFromAnotherSecret() {
        var content = Optional.of(object("data: {pin: MTIzNA==}"));
        ConfigSource secret = new ConfigSource(ConfigSource.Kind.SECRET, "shop", "pin");

        assertThat(List.of(
                        Reading.of(secret, content, WHOLE, KEY),
                        Reading.of(secret, content, WHOLE, WatchSamples.key(2)),
                        Reading.of(new ConfigSource(ConfigSource.Kind.SECRET, "shop", "guess"), content, WHOLE, KEY),
                        Reading.of(new ConfigSource(ConfigSource.Kind.SECRET, "other", "pin"), content, WHOLE, KEY),
                        Reading.of(configMap("pin"), content, WHOLE, KEY)))
                .doesNotHaveDuplicates();
    }

    private static Reading read(String content, Use use) {
        return Reading.of(configMap("a"), Optional.of(object(content)), use, KEY);
    }

    private static String digest(String content, Use use) {
        return read(content, use).digest();
    }
}

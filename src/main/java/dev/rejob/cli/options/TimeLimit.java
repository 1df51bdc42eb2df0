package dev.rejob.cli.options;

import dev.rejob.core.policy.Durations;
import java.time.Duration;
import picocli.CommandLine;

/** Reads the value of a {@code --timeout}. */
public final class TimeLimit implements CommandLine.ITypeConverter<Duration> {

    @Override
    public Duration convert(String text) {
        return Durations.parse(text)
                .orElseThrow(
                        () -> new CommandLine.TypeConversionException("expected a time such as 90s, 20m or 1h30m"));
    }
}

package dev.rejob.cli;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads the value of a {@code --timeout}. */
final class TimeLimit implements CommandLine.ITypeConverter<Duration> {
    private static final Pattern TIME =
            Pattern.compile("(?=.)([0-9]{1,6}d)?((?:[0-9]{1,6}h)?(?:[0-9]{1,6}m)?(?:[0-9]{1,6}s)?)");

    @Override
    public Duration convert(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new CommandLine.TypeConversionException("expected a time such as 90s, 20m or 1h30m");
        }
        String days = time.group(1) == null ? "" : time.group(1);
        return Duration.parse("P" + days + (time.group(2).isEmpty() ? "" : "T" + time.group(2)));
    }
}

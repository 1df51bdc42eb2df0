package dev.rejob.core.policy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times that users write in options, chart values and policies. */
public final class Durations {
    private static final Pattern TIME =
            Pattern.compile("(?=.)(?:(\\d{1,7})d)?(?:(\\d{1,7})h)?(?:(\\d{1,7})m)?(?:(\\d{1,7})s)?(?:(\\d{1,7})ms)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS, ChronoUnit.MILLIS);

    private Durations() {}

    /** Takes units in falling order, as in {@code 90s} or {@code 1h30m}. Empty for anything else. */
    public static Optional<Duration> parse(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            return Optional.empty();
        }
        Duration sum = Duration.ZERO;
        for (int i = 0; i < UNITS.size(); i++) {
            if (time.group(i + 1) != null) {
                sum = sum.plus(Long.parseLong(time.group(i + 1)), UNITS.get(i));
            }
        }
        return Optional.of(sum);
    }

    /** With more digits, a tenth of the limit could overflow the 32 bits that Kubernetes has for a retry's delay. */
    public static Duration parseWaitLimit(String text) throws InvalidValueException {
        if (!text.matches("[1-9][0-9]{0,4}[smhd]")) {
            throw new InvalidValueException(Spelling.quote(text)
                    + " is not valid; use a time above zero with one unit and up to 5 digits, such as 90s, 30m or 2h.");
        }
        return parse(text).orElseThrow();
    }
}

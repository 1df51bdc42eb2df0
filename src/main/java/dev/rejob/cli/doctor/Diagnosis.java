package dev.rejob.cli.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.rejob.core.diff.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** One line of the report. Its texts may quote the cluster, so they are made safe here. */
public record Diagnosis(Topic topic, @JsonProperty("status") Level level, String text, String remedy) {
    private static final Pattern PATH_SECRET = Pattern.compile("(?<=/mutate/)[^\\s\"?]+");

    /** In the order of the report. */
    public enum Topic {
        PATH,
        CALLER,
        REGISTRATION,
        PODS,
        CERTIFICATE,
        POLICY,
        GUARDS,
        MEMORY,
        RIGHTS,
        VERSIONS,
        SWAPS;

        Diagnosis ok(String text) {
            return new Diagnosis(this, Level.OK, text, "");
        }

        Diagnosis warning(String text, String remedy) {
            return new Diagnosis(this, Level.WARNING, text, remedy);
        }

        Diagnosis failed(String text, String remedy) {
            return new Diagnosis(this, Level.FAILED, text, remedy);
        }

        Diagnosis unknown(String text, String remedy) {
            return new Diagnosis(this, Level.UNKNOWN, text, remedy);
        }

        /** Reports that the user may not do what the check needs. */
        Diagnosis forbidden(String deed) {
            return unknown("You may not " + deed + ".", "");
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Level {
        OK,
        /** The user may not find out. */
        UNKNOWN,
        WARNING,
        FAILED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Diagnosis {
        text = safe(text);
        remedy = safe(remedy);
    }

    private static String safe(String text) {
        return Text.plain(PATH_SECRET.matcher(text).replaceAll("***"));
    }
}

package dev.rejob.cli.doctor;

import dev.rejob.core.diff.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** One line of the report. Its texts may quote the cluster, so they are made safe here. */
public record Diagnosis(Topic topic, Level level, String text, String remedy) {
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

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Diagnosis {
        text = safe(text);
        remedy = safe(remedy);
    }

    static Diagnosis ok(Topic topic, String text) {
        return new Diagnosis(topic, Level.OK, text, "");
    }

    static Diagnosis warning(Topic topic, String text, String remedy) {
        return new Diagnosis(topic, Level.WARNING, text, remedy);
    }

    static Diagnosis failed(Topic topic, String text, String remedy) {
        return new Diagnosis(topic, Level.FAILED, text, remedy);
    }

    /** Reports that the user may not do what the check needs. */
    static Diagnosis forbidden(Topic topic, String deed) {
        return new Diagnosis(topic, Level.UNKNOWN, "You may not " + deed + ".", "");
    }

    private static String safe(String text) {
        return Text.plain(PATH_SECRET.matcher(text).replaceAll("***"));
    }
}

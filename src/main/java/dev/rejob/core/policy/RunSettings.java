package dev.rejob.core.policy;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Whether a Job's runs are remembered, and under which key.
 *
 * @param key empty for the Job's own name
 * @param decidesUpdates the mode for updates comes from here, and not from an {@code on-change}
 * @param mistyped some value for {@code run} could not be read, and may have meant {@code once}
 * @param exemption why the mode does not cover this Job, if it does not
 */
public record RunSettings(
        RunMode mode,
        Origin origin,
        String key,
        boolean decidesUpdates,
        boolean mistyped,
        Optional<Exemption> exemption) {
    /** A Job that runs on every create, although its mode says otherwise. */
    public enum Exemption {
        HOOK("A hook for tests, deletes or failed syncs is never skipped."),
        NAME(
                "Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.");

        private final String explanation;

        Exemption(String explanation) {
            this.explanation = explanation;
        }

        public String explanation() {
            return explanation;
        }
    }

    private static final Pattern KEY = Pattern.compile("(\\w[\\w./:-]{0,252})?");

    public static String parseKey(String text) throws InvalidValueException {
        if (!KEY.matcher(text).matches()) {
            throw new InvalidValueException(
                    Spelling.quote(text) + " is not valid; use up to 253 letters, digits and \"-_./:\".");
        }
        return text;
    }

    public boolean remembers() {
        return mode != RunMode.ALWAYS && exemption.isEmpty();
    }

    public boolean once() {
        return mode == RunMode.ONCE && exemption.isEmpty();
    }

    /** Such as {@code run: once (rule "init")}. */
    public String describe() {
        return "run: " + mode + " (" + origin + ")";
    }
}

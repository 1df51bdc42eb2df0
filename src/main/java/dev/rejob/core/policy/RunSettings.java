package dev.rejob.core.policy;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Whether a Job's runs are remembered, and under which key.
 *
 * @param key empty for the Job's own name
 * @param decidesUpdates the mode for updates comes from here, and not from an {@code on-change}
 * @param mistyped some value for {@code run} could not be read, and may have meant {@code once}
 * @param exemption why the Job is never skipped, if its mode alone does not say so
 */
public record RunSettings(
        RunMode mode,
        Origin origin,
        String key,
        boolean decidesUpdates,
        boolean mistyped,
        Optional<Exemption> exemption) {
    /** Why a Job runs on every create, although its mode is not {@code always}. */
    public enum Exemption {
        HOOK("A hook for tests, deletes or failed syncs is never skipped."),
        /** Its runs are recorded, and a change replaces it. */
        BLANKET_SET_UP("No setting picks it by name or label, so it is never skipped."),
        BLANKET_OTHER(
                "No setting picks it by name or label, and its name does not say that it only migrates or sets something up.");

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

    public boolean exemptAs(Exemption kind) {
        return exemption.equals(Optional.of(kind));
    }

    /** A sentence if its mode alone does not say why the Job runs on every create, or else empty. */
    public String whyNeverSkipped() {
        return exemption.map(Exemption::explanation).orElse("");
    }

    /** Such as {@code run: once (rule "init")}. */
    public String describe() {
        return "run: " + mode + " (" + origin + ")";
    }
}

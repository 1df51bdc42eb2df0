package dev.rejob.cli.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a deploy would do to one Job. */
public enum Action {
    CREATE("would be created", "created"),
    UNCHANGED("is unchanged, and would not run again", "unchanged"),
    UPDATE("would be updated in place", "updated"),
    RECREATE("would be replaced, and run again", "replaced"),
    KEEP("would be kept, without these changes", "kept"),
    IGNORE("would stay, as these changes are ignored", "with ignored changes"),
    REJECT("would be rejected", "rejected"),
    REFUSE("would be refused", "refused"),
    SKIP("would be created, and skipped", "skipped"),
    HOOK("is a hook, and would run", "run as a hook"),
    REMOVE("is no longer in the manifests", "removed"),
    IDLE("is a hook that this deploy does not run", "not run"),
    UNREACHED("would not be reached, as the deploy stops before it", "not reached"),
    UNKNOWN("has an outcome that is not known", "unknown");

    private final String phrase;
    private final String participle;

    Action(String phrase, String participle) {
        this.phrase = phrase;
        this.participle = participle;
    }

    /** What is not known to fail counts as a pass. */
    public boolean passes() {
        return this != REJECT && this != REFUSE;
    }

    /** Whether the live Job stays, and does not run again. */
    boolean stays() {
        return this == UNCHANGED || this == UPDATE || this == KEEP || this == IGNORE;
    }

    boolean runs() {
        return this == CREATE || this == RECREATE || this == HOOK;
    }

    /** The words that follow the Job's name in a report. */
    public String phrase() {
        return phrase;
    }

    /** The words that follow a number of Jobs in the summary. */
    public String participle() {
        return participle;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.rejob.config.yaml;

/** What the readers of YAML and JSON both refuse, and their words for it. */
final class InputLimits {
    /** Large CustomResourceDefinitions nest about 50 levels. */
    static final int MOST_DEPTH = 200;

    /** Bounds memory, which a file of tiny values would otherwise multiply by a hundred. */
    static final int MOST_VALUES = 2_000_000;

    static final String TOO_DEEP = "lists and maps are nested deeper than the limit of " + MOST_DEPTH + " levels.";
    static final String TOO_MANY_VALUES = "the file has more than the limit of " + MOST_VALUES + " keys and values.";

    private InputLimits() {}
}

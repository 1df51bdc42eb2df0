package dev.rejob.config.yaml;

/** How to read a map's keys. */
public enum KeyRules {
    /**
     * As kubectl does. Keys are typed ({@code y} is {@code "true"}), and of two equal keys the later wins, also when it
     * comes from a merge. Published charts do repeat labels.
     */
    KUBECTL,
    /** Keys are text, a repeated key is an error, and a merge never overrides a key that is written out. */
    STRICT;

    /** Returns the field, if these rules allow it. */
    InputNode.Field field(InputFile file, InputNode.Field field) throws InputException {
        if (this == STRICT && field.repetition().isPresent()) {
            throw new InputException(
                    file.name(), field.line(), field.repetition().get());
        }
        return field;
    }
}

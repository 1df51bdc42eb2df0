package dev.rejob.core.diff;

import java.util.Arrays;
import java.util.BitSet;

/** A piece of a user's text, with the positions in it of credentials, and of values that are private for another reason. */
record Excerpt(String text, BitSet credentials, BitSet others) {
    static final String MASK = "***";
    static final Excerpt EMPTY = of("");

    /** Text with nothing to hide. */
    static Excerpt of(String text) {
        return new Excerpt(text, new BitSet(), new BitSet());
    }

    /** What stands where the other version of this text has a credential is one too, however harmless it looks. */
    Excerpt opposite(Excerpt other) {
        int common = Arrays.mismatch(text.toCharArray(), other.text.toCharArray());
        int at = Math.min(common, other.text.length() - 1);
        if (at < 0 || !other.credentials.get(at)) {
            return this;
        }
        int start = other.credentials.previousClearBit(at) + 1;
        String rest = other.text.substring(other.credentials.nextClearBit(at));
        int end = text.length() - rest.length();
        if (end <= start || !text.endsWith(rest)) {
            return this;
        }
        String value = text.substring(start, end);
        if (value.startsWith("--") || Credentials.isReference(value)) {
            return this;
        }
        BitSet more = (BitSet) credentials.clone();
        more.set(start, end);
        return new Excerpt(text, more, others);
    }

    /** The text with one mask for each stretch of hidden characters. */
    @Override
    public String toString() {
        BitSet hidden = (BitSet) credentials.clone();
        hidden.or(others);
        StringBuilder shown = new StringBuilder();
        int from = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(from)) {
            shown.append(text, from, start).append(MASK);
            from = hidden.nextClearBit(start);
        }
        return shown.append(text, from, text.length()).toString();
    }
}

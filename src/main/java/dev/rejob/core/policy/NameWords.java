package dev.rejob.core.policy;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words to look for in a name. Each is one part of the name, without a number at its end, or two that follow each other. */
public record NameWords(Pattern words) {
    /** Takes regular expressions, with a space between two parts. */
    public static NameWords of(String... words) {
        return new NameWords(Pattern.compile(String.join("|", words)));
    }

    public boolean anyIn(String name) {
        List<String> parts = Stream.of(name.split("[.-]"))
                .map(part -> part.replaceFirst("\\d+$", ""))
                .toList();
        return IntStream.range(0, parts.size())
                .boxed()
                .flatMap(i -> Stream.of(parts.get(i), String.join(" ", parts.subList(Math.max(0, i - 1), i + 1))))
                .anyMatch(words.asMatchPredicate());
    }
}

package dev.rejob.core.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks credentials in free text, and wherever they turn up, the Jobs' env values and the secrets in their commands. */
public final class Redactor {
    /** Longer lines are not shown at all, and no more than this is read on either side of one. It holds a private key. */
    private static final int LONGEST_LINE = 4096;

    /** How much of the Jobs' commands is searched for secrets that might be repeated elsewhere. */
    private static final int COMMANDS_READ = 64 * 1024;

    /** Shorter values, such as "1" or "true", are ordinary words wherever else they stand. */
    private static final int SHORTEST_VALUE = 6;

    /** A longer value is known by this much of its start, since whoever quotes it may have cut it short. */
    private static final int VALUE_START = 64;

    /** An escape is matched so that its letter does not join the next word. */
    private static final Pattern WORD = Pattern.compile("\\\\(?:u[0-9a-f]{4}|[nrt\\\\])|[\\p{L}\\p{N}]++");

    private final Set<String> secrets = new HashSet<>();
    private final Set<String> values;
    private final List<JsonNode> containers;
    private final boolean argumentsHidden;

    public Redactor(Job... jobs) {
        this(Stream.empty(), jobs);
    }

    /** The other values are masked as those of env entries are. */
    public Redactor(Stream<String> others, Job... jobs) {
        containers = Stream.of(jobs).flatMap(Job::containers).toList();
        List<String> commands =
                containers.stream().flatMap(Redactor::commands).distinct().toList();
        int left = COMMANDS_READ;
        for (String command : commands) {
            learnSecrets(command.substring(0, Math.min(left, command.length())));
            left = Math.max(0, left - command.length());
        }
        Stream<String> env = containers.stream()
                .flatMap(container -> Json.items(container.path("env")))
                .map(entry -> Json.text(entry.path("value")));
        values = spellings(Stream.concat(Stream.concat(env, others), secrets.stream()));
        argumentsHidden = Stream.of(jobs).anyMatch(Job::argumentsHidden);
    }

    /**
     * Text of any length that may quote the Jobs, such as an error from the API server. A long one is cut. It is for
     * the requester's eyes alone, since an argument that looks like no secret may stay.
     */
    public String message(String text) {
        return masked(text, argumentsHidden);
    }

    /** The same without any word of a command or an argument, for an Event, a log, an exception or a stored object. */
    public String report(String text) {
        return masked(text, true);
    }

    private String masked(String text, boolean hideArguments) {
        List<String> hiddenArguments = hideArguments
                ? containers.stream().flatMap(Redactor::arguments).distinct().toList()
                : List.of();
        int end = text.length() <= LONGEST_LINE ? text.length() : Math.max(0, text.lastIndexOf(' ', LONGEST_LINE));
        String read = text.substring(0, Math.min(text.length(), end + LONGEST_LINE));
        BitSet repeated = find(values, read);
        repeated.or(find(spellings(hiddenArguments.stream()), read));
        // A policy may quote any part of an argument.
        Set<String> words = hiddenArguments.stream()
                .flatMap(argument -> WORD.matcher(argument).results().map(MatchResult::group))
                .collect(toSet());
        WORD.matcher(read)
                .results()
                .filter(word -> words.contains(word.group()))
                .forEach(word -> repeated.set(word.start(), word.end()));
        return new Excerpt(text.substring(0, end), Credentials.in(read).get(0, end), repeated.get(0, end)).toString();
    }

    /** The last whole lines of a log that fit into that many bytes. What comes just before them is read too. */
    public String tail(String whole, int bytes) {
        String log = whole.substring(Math.max(0, whole.length() - bytes - LONGEST_LINE));
        BitSet credentials = Credentials.in(log);
        Deque<String> lines = new ArrayDeque<>();
        int left = bytes;
        for (int end = log.stripTrailing().length(); end > 0; ) {
            int start = log.lastIndexOf('\n', end - 1) + 1;
            if (start < LONGEST_LINE && log.length() < whole.length() && !lines.isEmpty()) {
                break;
            }
            String text = log.substring(start, end);
            String masked = (text.length() > LONGEST_LINE
                            ? line(text)
                            : new Excerpt(text, credentials.get(start, end), find(values, text)))
                    .toString();
            String line = argumentsHidden ? message(masked) : masked;
            left -= line.getBytes(UTF_8).length + 1;
            if (left < 0) {
                break;
            }
            lines.addFirst(line + "\n");
            end = start - 1;
        }
        return String.join("", lines);
    }

    Excerpt line(String line) {
        return line(line, 0, line.length());
    }

    /** One line of a script or of an argument list, read with the lines around it. */
    Excerpt line(String text, int start, int end) {
        if (end - start > LONGEST_LINE) {
            return Excerpt.of("(" + (end - start) + " characters)");
        }
        String line = text.substring(start, end);
        int from = Math.max(0, start - LONGEST_LINE);
        BitSet credentials = Credentials.in(text.substring(from, Math.min(text.length(), end + LONGEST_LINE)))
                .get(start - from, end - from);
        if (secrets.contains(line)) {
            credentials.set(0, line.length());
        }
        return new Excerpt(line, credentials, find(values, line));
    }

    private void learnSecrets(String command) {
        BitSet found = Credentials.in(command);
        for (int start = found.nextSetBit(0); start >= 0; start = found.nextSetBit(found.nextClearBit(start))) {
            secrets.add(command.substring(start, found.nextClearBit(start)).replaceAll("^[\"']|[\"'];?$", ""));
        }
    }

    private static BitSet find(Set<String> values, String text) {
        BitSet found = new BitSet();
        for (String value : values) {
            String start = value.substring(0, Math.min(value.length(), VALUE_START));
            for (int at = text.indexOf(start); at >= 0; ) {
                int end = at + start.length();
                while (end < text.length() && end - at < value.length() && text.charAt(end) == value.charAt(end - at)) {
                    end++;
                }
                found.set(at, end);
                at = text.indexOf(start, end - start.length() + 1);
            }
        }
        return found;
    }

    /** A container's own command line, whose program the image stands for if it names none, and its probes' and hooks'. */
    private static Stream<String> commands(JsonNode container) {
        List<String> own = new ArrayList<>(Json.strings(container.path("command")));
        if (own.isEmpty()) {
            own.add(Json.text(container.path("image"))
                    .replaceFirst("(?s)^.*/", "")
                    .split("[:@]", -1)[0]);
        }
        own.addAll(Json.strings(container.path("args")));
        return Stream.concat(
                        Stream.of(own),
                        container.findValues("exec").stream().map(exec -> Json.strings(exec.path("command"))))
                .map(items -> String.join(Credentials.NEXT_ITEM, items));
    }

    private static Stream<String> arguments(JsonNode container) {
        return Stream.of("command", "args")
                .flatMap(field -> container.findValues(field).stream())
                .flatMap(list -> Json.strings(list).stream());
    }

    private static Set<String> spellings(Stream<String> values) {
        return values.flatMap(Redactor::spellings)
                .filter(value -> value.length() >= SHORTEST_VALUE)
                .collect(toSet());
    }

    /** Line by line, as a script would hold it, and escaped, as an error would quote it. */
    private static Stream<String> spellings(String text) {
        if (text.chars().noneMatch(c -> c < ' ' || "\"\\<>&".indexOf(c) >= 0)) {
            return Stream.of(text);
        }
        String quoted = TextNode.valueOf(text).toString();
        String escaped = quoted.substring(1, quoted.length() - 1);
        // Go's JSON encoder escapes these as well.
        String byGo = escaped.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026");
        return Stream.concat(text.lines().map(String::strip), Stream.of(text, escaped, byGo));
    }
}

package dev.rejob.cli.check.manifest;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the part of a Job's name that a deploy has made up: a revision, a version, a time or a hash. */
public record VersionedName(String name) {
    private static final String NUMBER = "(v|r|rev)?0*";
    private static final Pattern TIME = Pattern.compile("20\\d\\d|\\d{8,}");
    private static final Pattern ANY_VERSION = Pattern.compile(".*[-.](" + NUMBER + "\\d+|(?=[a-f]*\\d)[0-9a-f]{6,})");

    public List<String> parts() {
        return List.of(name.split("-", -1));
    }

    /** For a name whose revision is not known. */
    public boolean endsInVersion() {
        return ANY_VERSION.matcher(name).matches();
    }

    public boolean holdsTime() {
        return TIME.matcher(name).find();
    }

    /** The index of the first part, from that one on, that is this revision's number or a time. */
    public OptionalInt indexOfVersion(int revision, int from) {
        List<String> parts = parts();
        return IntStream.range(from, parts.size())
                .filter(i -> parts.get(i).matches(NUMBER + revision + "|" + TIME))
                .findFirst();
    }

    public boolean holdsRevision(int revision) {
        return parts().stream().anyMatch(part -> part.matches(NUMBER + revision));
    }
}

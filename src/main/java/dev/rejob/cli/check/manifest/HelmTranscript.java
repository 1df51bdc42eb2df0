package dev.rejob.cli.check.manifest;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The manifests in what Helm prints, as for {@code upgrade --dry-run} or {@code get all}.
 *
 * @param manifests with all other lines left blank, so that line numbers hold
 * @param namespaces of each release, by the line that names it
 */
record HelmTranscript(InputFile manifests, NavigableMap<Integer, String> namespaces) {
    private static final Pattern CHATTER = Pattern.compile(String.join(
            "|",
            "(WARNING|Warning|Pulled|Digest): ",
            "(time=\\S+ )?level=(DEBUG|INFO|WARN) ",
            "(\\d{4}/\\d\\d/\\d\\d [\\d:]{8} |\\w+\\.go:\\d+: |[IW]\\d{4} [\\d:]{8})",
            "Release \".*\" (has been upgraded|does not exist)",
            "Hang tight while |Getting updates for |\\.\\.\\.Successfully got an update |Update Complete\\.",
            "Saving \\d+ charts|Downloading \\S+ from repo |Deleting outdated charts",
            "(Building dependency|Templating) release="));
    private static final Pattern ERROR = Pattern.compile("[Ee]rror: |(time=\\S+ )?level=ERROR ");

    private enum Part {
        MANIFESTS,
        SUMMARY,
        NOTES
    }

    static HelmTranscript of(InputFile source) throws InputException {
        StringBuilder kept = new StringBuilder(source.text().length() + 1);
        NavigableMap<Integer, String> namespaces = new TreeMap<>();
        Part part = Part.MANIFESTS;
        int summaryLine = 0;
        boolean changed = false;
        Iterator<String> lines = source.text().lines().iterator();
        String next = lines.hasNext() ? lines.next() : null;
        for (int number = 1; next != null; number++) {
            String line = next;
            next = lines.hasNext() ? lines.next() : null;
            String following = next == null ? "" : next.stripTrailing();
            String word = line.stripTrailing();
            String keep = "";
            if (line.startsWith("NAME: ") && following.matches("(LAST DEPLOYED|NAMESPACE): .*")) {
                requireManifests(source, part, summaryLine);
                part = Part.SUMMARY;
                summaryLine = number;
            } else if (part == Part.SUMMARY) {
                if (line.startsWith("NAMESPACE: ") && number <= summaryLine + 2) {
                    namespaces.put(number, word.substring(word.indexOf(' ') + 1));
                } else if (word.equals("HOOKS:") && following.matches("---|MANIFEST:|")) {
                    part = Part.MANIFESTS;
                    keep = "---";
                }
            } else if (part == Part.NOTES) {
                // Notes may show manifests as examples. Those of a further release name their source.
                if (word.equals("---") && following.startsWith("# Source: ")) {
                    part = Part.MANIFESTS;
                    keep = line;
                }
            } else if (word.equals("NOTES:")) {
                part = Part.NOTES;
            } else if (word.equals("HOOKS:") || word.equals("MANIFEST:")) {
                keep = "---";
            } else if (line.startsWith(" ") || !CHATTER.matcher(line).lookingAt()) {
                keep = line;
            }
            if (part != Part.NOTES && ERROR.matcher(keep).lookingAt()) {
                throw new InputException(
                        source.name(), number, "an error message, not a manifest. The command that wrote this failed.");
            }
            changed |= !keep.equals(line);
            kept.append(keep).append(next != null || source.text().endsWith("\n") ? "\n" : "");
        }
        requireManifests(source, part, summaryLine);
        return new HelmTranscript(changed ? new InputFile(source.name(), kept.toString()) : source, namespaces);
    }

    private static void requireManifests(InputFile source, Part part, int summaryLine) throws InputException {
        if (part == Part.SUMMARY) {
            throw new InputException(
                    source.name(),
                    summaryLine,
                    "Helm's summary of a release, without its manifests. Use helm upgrade --dry-run, helm get all or helm template.");
        }
    }

    /** Where Helm puts an object on that line that names no namespace; empty if the text does not say. */
    String namespaceAt(int line) {
        return Optional.ofNullable(namespaces.floorEntry(line))
                .map(Map.Entry::getValue)
                .orElse("");
    }
}

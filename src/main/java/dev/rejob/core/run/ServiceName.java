package dev.rejob.core.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A Service that some text may address. */
public record ServiceName(String namespace, String name) {
    /** Nothing that a Job sets up is kept behind the API server's own Service. */
    public static final ServiceName API_SERVER = new ServiceName("default", "kubernetes");

    /** Letters and digits that belong to an escape sequence, and not to the word after it. */
    private static final Pattern ESCAPE = Pattern.compile("%[0-9a-fA-F]{2}|\\\\[nrt]");

    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9.-]+");

    /** The variables that a kubelet sets for each Service. */
    private static final Pattern SERVICE_LINK = Pattern.compile("(?<!\\w)([A-Z][A-Z0-9_]{0,62}?)_(SERVICE_HOST|PORT)");

    /** Visits each name that a word of the text would have as a host: {@code NAME} in that namespace, and {@code NAME.NAMESPACE}. */
    public static void forEachIn(String text, String namespace, Consumer<ServiceName> visitor) {
        HOST.matcher(ESCAPE.matcher(text).replaceAll(" ")).results().forEach(host -> {
            String written = host.group().toLowerCase(Locale.ROOT);
            forEachInHost(written, namespace, visitor);
            // As in "mysql -hdb".
            if (written.startsWith("-h")) {
                forEachInHost(written.substring(2), namespace, visitor);
            }
        });
        SERVICE_LINK
                .matcher(text)
                .results()
                .map(link -> link.group(1).toLowerCase(Locale.ROOT).replace('_', '-'))
                .forEach(name -> visitor.accept(new ServiceName(namespace, name)));
    }

    /** The same for each string in the tree. */
    public static void forEachIn(JsonNode tree, String namespace, Consumer<ServiceName> visitor) {
        forEachIn(Json.text(tree), namespace, visitor);
        tree.forEach(child -> forEachIn(child, namespace, visitor));
    }

    private static void forEachInHost(String host, String namespace, Consumer<ServiceName> visitor) {
        String previous = "";
        for (String label : host.split("\\.", -1)) {
            // A shell's default value, as in "${HOST:-db}", starts with a dash.
            String word = label.replaceFirst("^-+", "");
            visitor.accept(new ServiceName(namespace, word));
            if (!previous.isEmpty()) {
                visitor.accept(new ServiceName(word, previous));
            }
            previous = word;
        }
    }

    /** Reads what {@link #seenFrom} has written. */
    public static ServiceName of(String host, String home) {
        String[] parts = host.split("\\.", 2);
        return new ServiceName(parts.length > 1 ? parts[1] : home, parts[0]);
    }

    /** As a pod of that namespace, and {@code ignore-changes}, spell it. */
    public String seenFrom(String home) {
        return namespace.equals(home) ? name : name + "." + namespace;
    }
}

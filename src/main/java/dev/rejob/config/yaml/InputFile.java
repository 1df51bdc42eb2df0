package dev.rejob.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The text of a user's file: YAML or JSON, with any number of documents.
 *
 * @param text with Unix line ends and no byte-order marks
 */
public record InputFile(String name, String text) {
    private static final int MOST_MIB = 32;
    private static final String NOT_UNICODE =
            "is neither UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.";

    // Files joined with cat keep the mark of each.
    private static final Pattern BYTE_ORDER_MARKS = Pattern.compile("^\uFEFF+", Pattern.MULTILINE);

    public InputFile {
        text = BYTE_ORDER_MARKS
                .matcher(text.replace("\r\n", "\n").replace('\r', '\n'))
                .replaceAll("");
        // kubectl splits a file before it parses YAML, and needs no space between a separator and a comment.
        text = text.replace("\n---#", "\n--- #");
    }

    public static InputFile of(Path file) throws InputException {
        String name = file.toString();
        if (Files.isDirectory(file)) {
            throw new InputException(name, "is a directory, not a file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return of(name, in);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    public static InputFile of(String name, InputStream in) throws InputException {
        try {
            byte[] bytes = in.readNBytes((MOST_MIB << 20) + 1);
            if (bytes.length > MOST_MIB << 20) {
                throw new InputException(name, "is larger than the limit of " + MOST_MIB + " MiB.");
            }
            return decode(name, bytes);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    public static InputFile of(String name, String text) {
        return new InputFile(name, text);
    }

    /** As kubectl does: UTF-8 unless a mark says UTF-16, with U+FFFD for a byte that does not fit. */
    private static InputFile decode(String name, byte[] bytes) throws InputException {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(2, bytes.length));
        String text = new String(bytes, start.equals("feff") || start.equals("fffe") ? UTF_16 : UTF_8);
        if (text.contains("\0")) {
            throw new InputException(name, NOT_UNICODE);
        }
        return new InputFile(name, text);
    }

    static InputException unreadable(String name, IOException e) {
        if (e instanceof NoSuchFileException) {
            return new InputException(name, "no such file.");
        }
        return new InputException(
                name, e instanceof AccessDeniedException ? "permission denied." : "cannot be read: " + e.getMessage());
    }

    /** Takes one document. */
    public interface Visitor {
        void visit(InputNode document) throws InputException;
    }

    /** Visits the documents that are not empty, and holds only one of a YAML stream at a time. */
    public void eachDocument(KeyRules rules, Visitor visitor) throws InputException {
        if (!text.stripLeading().startsWith("{")) {
            new YamlDocuments(this, rules).forEach(visitor);
            return;
        }
        List<InputNode> documents = new ArrayList<>();
        try {
            documents.addAll(new JsonDocuments(this, rules).read());
        } catch (InputException asJson) {
            // YAML's flow style starts with a brace too.
            try {
                new YamlDocuments(this, rules).forEach(documents::add);
            } catch (InputException asYaml) {
                throw text.contains("\n---") || text.stripLeading().startsWith("{{") ? asYaml : asJson;
            }
        }
        for (InputNode document : documents) {
            visitor.visit(document);
        }
    }

    public List<InputNode> documents(KeyRules rules) throws InputException {
        List<InputNode> documents = new ArrayList<>();
        eachDocument(rules, documents::add);
        return documents;
    }

    /** Leaves out the text, which may hold env values. */
    @Override
    public String toString() {
        return name;
    }
}

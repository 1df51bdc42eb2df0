package dev.rejob.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.config.yaml.InputNode.Field;
import dev.rejob.config.yaml.InputNode.Mapping;
import dev.rejob.config.yaml.InputNode.Scalar;
import dev.rejob.config.yaml.InputNode.Sequence;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/** Reads YAML with SnakeYAML's composer, and gives its nodes the types, merges and repeated keys that kubectl would. */
final class YamlDocuments {
    /** What aliases may add to one file, counting each value as its text plus {@link #VALUE_OVERHEAD}. */
    private static final int MOST_ALIAS_MIB = 16;

    private static final int VALUE_OVERHEAD = 16;

    /** Marks a scalar that has neither quotes nor a tag. */
    private static final Tag PLAIN = new Tag("plain");

    private static final Set<Tag> TYPED = Set.of(PLAIN, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL);

    static {
        // An escape that kubectl takes, and SnakeYAML lacks.
        ScannerImpl.ESCAPE_REPLACEMENTS.put('\'', "'");
    }

    private final InputFile file;
    private final KeyRules rules;
    private final boolean strict;
    private final StreamReader reader;
    private final Composer composer;
    private final Set<Node> anchorsSeen = Collections.newSetFromMap(new IdentityHashMap<>());
    private long aliasBytes;
    private int values;

    YamlDocuments(InputFile file, KeyRules rules) throws InputException {
        this.file = file;
        this.rules = rules;
        this.strict = rules == KeyRules.STRICT;
        this.reader = new StreamReader(file.text());
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setNestingDepthLimit(InputLimits.MOST_DEPTH);
        // It is the size of what aliases expand to that counts. No tag does harm, as no object is constructed.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setTagInspector(tag -> true);
        var scanner = new TabTolerantScanner(reader, options, YamlErrors.checkLines(file));
        Resolver untyped = new Resolver() {
            @Override
            public Tag resolve(NodeId kind, @Nullable String value, boolean implicit) {
                if (++values > InputLimits.MOST_VALUES) {
                    throw new YAMLException(InputLimits.TOO_MANY_VALUES);
                }
                return kind == NodeId.scalar && implicit ? PLAIN : super.resolve(kind, value, implicit);
            }
        };
        this.composer = new Composer(new ParserImpl(scanner), untyped, options);
    }

    /** Visits the documents that are not empty, and holds one at a time. */
    void forEach(InputFile.Visitor visitor) throws InputException {
        Optional<InputNode> document = next();
        while (document.isPresent()) {
            // Text that trails a document explains why it is not what the visitor expects, so its error comes first.
            Optional<InputNode> following = next();
            if (!document.get().isNull()) {
                visitor.visit(document.get());
            }
            document = following;
        }
    }

    private Optional<InputNode> next() throws InputException {
        anchorsSeen.clear();
        try {
            return composer.checkNode() ? Optional.of(convert(composer.getNode(), 0, false)) : Optional.empty();
        } catch (YAMLException | IllegalArgumentException e) {
            // The scanner lets the JDK's exception through for an escape beyond Unicode.
            throw YamlErrors.explain(file, e, reader.getLine() + 1);
        }
    }

    private InputNode convert(Node node, int depth, boolean insideAlias) throws InputException {
        int line = node.getStartMark().getLine() + 1;
        if (node.isTwoStepsConstruction()) {
            throw error(line, YamlErrors.NO_ANCHOR);
        }
        if (depth > InputLimits.MOST_DEPTH) {
            throw error(line, InputLimits.TOO_DEEP);
        }
        boolean aliased = insideAlias || (node.getAnchor() != null && !anchorsSeen.add(node));
        if (aliased) {
            aliasBytes += VALUE_OVERHEAD
                    + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
            if (aliasBytes > MOST_ALIAS_MIB << 20) {
                throw error(line, "aliases expand beyond the limit of " + MOST_ALIAS_MIB + " MiB.");
            }
        }
        if (node instanceof MappingNode map) {
            return mapping(map, line, depth, aliased);
        }
        if (node instanceof SequenceNode list) {
            List<InputNode> items = new ArrayList<>();
            for (Node item : list.getValue()) {
                items.add(convert(item, depth + 1, aliased));
            }
            return new Sequence(line, List.copyOf(items));
        }
        return scalar((ScalarNode) node, line);
    }

    private Scalar scalar(ScalarNode node, int line) throws InputException {
        String text = node.getValue();
        if (strict && node.isPlain() && YamlErrors.NO_BREAK_SPACE.matcher(text).lookingAt()) {
            throw error(line, YamlErrors.NO_BREAK_SPACE_CAUSE);
        }
        if (node.getTag().equals(Tag.BINARY)) {
            try {
                text = new String(Base64.getDecoder().decode(text.replaceAll("\\s", "")), UTF_8);
            } catch (IllegalArgumentException e) {
                throw error(line, "a !!binary value is not valid base64.");
            }
        } else if (strict && node.getTag().startsWith("!")) {
            // kubectl drops such a tag, which would turn the pattern "!prod" into nothing.
            throw error(line, "quote a value that starts with \"!\".");
        }
        // Manifests repeat nearly all of their keys and most of their values.
        text = text.intern();
        return new Scalar(
                line, text, TYPED.contains(node.getTag()) ? KubectlScalars.resolve(text) : TextNode.valueOf(text));
    }

    private Mapping mapping(MappingNode node, int line, int depth, boolean aliased) throws InputException {
        Map<String, Field> fields = new LinkedHashMap<>();
        Map<String, Field> written = new HashMap<>();
        for (NodeTuple entry : node.getValue()) {
            InputNode name = convert(entry.getKeyNode(), depth + 1, aliased);
            if (!(name instanceof Scalar key)) {
                throw error(name.line(), "a key is a map or a list. If this is a {{ template }}, render it first.");
            }
            if (key.text().startsWith("\u00A0")) {
                throw error(key.line(), YamlErrors.NO_BREAK_SPACE_CAUSE);
            }
            String word = strict ? key.text() : key.toJson().asText();
            InputNode value = convert(entry.getValueNode(), depth + 1, aliased);
            if (word.equals("<<") && ((ScalarNode) entry.getKeyNode()).isPlain()) {
                merge(value, key.line(), fields, strict ? written.keySet() : Set.of());
                continue;
            }
            Field field = rules.field(file, new Field(key.line(), word, value, Optional.ofNullable(written.get(word))));
            written.put(word, field);
            fields.put(word, field);
        }
        return new Mapping(line, Collections.unmodifiableMap(fields));
    }

    /** Takes in a map, or a list of maps of which the first wins. */
    private void merge(InputNode value, int line, Map<String, Field> fields, Set<String> kept) throws InputException {
        List<InputNode> maps = value instanceof Sequence list ? list.items() : List.of(value);
        for (int i = maps.size() - 1; i >= 0; i--) {
            if (!(maps.get(i) instanceof Mapping map)) {
                throw error(line, "\"<<\" needs a map or a list of maps.");
            }
            map.fields().values().stream()
                    .filter(field -> !kept.contains(field.key()))
                    .forEach(field -> fields.put(field.key(), field));
        }
    }

    private InputException error(int line, String cause) {
        return new InputException(file.name(), line, cause);
    }
}

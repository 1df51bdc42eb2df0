package dev.rejob.config.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads JSON with Jackson's parser, since SnakeYAML takes neither tabs for indentation nor one value after another. */
final class JsonDocuments {
    private final InputFile file;
    private final KeyRules rules;
    private int values;

    JsonDocuments(InputFile file, KeyRules rules) {
        this.file = file;
        this.rules = rules;
    }

    List<InputNode> read() throws InputException {
        try (JsonParser parser = new JsonFactory().createParser(file.text())) {
            List<InputNode> documents = new ArrayList<>();
            while (parser.nextToken() != null) {
                documents.add(value(parser));
            }
            documents.removeIf(InputNode::isNull);
            return documents;
        } catch (JsonProcessingException e) {
            // Jackson's own message quotes the offending text, which may be a password.
            JsonLocation at = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            boolean cutShort = e instanceof JsonEOFException
                    || at.getCharOffset() >= file.text().length();
            String fault = cutShort
                    ? "the JSON ends before its brackets are closed."
                    : "not valid JSON at column " + Math.max(1, at.getColumnNr())
                            + ". Check quotes, commas and brackets.";
            throw new InputException(file.name(), Math.max(1, at.getLineNr()), fault);
        } catch (IOException e) {
            throw InputFile.unreadable(file.name(), e);
        }
    }

    /** Jackson's own trees do not keep the line of a value. */
    private InputNode value(JsonParser parser) throws IOException, InputException {
        int line = parser.currentTokenLocation().getLineNr();
        if (++values > InputLimits.MOST_VALUES) {
            throw new InputException(file.name(), line, InputLimits.TOO_MANY_VALUES);
        }
        if (parser.getParsingContext().getNestingDepth() > InputLimits.MOST_DEPTH) {
            throw new InputException(file.name(), line, InputLimits.TOO_DEEP);
        }
        if (parser.isExpectedStartArrayToken()) {
            List<InputNode> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser));
            }
            return new InputNode.Sequence(line, List.copyOf(items));
        }
        if (parser.isExpectedStartObjectToken()) {
            return new InputNode.Mapping(line, fields(parser));
        }
        String text = parser.getText().intern();
        return new InputNode.Scalar(
                line,
                text,
                parser.hasToken(JsonToken.VALUE_STRING) ? TextNode.valueOf(text) : KubectlScalars.resolve(text));
    }

    private Map<String, InputNode.Field> fields(JsonParser parser) throws IOException, InputException {
        Map<String, InputNode.Field> fields = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            int line = parser.currentTokenLocation().getLineNr();
            values++;
            parser.nextToken();
            var field = new InputNode.Field(line, key, value(parser), Optional.ofNullable(fields.get(key)));
            fields.put(key, rules.field(file, field));
        }
        return Collections.unmodifiableMap(fields);
    }
}

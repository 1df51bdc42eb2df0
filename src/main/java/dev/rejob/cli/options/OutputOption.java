package dev.rejob.cli.options;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.output.Terminal;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Text for people, or JSON for scripts. */
public final class OutputOption {
    /** Raised when a field of the JSON goes away or changes its meaning. */
    public static final int FORMAT_VERSION = 1;

    public enum Format {
        TEXT,
        JSON,
        MARKDOWN
    }

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    private Format format = Format.TEXT;
    private boolean offersMarkdown;

    public static OutputOption withMarkdown() {
        OutputOption option = new OutputOption();
        option.offersMarkdown = true;
        return option;
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (default) or json. A check also has markdown, for a pull request.")
    public void choose(Format chosen) {
        CommandSpec chooser = Objects.requireNonNull(command);
        if (chosen == Format.MARKDOWN && !offersMarkdown) {
            throw new ParameterException(chooser.commandLine(), chooser.name() + " has no markdown. Use text or json.");
        }
        format = Objects.requireNonNullElse(chosen, Format.TEXT);
    }

    public boolean markdown() {
        return format == Format.MARKDOWN;
    }

    public boolean json() {
        return format == Format.JSON;
    }

    public static ObjectNode document(List<String> notes) {
        ObjectNode document = Json.object().put("version", FORMAT_VERSION);
        notes.forEach(document.putArray("notes")::add);
        return document;
    }

    public static void put(ObjectNode target, Optional<Diff> diff) {
        ArrayNode lines = target.putArray("diff");
        diff.map(Terminal::lines).orElse(List.of()).forEach(lines::add);
    }
}

package dev.rejob.cli.options;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Text for people, or JSON for scripts. */
public final class OutputOption {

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
}

package dev.rejob.cli.options;

import dev.rejob.core.policy.Spelling;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads {@code NAME}, or {@code job/NAME} as {@code kubectl get -o name} prints it. */
public final class JobName implements CommandLine.ITypeConverter<String> {
    private static final Pattern NAME =
            Pattern.compile("(?:jobs?(?:\\.batch)?/)?([a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)");

    @Override
    public String convert(String argument) {
        Matcher name = NAME.matcher(argument);
        if (!name.matches()) {
            throw new CommandLine.TypeConversionException(Spelling.quote(argument) + " is not the name of a Job.");
        }
        return name.group(1);
    }
}

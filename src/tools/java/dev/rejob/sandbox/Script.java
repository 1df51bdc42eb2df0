package dev.rejob.sandbox;

import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The command line of a program behind {@code scripts/}. */
public final class Script {
    private Script() {}

    public static void run(Object command, String... arguments) {
        System.exit(parser(command).execute(arguments));
    }

    static CommandLine parser(Object command) {
        CommandLine parser = new CommandLine(command).setCaseInsensitiveEnumValuesAllowed(true);
        parser.getCommandSpec()
                .addOption(OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build())
                .usageMessage()
                .sortOptions(false);
        return parser;
    }
}

package dev.rejob.cli;

import static java.util.Objects.requireNonNull;

import dev.rejob.cli.check.CheckCommand;
import dev.rejob.cli.check.helm.HelmCommand;
import dev.rejob.cli.doctor.DoctorCommand;
import dev.rejob.cli.history.HistoryCommand;
import dev.rejob.cli.history.LogsCommand;
import dev.rejob.cli.history.WhyCommand;
import dev.rejob.cli.memory.ForgetCommand;
import dev.rejob.cli.memory.RememberCommand;
import dev.rejob.cli.memory.WaitCommand;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Refusal;
import dev.rejob.cli.output.Terminal;
import dev.rejob.cli.rerun.DismissCommand;
import dev.rejob.cli.rerun.RerunCommand;
import dev.rejob.cli.rerun.RestoreCommand;
import dev.rejob.cli.scan.ScanCommand;
import dev.rejob.config.BuildVersion;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.kube.ClusterException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line, and the one place where a failure becomes a message and an exit status. */
@Command(
        name = "rejob",
        header = "For Kubernetes Jobs: one change, one run; no change, no run.",
        commandListHeading = "%nCommands:%n")
public final class RejobCommand {

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private RejobCommand() {}

    /** The {@code serve} command is handed in, since it needs everything else. */
    public static int run(Supplier<CommandLine> serve, String... args) {
        return run(Terminal.system(), serve, args);
    }

    static int run(Terminal terminal, Supplier<CommandLine> serve, String... args) {
        CommandLine root = new CommandLine(new RejobCommand());
        root.getCommandSpec().addOption(help()).versionProvider(() -> new String[] {"rejob " + BuildVersion.read()});
        subcommands(root, terminal, serve, args.length == 0 ? "" : args[0])
                .map(command -> command instanceof ClusterCommand own ? own.on(terminal) : command)
                .forEach(root::addSubcommand);
        root.setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.valueOf(terminal.colour())))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setParameterExceptionHandler((misuse, arguments) -> misused(misuse, terminal))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, terminal));
        root.getSubcommands().values().forEach(command -> layOutHelp(command.getCommandSpec()));
        int status = root.execute(args);
        terminal.out().flush();
        return status;
    }

    /** The one of that name, or else all. picocli is slow to read a command's options. */
    private static Stream<Object> subcommands(
            CommandLine root, Terminal terminal, Supplier<CommandLine> serve, String name) {
        if (name.equals("serve")) {
            return Stream.of(serve.get());
        }
        List<Object> all = List.of(
                new CheckCommand(terminal),
                new HelmCommand(terminal),
                new ScanCommand(),
                new DoctorCommand(),
                new WhyCommand(),
                new WaitCommand(),
                new HistoryCommand(),
                new LogsCommand(),
                new RestoreCommand(),
                new DismissCommand(),
                new RerunCommand(),
                new ForgetCommand(),
                new RememberCommand());
        return all.stream()
                .filter(command -> requireNonNull(command.getClass().getAnnotation(Command.class))
                        .name()
                        .equals(name))
                .findFirst()
                .map(Stream::of)
                .orElseGet(() -> Stream.concat(all.stream(), Stream.of(serve.get(), completion(root))));
    }

    private static CommandSpec completion(CommandLine root) {
        Runnable print = () -> root.getOut().print(AutoComplete.bash(root.getCommandName(), root));
        CommandSpec command = CommandSpec.wrapWithoutInspection(print).name("completion");
        command.usageMessage().description("Print a completion script for bash and zsh.");
        return command;
    }

    private static OptionSpec help() {
        return OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build();
    }

    private static void layOutHelp(CommandSpec command) {
        if (command.findOption("--help") == null) {
            command.addOption(help());
        }
        command.usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .synopsisHeading("%nUsage: ")
                .parameterListHeading("%n")
                .optionListHeading("%nOptions:%n");
    }

    private static int misused(ParameterException misuse, Terminal terminal) {
        CommandLine command = misuse.getCommandLine();
        terminal.err().println("Error: " + Text.plain(String.valueOf(misuse.getMessage())));
        UnmatchedArgumentException.printSuggestions(misuse, terminal.err());
        terminal.err().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
        return ExitStatus.NO_ANSWER;
    }

    private static int failed(Exception failure, Terminal terminal) {
        terminal.out().flush();
        if (failure instanceof Refusal) {
            terminal.err().println(failure.getMessage());
            return ExitStatus.REFUSED;
        }
        if (failure instanceof InputException || failure instanceof ClusterException) {
            terminal.err().println("Error: " + Text.plain(String.valueOf(failure.getMessage())));
        } else {
            failure.printStackTrace(terminal.err());
        }
        // Never 1, which a pipeline reads as a verdict on its manifests.
        return ExitStatus.NO_ANSWER;
    }
}

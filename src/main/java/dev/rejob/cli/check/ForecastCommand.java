package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.options.HomeOption;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.options.PolicyOption;
import dev.rejob.cli.options.TimeLimit;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Policy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code check} and {@code helm} share: when a forecast is made, how it is printed, and which exit status it gives. */
public abstract class ForecastCommand implements Callable<Integer> {

    @Option(names = "--strict", description = "Exit with 1 on a warning or an unknown outcome too.")
    protected boolean strict;

    @Option(names = "--wait", description = "First wait until the running Jobs of the deploy have ended.")
    protected boolean waits;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeLimit.class,
            description = "How long --wait waits, such as 90s or 1h30m. Default: 1h.")
    private Duration timeout = Duration.ofHours(1);

    @Mixin
    protected final PolicyOption policy = new PolicyOption();

    @Mixin
    private final OutputOption output = OutputOption.withMarkdown();

    @Mixin
    private final HomeOption home = new HomeOption();

    protected final Terminal terminal;

    protected ForecastCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The forecast against a cluster; with {@code --wait}, the one that holds once nothing runs. */
    protected CheckReport online(Session session, Optional<Policy> tried, List<Manifest> manifests, DeployMethod method)
            throws InputException {
        Installation installation = home.discover(session).installation(tried);
        session.noteRequester(installation);
        ManifestSet all = new ManifestSet(manifests, session.namespace());
        Supplier<CheckReport> check =
                () -> new Forecaster(new LiveCluster(session, installation, tried.isPresent()), method, all).report();
        if (waits) {
            new RunningJobs(session, terminal.err()::println).await(check.get().forecasts(), timeout);
        }
        return check.get();
    }

    /** Prints the report, and returns the exit status. */
    protected int conclude(CheckReport report) {
        report.print(terminal, output);
        int doubts = (int) report.forecasts().stream()
                .filter(forecast -> forecast.action() == Action.UNKNOWN
                        || !forecast.predicted().warnings().isEmpty())
                .count();
        if (report.passes() && strict && doubts > 0) {
            terminal.out().flush();
            terminal.err().println("--strict: " + Text.count(doubts, "Job") + " with a warning or an unknown outcome.");
            return ExitStatus.REFUSED;
        }
        return report.passes() ? 0 : ExitStatus.REFUSED;
    }
}

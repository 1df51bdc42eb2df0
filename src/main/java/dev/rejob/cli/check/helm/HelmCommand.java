package dev.rejob.cli.check.helm;

import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.CheckReport;
import dev.rejob.cli.check.ForecastCommand;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "helm",
        header = "Say what a Helm command would do to each Job. Changes nothing.",
        customSynopsis = "rejob helm [OPTIONS] install|upgrade|rollback|uninstall [HELM'S ARGUMENTS]",
        footerHeading = "%nExample:%n",
        footer = {
            "  rejob helm --strict upgrade --install shop ./chart -n shop --set image.tag=1.3.1",
            "",
            "Helm's flags and variables choose the cluster: --kubeconfig, --kube-context, -n, HELM_NAMESPACE and so on.",
            "Exit status: 0 if the deploy would pass, 1 if it would be refused, 2 on bad input or if the cluster gave no answer."
        })
public final class HelmCommand extends ForecastCommand {

    @Parameters(arity = "1..*", paramLabel = "WORD", description = "The Helm command, as you would run it.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--helm", paramLabel = "PROGRAM", description = "Default: HELM_BIN, or else helm on the PATH.")
    private String program = System.getenv().getOrDefault("HELM_BIN", "");

    public HelmCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InputException {
        HelmArguments arguments = new HelmArguments(words, System.getenv());
        strict |= arguments.on("strict");
        Optional<Policy> tried = policy.read(terminal);
        HelmPlan plan = HelmPlan.of(program.isEmpty() ? "helm" : program, arguments, terminal.in());
        CheckReport report;
        try (Session session = Session.open(
                arguments.kubeconfig().orElse(null),
                arguments.context().orElse(null),
                plan.namespace(),
                arguments.impersonated(),
                arguments.tls())) {
            session.note(plan.describe());
            report = online(session, tried, plan.manifests(), plan.method());
        }
        if (plan.objection().isPresent() && report.passes()) {
            throw HelmPlan.declined(plan.objection().get());
        }
        return conclude(report);
    }

    /** From the first word that is not one of this command's options on, all are Helm's. */
    @CommandLine.Spec
    void leaveTheRestToHelm(CommandSpec command) {
        command.parser().stopAtPositional(true).unmatchedOptionsArePositionalParams(true);
    }
}

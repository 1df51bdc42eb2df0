package dev.rejob.cli.doctor;

import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.options.ClusterCommand;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.config.BuildVersion;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        header = "Prove that Rejob is in the path, and check its installation.",
        description =
                "Uses reads and dry runs alone. Exits with 0 if Rejob answered one and no check failed, and otherwise with 1.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob doctor", "  rejob doctor -n shop -o json"})
public final class DoctorCommand extends ClusterCommand {
    @Mixin
    private final OutputOption output = new OutputOption();

    private record Document(boolean healthy, boolean inPath, List<Diagnosis> checks) {}

    @Override
    protected int run() throws InputException {
        boolean named = cluster.namespace().isPresent();
        Checkup checkup = Checkup.of(session, home.discover(session), named, BuildVersion.read(), Instant.now());
        if (output.json()) {
            terminal.document(List.of(), new Document(checkup.healthy(), checkup.proven(), checkup.diagnoses()));
        } else {
            print(checkup);
        }
        return checkup.healthy() ? 0 : ExitStatus.REFUSED;
    }

    private void print(Checkup checkup) {
        for (Diagnosis diagnosis : checkup.diagnoses()) {
            String level = terminal.paint(style(diagnosis.level()), "%-8s".formatted(diagnosis.level()));
            terminal.out().printf("%s %-13s %s%n", level, diagnosis.topic(), diagnosis.text());
            if (!diagnosis.remedy().isEmpty()) {
                terminal.out().printf("%22s %s%n", "", diagnosis.remedy());
            }
        }
        terminal.out()
                .printf(
                        "%n%s %d failed, %s, %d unknown.%n",
                        checkup.proven() ? "Rejob is in the path." : "No dry run proved that Rejob is in the path.",
                        checkup.count(Level.FAILED),
                        Text.count(checkup.count(Level.WARNING), "warning"),
                        checkup.count(Level.UNKNOWN));
    }

    private static Style style(Level level) {
        return switch (level) {
            case OK -> Style.fg_green;
            case UNKNOWN, WARNING -> Style.fg_yellow;
            case FAILED -> Style.fg_red;
        };
    }
}

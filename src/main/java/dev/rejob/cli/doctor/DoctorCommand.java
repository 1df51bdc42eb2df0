package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.options.OutputOption;
import dev.rejob.cli.output.ExitStatus;
import dev.rejob.cli.output.Terminal;
import dev.rejob.cli.output.Terminal.Style;
import dev.rejob.config.BuildVersion;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.diff.Text;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        header = "Prove that Rejob is in the path, and check its installation.",
        description =
                "Uses reads and dry runs alone. Exits with 0 if Rejob answered one and no check failed, and otherwise with 1.",
        footerHeading = "%nExamples:%n",
        footer = {"  rejob doctor", "  rejob doctor -n shop -o json"})
public final class DoctorCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private final OutputOption output = new OutputOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    public DoctorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InputException {
        try (Session session = cluster.open()) {
            Checkup checkup = Checkup.of(
                    session,
                    cluster.discover(session),
                    cluster.namespace().isPresent(),
                    BuildVersion.read(),
                    Instant.now());
            if (output.json()) {
                terminal.print(toJson(checkup));
            } else {
                print(checkup);
            }
            return checkup.healthy() ? 0 : ExitStatus.REFUSED;
        }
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
            case OK -> Style.GREEN;
            case UNKNOWN, WARNING -> Style.YELLOW;
            case FAILED -> Style.RED;
        };
    }

    private static ObjectNode toJson(Checkup checkup) {
        ObjectNode document = OutputOption.document(List.of())
                .put("healthy", checkup.healthy())
                .put("inPath", checkup.proven());
        ArrayNode checks = document.putArray("checks");
        checkup.diagnoses()
                .forEach(diagnosis -> checks.addObject()
                        .put("topic", diagnosis.topic().toString())
                        .put("status", diagnosis.level().toString())
                        .put("text", diagnosis.text())
                        .put("remedy", diagnosis.remedy()));
        return document;
    }
}

package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.Tier;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Types the {@code console} examples of each page into a fresh sandbox, and compares all that they print. Three dots stand for any
 * text, and alone on a line for any lines. Times may differ. A page that needs chart values names them in its sandbox command.
 */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```console\n(.*?)```");
    private static final Pattern STEP = Pattern.compile("(?m)^\\$ (.*)\n((?:(?!\\$ ).*\n)*)");
    private static final Pattern SANDBOX_VALUES = Pattern.compile("scripts/sandbox --set ([^\\s`]+)");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ][\\d:]+Z?|\\b(\\d+[smh])+\\b");

    /** These only look, so they are repeated until Rejob has seen what the steps before them did. */
    private static final Pattern LOOKS = Pattern.compile("rejob (why|history|scan|doctor)|kubectl get");

    static Stream<String> pages() {
        return Tier.pick(
                Stream.of("README.md"),
                Stream.of(
                        "README.md",
                        "docs/getting-started.md",
                        "docs/choosing.md",
                        "docs/migrations.md",
                        "docs/run-memory.md",
                        "docs/install.md",
                        "docs/operations.md",
                        "docs/rolling-out.md",
                        "docs/pipelines.md",
                        "docs/watch-config.md",
                        "docs/troubleshooting.md"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void theExamplesPrintWhatThePageShows(String page) {
        String text = Io.read(Project.ROOT.resolve(page));
        String[] values = SANDBOX_VALUES
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toArray(String[]::new);
        try (Sandbox sandbox = Sandbox.builder().singleProcess().set(values).start()) {
            follow(text, new Namespace(sandbox.cluster(), "default"));
        }
    }

    private static void follow(String page, Namespace namespace) {
        List<MatchResult> steps = BLOCK.matcher(page)
                .results()
                .flatMap(block -> STEP.matcher(block.group(1)).results())
                .toList();
        assertThat(steps).isNotEmpty();
        Command shell = shellIn(namespace);
        List<String> differences = new ArrayList<>();
        try (var kubelet = new BusyKubelet(namespace)) {
            for (MatchResult step : steps) {
                Pattern shown = pattern(step.group(2));
                int tries = LOOKS.matcher(step.group(1)).find() ? 10 : 1;
                for (int left = tries - 1; left >= 0; left--) {
                    String printed = shell.run("exec 2>&1; " + step.group(1)).stdout();
                    if (shown.matcher(plain(printed)).matches()) {
                        break;
                    }
                    if (left == 0) {
                        differences.add("$ " + step.group(1) + "\n" + printed);
                    } else {
                        Wait.sleep(Duration.ofSeconds(2));
                    }
                }
                Wait.until(
                        "the Jobs to end",
                        () -> namespace.api().list(namespace.jobsPath()).stream()
                                .allMatch(
                                        job -> new Job((ObjectNode) job).phase().finished()));
            }
        }
        assertThat(String.join("\n", differences))
                .as("what the page shows otherwise")
                .isEmpty();
    }

    private static Pattern pattern(String shown) {
        return Pattern.compile(plain(shown)
                .lines()
                .map(line -> line.strip().equals("...")
                        ? "(?:.*\n)*"
                        : Stream.of(line.split("\\.\\.\\.", -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*", "", "\n")))
                .collect(Collectors.joining()));
    }

    /** Without times, empty lines and the widths of columns. */
    private static String plain(String output) {
        return TIME.matcher(output)
                .replaceAll("TIME")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().replaceAll("\\s+", " ") + "\n")
                .collect(Collectors.joining());
    }

    private static Command shellIn(Namespace namespace) {
        String path = Stream.of(Project.LAUNCHER, Tool.KUBECTL.path(), Tool.HELM_3.path())
                .map(program -> program.getParent() + ":")
                .collect(Collectors.joining());
        return namespace
                .cluster()
                .shell()
                .env("PATH", path + System.getenv("PATH"))
                .in(Project.ROOT);
    }
}

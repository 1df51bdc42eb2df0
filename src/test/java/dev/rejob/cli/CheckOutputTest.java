package dev.rejob.cli;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.cli.output.Terminal;
import dev.rejob.core.job.Json;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Help.Ansi.Style;

class CheckOutputTest {
    @TempDir
    Path folder;

    @Test
    void inACommentUsersTextStandsOnlyInCode() {
        String text = "``` @team <img src=x> [a](b) | c";
        Result result = check(
                JOB,
                JOB.onChange("recreate").image(text) + "\n" + JOB.with("/metadata", "{generateName: \"`@team\\n# a\"}"),
                "-o",
                "markdown");

        assertThat(result.stdout())
                .startsWith("### Rejob: The deploy would pass. 2 Jobs: 1 created, 1 replaced.\n")
                .containsPattern("\n````diff\n~ container migrate: image [^\n]*@team[^\n]*\n````\n")
                .contains("\nJob `` default/`@team\\n# a* `` **would be created**. Policy: `reject (default)`.\n");
    }

    @Test
    void aLongCommentKeepsTheFailureAndFitsGitHub() {
        String many = IntStream.range(0, 500)
                .mapToObj(i -> JOB.with("/metadata/name", "a".repeat(55) + i).toString())
                .collect(Collectors.joining("\n"));

        Result result = check(JOB, many + JOB.image("shop:2"), "-o", "markdown");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.stdout())
                .hasSizeLessThan(65_536)
                .contains("`default/migrate` **would be rejected**", "Not shown, for length: ");
    }

    @Test
    void otherCommandsRefuseMarkdown() {
        assertThat(Cli.run("scan", "-o", "markdown", "--kubeconfig", file("empty", ""))
                        .stderr())
                .startsWith("Error: scan has no markdown.");
    }

    @Test
    void neitherColourNorJsonPassesOnWhatMovesTheCursorOrTurnsTheText() {
        String text = "a\u001b[2J\u009b\u202e\u2028" + Character.toString(0xE0041) + "$1";
        StringWriter written = new StringWriter();
        PrintWriter out = new PrintWriter(written);
        Terminal terminal = new Terminal(InputStream.nullInputStream(), out, out, true);

        record Named(String name) {}
        terminal.document(List.of(text), new Named(text));
        assertThat(Json.parse(written.toString()).path("name").asText()).isEqualTo(text);
        out.println(terminal.paint(Style.fg_red, text));
        terminal.indented(text);
        terminal.flagged("Warning", text);
        terminal.notes(List.of(text));

        assertThat(written.toString().replaceAll("\u001b\\[\\d+m", "")).matches("[ -~\n]+");
    }

    @Test
    void thePolicyMayBeAValuesFileAndAnEmptyOneIsNoted() {
        String values = Project.ROOT.resolve("k8s/chart/values.yaml").toString();

        assertThat(check(JOB, JOB.image("shop:2"), "--policy", values).exit()).isEqualTo(1);
        assertThat(withPolicy("replicas: 3\npolicy: {defaults: {onChange: recreate}}")
                        .stdout())
                .contains("would be replaced");
        assertThat(withPolicy("rejob: {audit: true, policy: {rules: [{onChange: keep}]}}")
                        .output())
                .contains("would be kept", "\"audit: true\" is not counted");
        assertThat(withPolicy("policy:\n  rulez: []").stderr()).contains("line 2: unknown key \"rulez\"");
        assertThat(withPolicy("rulez: []").exit()).isEqualTo(2);
        assertThat(withPolicy("# nothing").stderr()).contains("has no rules and no defaults.");
        assertThat(withPolicy("replicas: 3").stderr()).contains("has no rules and no defaults under \"policy\".");
    }

    private Result withPolicy(String text) {
        return check(JOB, JOB.image("shop:2"), "--policy", file("policy.yaml", text));
    }

    private Result check(Object before, Object after, String... options) {
        Stream<String> files = Stream.of("check", file("old.yaml", before), file("new.yaml", after));
        return Cli.run(Stream.concat(files, Stream.of(options)).toArray(String[]::new));
    }

    private String file(String name, Object content) {
        return Io.write(folder.resolve(name), content.toString()).toString();
    }
}

package dev.rejob.core.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
    private static final JobBuilder JOB = JobBuilder.job();

    private final Redactor redactor = new Redactor(JOB.env("TOKEN", "t0ps3cret")
            .env("PEM", "first-line\nsecond \"line\"")
            .env("PAIR", "salt&pepper")
            .env("DEBUG", "true")
            .document());

    static Stream<String> table() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/masking.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.replace("↵", "\n").replace("¦", ""));
    }

    @ParameterizedTest
    @MethodSource("table")
    void masksWhatTheTableMarksAndNothingElse(String row) {
        assertThat(redactor.message(row.replaceAll("[«»]", ""))).isEqualTo(row.replaceAll("«[^»]*»", "***"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password    | run --password=swordfish       | run --***=***
            secret      | run --client-secret swordfish  | run --client-*** ***
            Bearer      | send Bearer swordfish          | send *** ***
            IDENTIFIED  | a IDENTIFIED BY swordfish      | a *** BY ***
            postgres:// | postgres://shop:swordfish@db   | ***@db
            @db:5432    | postgres://shop:pw@db:5432/a   | postgres://***/a
            s3cret      | add Old-s3cret-1               | add ***
            abcabc      | say abcabcabc                  | say ***
            """)
    void noEnvValueSwitchesMaskingOff(String value, String text, String expected) {
        assertThat(new Redactor(JOB.env("A", value).document()).message(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"first-line\\nsecond \\\"line\\\"", "first-line", "salt\\u0026pepper"})
    void anEnvValueIsMaskedAsAnErrorQuotesIt(String quoted) {
        assertThat(redactor.message("denied: \"" + quoted + "\" is true")).isEqualTo("denied: \"***\" is true");
    }

    @Test
    void aValueIsMaskedThoughItIsCutShort() {
        String value = "many plain words ".repeat(1000);
        Redactor redactor = new Redactor(JOB.env("A", value).document());

        assertThat(redactor.message("denied: " + value.substring(0, 100) + "..."))
                .isEqualTo("denied: ***...");
        assertThat(redactor.message("denied: " + value)).isEqualTo("denied: ***");
    }

    @Test
    void anErrorThatQuotesASecretWithoutItsFlagIsMasked() {
        JobBuilder job = JOB.args("--password", "swordfish", "--to", "latest")
                .container("{lifecycle: {preStop: {exec: {command: [sh, -c, \"bye --token 'open sesame'\"]}}}}");

        assertThat(new Redactor(job.document()).message("not allowed: swordfish, open sesame, latest"))
                .isEqualTo("not allowed: ***, ***, latest");
    }

    @Test
    void hiddenArgumentsAreMaskedInAnErrorWholeOrInPart() {
        JobBuilder job = JOB.args("up", "--tenant=acme", "one\ntwo")
                .container("{command: [/bin/tool], startupProbe: {exec: {command: [ready]}}}");

        assertThat(new Redactor(job.document().hidingArguments(true))
                        .message("update denied: [/bin/tool up --tenant=acme] \"one\\ntwo\" for acme, ready"))
                .isEqualTo("update denied: [*** *** ***] \"***\" for ***, ***");
    }

    @Test
    void aLineTooLongToCheckIsNotShown() {
        assertThat(redactor.line("x".repeat(5000))).hasToString("(5000 characters)");
    }

    @Test
    void aLineDeepInALongScriptIsReadWithThoseBeforeIt() {
        String before = "echo step\n".repeat(1000) + "login --password \\\n";

        assertThat(redactor.line(before + "swordfish\nlogin --token other", before.length(), before.length() + 9))
                .hasToString("***");
    }

    @Test
    void aSecretThatOpensACommandIsKnownElsewhere() {
        assertThat(new Redactor(JOB.container("{command: [hunter22]}").document()).message("no /bin/hunter22.sh"))
                .isEqualTo("no /bin/***.sh");
    }

    @Test
    void aLongValueIsMaskedToItsEndAndNoFurther() {
        String value = "many plain words ".repeat(5) + "end";

        assertThat(new Redactor(JOB.env("A", value).document()).message("denied: " + value + " there"))
                .isEqualTo("denied: *** there");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"say \"hello\" | say \\\"hello\\\"", "left\tright | left\\tright", "<a tag> | \\u003ca tag\\u003e"
            })
    void oneCharacterThatAnErrorEscapesDoesNotUnmaskAValue(String value, String quoted) {
        assertThat(new Redactor(JOB.env("A", value).document()).message("denied: " + quoted))
                .isEqualTo("denied: ***");
    }

    @Test
    void aLongFlagWithOneDashIsNotTakenForAShortOneAndItsPassword() {
        assertThat(redactor.message("tool -u admin -password swordfish")).isEqualTo("tool -u admin -password ***");
    }

    @Test
    void theTailOfALogHasWholeMaskedLines() {
        assertThat(redactor.tail("first\nlogin t0ps3cret\nlast\n", 15)).isEqualTo("login ***\nlast\n");
        assertThat(redactor.tail("a\n" + "x".repeat(4097) + "\nb", 100_000)).isEqualTo("a\n(4097 characters)\nb\n");
    }

    @Test
    void theTailOfALogHidesArgumentsIfTheJobDoes() {
        Job job = JOB.args("tenant").document();

        assertThat(new Redactor(job).tail("no tenant", 100)).isEqualTo("no tenant\n");
        assertThat(new Redactor(job.hidingArguments(true)).tail("no tenant", 100))
                .isEqualTo("no ***\n");
    }

    /** Lines shrink as they are masked, so the room would reach back to a line that was cut in the middle of a secret. */
    @Test
    void theTailOfALongLogLeavesOutWhatWasReadWithoutItsContext() {
        String secret = "s".repeat(999);
        Redactor knowing = new Redactor(JOB.env("KEY", secret).document());

        assertThat(knowing.tail((secret + "\n").repeat(20), 2500)).isEqualTo("***\n***\n");
    }
}

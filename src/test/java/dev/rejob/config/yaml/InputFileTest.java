package dev.rejob.config.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputFileTest {
    private static final String CLEAN = "name: café 🚀\nscript: |\n  one\n  two\nlist: [1, b]\n";
    private static final String JSON = "{\"name\":\"café 🚀\",\"script\":\"one\\ntwo\\n\",\"list\":[1,\"b\"]}";

    static Stream<String> spellings() {
        return Stream.of(
                CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "# head\n---\n---\n# nothing\n---  # here\n" + CLEAN + "...\n---\nnull\n",
                "%YAML 1.1\n---\n" + CLEAN,
                "---\n\uFEFF" + CLEAN,
                CLEAN.replace("name: ", "name:\t").replace("[1, b]", "[1,\tb]\t# tabs"),
                "<<: &base {name: café 🚀}\nscript: \"one\\ntwo\\n\"\nlist: [1, b]",
                JSON,
                "\n" + JSON.replace(",", ",\n\t"),
                JSON + "\n---\n",
                JSON.replace(",", ",\n\t") + "\n---\n",
                CLEAN.replace("[1, b]", "[\n\t1,\n\tb]"),
                "# head\n---# here\n" + CLEAN,
                "{name: café 🚀, script: \"one\\ntwo\\n\", list: [1, b]}");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingReadsAlike(String text) throws Exception {
        assertThat(read(text.getBytes(UTF_8))).containsExactly(JSON);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void everyEncodingWithAMarkReadsAlike(String encoding) throws Exception {
        assertThat(read(("\uFEFF" + CLEAN).getBytes(encoding))).containsExactly(JSON);
        assertThat(read(("\uFEFF" + JSON).getBytes(encoding))).containsExactly(JSON);
        assertThat(read("\uFEFF".getBytes(encoding))).isEmpty();
    }

    @Test
    void aLongRunOfEmojiSurvivesTheScannersBuffer() throws Exception {
        for (String key : List.of("a", "ab")) {
            assertThat(read(key + ": " + "🚀".repeat(3000)))
                    .containsExactly("{\"" + key + "\":\"" + "🚀".repeat(3000) + "\"}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "X-UTF-32LE-BOM", "X-UTF-32BE-BOM"})
    void anyOtherEncodingIsRefusedByName(String encoding) {
        for (String text : List.of("a: café", "{\"a\": \"café\"}")) {
            assertThatThrownBy(() -> read(text.getBytes(encoding)))
                    .hasMessage("f: is neither UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.");
        }
    }

    @Test
    void aByteThatIsNotUtf8IsReadAsKubectlReadsIt() throws Exception {
        assertThat(read("# café\na: café".getBytes(ISO_8859_1))).containsExactly("{\"a\":\"caf\uFFFD\"}");
    }

    @Test
    void valuesThatOnlyKubectlsParserTakesAreRead() throws Exception {
        assertThat(read("a: \"it\\'s\"")).containsExactly("{\"a\":\"it's\"}");
        assertThat(read("a: note:\u00A0b")).containsExactly("{\"a\":\"note:\u00A0b\"}");
    }

    @Test
    void jsonObjectsMayFollowEachOther() throws Exception {
        assertThat(read("{\"a\":1}\n{\"a\":2}")).containsExactly("{\"a\":1}", "{\"a\":2}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0644        | 420
            0o644       | 420
            0x1F        | 31
            1_000       | 1000
            089         | 89
            1e3         | 1000
            1.0         | 1
            .5          | 0.5
            no          | false
            Y           | true
            ~           | null
            'no'        | "no"
            !!str 1     | "1"
            !!int "1"   | 1
            12:30       | "12:30"
            2024-01-02  | "2024-01-02"
            1.2.3       | "1.2.3"
            500m        | "500m"
            """)
    void scalarsAreTypedAsByKubectl(String yaml, String json) throws Exception {
        assertThat(read("a: " + yaml)).containsExactly("{\"a\":" + json + "}");
    }

    @Test
    void theKeyRulesDifferOnRepeatedKeys() throws Exception {
        String merged = "a: 1\n<<: {a: 2}";

        assertThat(read("a: 1\na: 2")).containsExactly("{\"a\":2}");
        assertThat(read(merged)).containsExactly("{\"a\":2}");
        assertThat(InputFile.of("f", merged).documents(KeyRules.STRICT).get(0).toJson())
                .hasToString("{\"a\":1}");
        assertThatThrownBy(() -> InputFile.of("f", "a: 1\na: 2").documents(KeyRules.STRICT))
                .hasMessage("f, line 2: \"a\" is already set on line 1.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a:\\n\\tb: hunter2             | 2 | a tab is used for indentation
            a: 1\\nb: "hunter2\\nc: 1      | 2 | a quote is never closed
            a: 1\\nb: hunter2: x           | 2 | unexpected ":"
            a: 1\\nhunter2\\nc: 1          | 2 | a key lacks its ":"
            a:\\n  b: 1\\n c: hunter2      | 3 | this does not line up
            a: [hunter2\\nb: 1             | 1 | a list lacks a ","
            a: *hunter2                    | 1 | an alias has no finished anchor
            a: &hunter2 [*hunter2]         | 1 | an alias has no finished anchor
            a: @hunter2                    | 1 | a value starts with a reserved character
            a: !hunter2!x y                | 1 | not valid YAML at column 4
            a: "\\hunter2"                 | 1 | a backslash in double quotes
            a: {{ .Values.hunter2 }}       | 1 | a key is a map or a list. If this is a {{ template }}
            a:\u00A0hunter2\\nb: 1              | 1 | a no-break space
            a:\\n\u00A0\u00A0b: hunter2              | 2 | a no-break space
            ```yaml\\na: hunter2            | 1 | a Markdown fence
            // hunter2\\n{\\n"a": 1}         | 1 | neither YAML nor JSON has comments
            <<: hunter2                    | 1 | "<<" needs a map
            a: 1\\n<<<<<<< hunter2\\nb: 1  | 2 | a merge conflict is not resolved
            {"a": 1,\\n"b": "x" hunter2}   | 2 | not valid JSON at column
            {"a": 1,\\n"b": ["hunter2"     | 2 | the JSON ends before
            """)
    void anErrorHasTheLineAndCauseButNoValue(String text, int line, String cause) {
        assertThatThrownBy(() -> read(text.replace("\\n", "\n").replace("\\t", "\t")))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("f, line " + line + ": " + cause)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void manyAliasesAreFineButABombIsNot() throws Exception {
        assertThat(read("a: &a {b: c}\nlist: [" + "*a,".repeat(5000) + "]")).hasSize(1);

        StringBuilder bomb = new StringBuilder("a0: &a0 x\n");
        for (int i = 1; i < 30; i++) {
            bomb.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
        }
        assertThatThrownBy(() -> read(bomb.toString()))
                .hasMessageEndingWith(": aliases expand beyond the limit of 16 MiB.");
    }

    @Test
    void limitsAreStated() {
        String nested = "[".repeat(150) + "%s" + "]".repeat(150);
        for (String deep : List.of(
                "[".repeat(100_000),
                "{\"a\":".repeat(100_000),
                "a: &a " + nested.formatted("x") + "\nb: " + nested.formatted("*a"))) {
            assertThatThrownBy(() -> read(deep)).hasMessageEndingWith("the limit of 200 levels.");
        }
        assertThatThrownBy(() -> read("a: " + "x".repeat(3 << 20)))
                .hasMessage("f, line 1: the line is longer than the limit of 2 MiB.");
        assertThatThrownBy(() -> read("{\"a\":[" + "1,".repeat(2_000_000) + "1]}"))
                .hasMessageEndingWith("more than the limit of 2000000 keys and values.");
        assertThatThrownBy(() -> read("- 1\n".repeat(2_000_001)))
                .hasMessageEndingWith("more than the limit of 2000000 keys and values.");
        assertThatThrownBy(() -> read(new byte[(32 << 20) + 1])).hasMessage("f: is larger than the limit of 32 MiB.");
    }

    private static List<String> read(String text) throws InputException {
        return read(text.getBytes(UTF_8));
    }

    private static List<String> read(byte[] bytes) throws InputException {
        return InputFile.of("f", new ByteArrayInputStream(bytes)).documents(KeyRules.KUBECTL).stream()
                .map(document -> document.toJson().toString())
                .toList();
    }
}

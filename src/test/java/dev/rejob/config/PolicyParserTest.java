package dev.rejob.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.policy.Choices;
import dev.rejob.core.policy.Glob;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.WatchConfig;
import dev.rejob.core.policy.WhenRunning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyParserTest {

    @Test
    void readsEverySetting() throws Exception {
        Policy policy = parse("""
                version: 1
                rules:
                  - name: all
                    match: {kinds: Job, namespaces: no, names: ["*-init", 2024]}
                    onChange: recreate
                    whenRunning: interrupt
                    onRevert: keep
                    ignoreChanges: [cosmetic, "labels:team"]
                    watchConfig: [yes, secret/db]
                    waitLimit: 90m
                    enforce: yes
                    audit: false
                """);

        assertThat(policy.rules())
                .containsExactly(new Rule(
                        "all",
                        new Match(
                                List.of("Job"),
                                List.of(new Glob("no")),
                                List.of(new Glob("*-init"), new Glob("2024")),
                                Map.of(),
                                List.of(),
                                List.of(),
                                List.of()),
                        new Choices(
                                Mode.RECREATE,
                                WhenRunning.INTERRUPT,
                                OnRevert.KEEP,
                                IgnoreChanges.parse("cosmetic,labels:team"),
                                new WatchConfig(true, Set.of("secret/db")),
                                null,
                                null,
                                null,
                                Duration.ofMinutes(90)),
                        true,
                        false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# none yet\n", "{}", "---\n", "rules: []", "defaults:\nrules:\n# - name: later\n"})
    void aFileWithoutRulesIsNoPolicy(String text) throws Exception {
        assertThat(parse(text)).isEqualTo(Policy.NONE);
    }

    @Test
    void documentsAreJoinedAndAnchorsShared() throws Exception {
        assertThat(parse("rules: [&a {name: a, onChange: keep}, {name: b, <<: *a}]\n---\nrules: [{onChange: keep}]")
                        .rules())
                .extracting(Rule::name)
                .containsExactly("a", "b", "#3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            onchange: keep                | unknown key "onchange" in a rule; did you mean "onChange"?
            on-revert: keep               | unknown key "on-revert" in a rule; did you mean "onRevert"?
            onChange: recraete            | "onChange": "recraete" is not valid; did you mean "recreate"?
            onChange:                     | "onChange" has no value; it must be a single value.
            whenRunning: reject           | "whenRunning" is already set on line 3.
            enforce: ture                 | "enforce": "ture" is not valid; did you mean "true"?
            ignoreChanges: [envorder]     | "ignoreChanges": "envorder" is not valid; did you mean "env-order"?
            watchConfig: secrets/a        | "watchConfig": "secrets/a" is not valid; did you mean "secret/a"?
            waitLimit: 1h30m              | "waitLimit": "1h30m" is not valid; use a time above zero with one unit and up to 5 digits, such as 90s, 30m or 2h.
            match:                        | "match" has no value; it must be a map of keys and values.
            match: {namespace: [a]}       | unknown key "namespace" in "match"; did you mean "namespaces"?
            match: {names: []}            | "names" is empty. List at least one, or remove the key to match all.
            match: {kinds: [jobs]}        | "kinds": "jobs" is not valid; did you mean "Job"?
            match: {kinds: CronJob}       | "kinds": "CronJob" is not valid; use one of Job, Deployment, StatefulSet, DaemonSet.
            match: {kinds: []}            | "kinds" is empty. List at least one, or remove the key to match all.
            match: {names: "a,b"}         | "names": "a,b" is not valid; a pattern has only a-z, 0-9, "-", "." and the wildcards * and ?.
            match: {names: shop-.*}       | "names": "shop-.*" looks like a regular expression; as a glob it is "shop-*".
            match: {labels: {a: .*}}      | "a": ".*" looks like a regular expression; as a glob it is "*".
            match: {namespaces: shop.*}   | "namespaces": "shop.*" is not valid; no namespace has a dot. In a glob, * alone stands for any text.
            names: [a]                    | unknown key "names" in a rule; indent it under "match".
            match: {run: once}            | "run" is indented too far; it stands beside "match", not under it.
            match: {users: [!bob ]}       | quote a value that starts with "!".
            match: {labels: [a=b]}        | "labels" must be a map of keys and values.
            match: {labels: {a=b: c}}     | "a=b" is not a label key.
            """)
    void aMistakeInARuleIsNamedWithItsLine(String line, String cause) {
        assertThatThrownBy(() -> parse("rules:\n  - name: a\n    whenRunning: wait\n    " + line + "\n"))
                .hasMessage("policy.yaml, line 4: " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rule: []                                    | unknown key "rule" in the policy; did you mean "rules"?
            kind: ConfigMap                             | unknown key "kind" in the policy; use one of version, defaults, rules.
            onChange: keep                              | unknown key "onChange" in the policy; indent it under "defaults".
            {policy: , rules: []}                       | "policy" is empty. In chart values, indent the rules and defaults under it; in a policy file, remove it.
            version: 2                                  | this Rejob reads only version 1 of the policy format.
            keep                                        | the policy must be a map of keys and values.
            rules: {name: a}                            | "rules" must be a list, with "- " before each entry.
            rules: [&a {name: a, onChange: keep}, *a]   | the rule on line 1 is also named "a".
            rules: [{name: a}]                          | rule "a" sets nothing; give it one of onChange, whenRunning, onRevert, ignoreChanges, watchConfig, run, waitLimit, runKey, replaceOwned.
            """)
    void aMistakeInTheOutlineIsNamed(String text, String cause) {
        assertThatThrownBy(() -> parse(text)).hasMessage("policy.yaml, line 1: " + cause);
    }

    private static Policy parse(String text) throws InputException {
        return PolicyParser.parse(InputFile.of("policy.yaml", text));
    }
}

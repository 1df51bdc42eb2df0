package dev.rejob.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
    private static final String RULES = """
            defaults: {onChange: protect, whenRunning: reject}
            rules:
              - {name: labels, match: {namespaces: [shop]}, ignoreChanges: cosmetic}
              - {name: first, match: {names: ["*-migrate"]}, onChange: recreate}
              - {name: second, match: {names: ["*-migrate", "*-init"]}, onChange: reject, onRevert: keep}
              - {name: once, match: {names: ["*-init"]}, onChange: keep, enforce: true}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db-init    | recreate | recreate | keep     | enforced rule "once"
            db-migrate | keep     | reject   | keep     | annotation
            db-migrate |          | keep     | recreate | rule "first"
            report     |          | keep     | keep     | namespace label
            report     |          |          | protect  | default
            db-init    | kepe     | kepe     | keep     | enforced rule "once"
            db-migrate |          | kepe     | recreate | rule "first"
            """)
    void theModeFollowsThePrecedence(String job, String annotation, String label, String mode, String origin)
            throws Exception {
        Settings settings = policy(RULES).resolve(subject(job, onChange(annotation), onChange(label)));

        assertThat(settings.mode()).hasToString(mode);
        assertThat(settings.origin()).hasToString(origin);
        assertThat(settings.problems()).isEmpty();
    }

    @Test
    void eachSettingIsResolvedOnItsOwn() throws Exception {
        Settings settings = policy(RULES).resolve(subject("db-migrate", Map.of(Keys.GUARD_DELETE, "true"), Map.of()));

        assertThat(settings)
                .isEqualTo(new Settings(
                        Mode.RECREATE,
                        new Origin(Origin.Source.RULE, "first"),
                        WhenRunning.REJECT,
                        OnRevert.KEEP,
                        IgnoreChanges.COSMETIC,
                        WatchConfig.OFF,
                        true,
                        new RunSettings(RunMode.ALWAYS, Origin.DEFAULT, "", false, false, Optional.empty()),
                        false,
                        Optional.empty(),
                        List.of(),
                        List.of(),
                        Mode.RECREATE));
    }

    @Test
    void withNoPolicyAChangeIsRejected() {
        assertThat(Policy.NONE.resolve(subject("job", Map.of(), Map.of())))
                .isEqualTo(new Settings(
                        Mode.REJECT,
                        Origin.DEFAULT,
                        WhenRunning.WAIT,
                        OnRevert.RECREATE,
                        IgnoreChanges.NONE,
                        WatchConfig.OFF,
                        false,
                        new RunSettings(RunMode.ALWAYS, Origin.DEFAULT, "", false, false, Optional.empty()),
                        false,
                        Optional.empty(),
                        List.of(),
                        List.of(),
                        Mode.REJECT));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            on-change      | Keep          | rejob.dev/on-change: "Keep" is not valid; did you mean "keep"?
            on-change      | re-craete     | rejob.dev/on-change: "re-craete" is not valid; did you mean "recreate"?
            on-change      | true          | rejob.dev/on-change: "true" is not valid; use one of reject, protect, recreate, keep.
            when-running   | interupt      | rejob.dev/when-running: "interupt" is not valid; did you mean "interrupt"?
            guard-delete   | True          | rejob.dev/guard-delete: "True" is not valid; did you mean "true"?
            ignore-changes | label:app     | rejob.dev/ignore-changes: "label:app" is not valid; did you mean "labels:app"?
            ignore-changes | cosmetics     | rejob.dev/ignore-changes: "cosmetics" is not valid; did you mean "cosmetic"?
            watch-config   | ConfigMap/a   | rejob.dev/watch-config: "ConfigMap/a" is not valid; did you mean "configmap/a"?
            onChange       | keep          | "rejob.dev/onChange" is not known; did you mean "rejob.dev/on-change"?
            ignore-change  | cosmetic      | "rejob.dev/ignore-change" is not known; did you mean "rejob.dev/ignore-changes"?
            """)
    void aTypoIsNamedAndNeverLeadsToADeletion(String key, String value, String problem) throws Exception {
        Settings settings = policy(RULES).resolve(subject("db-migrate", Map.of(Keys.PREFIX + key, value), Map.of()));

        assertThat(settings.mode()).isEqualTo(Mode.PROTECT);
        assertThat(settings.problems()).containsExactly("Annotation " + problem);
    }

    @Test
    void aTypoOnTheNamespaceIsNamed() {
        assertThat(Policy.NONE
                        .resolve(subject("job", Map.of(), onChange("kep")))
                        .problems())
                .containsExactly("Namespace label rejob.dev/on-change: \"kep\" is not valid; did you mean \"keep\"?");
        assertThat(Policy.NONE
                        .resolve(subject("job", Map.of(), Map.of("rejob.dev/onchange", "keep")))
                        .origin())
                .isEqualTo(Origin.NAMESPACE_LABEL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Rejob.dev/On-Change    | on-change
            REJOB.DEV/ON-CHANGE    | on-change
            rejob.io/on-change     | on-change
            rejob.com/onChange     | on-change
            rejob/on-change        | on-change
            rejobs.dev/on-change   | on-change
            re-job.dev/on-change   | on-change
            rejob.dev.on-change    | on-change
            rejob-on-change        | on-change
            rejob.io/when-runing   | when-running
            """)
    void aWrongPrefixDrawsAWarningAndChangesNothing(String key, String meant) throws Exception {
        Settings settings = policy(RULES).resolve(subject("db-migrate", Map.of(key, "recreate"), Map.of()));

        assertThat(settings.mode()).isEqualTo(Mode.RECREATE);
        assertThat(settings.problems()).isEmpty();
        assertThat(settings.warnings())
                .containsExactly(
                        "Annotation \"%s\" is not known; did you mean \"rejob.dev/%s\"?".formatted(key, meant));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "on-change",
                "cronjob.dev/on-change",
                "job.dev/on-change",
                "reloader.stakater.com/on-change",
                "example.com/rejob-on-change",
                "rejob.example.com/owner",
                "rejob.io/ticket"
            })
    void otherProductsKeysAreLeftAlone(String key) {
        Settings settings = Policy.NONE.resolve(subject("job", Map.of(key, "keep"), Map.of(key, "keep")));

        assertThat(settings).isEqualTo(Policy.NONE.resolve(subject("job", Map.of(), Map.of())));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rejob.io/on-change=keep                              | rejob.dev/on-change=recreate | PROTECT  | 1 | 0
            Rejob.dev/On-Change=Protect                          |                              | PROTECT  | 1 | 0
            rejob.io/on-change=keep                              | rejob.dev/on-change=keep     | KEEP     | 0 | 1
            rejob.io/on-change=keep rejob.dev/on-change=recreate |                              | RECREATE | 0 | 1
            rejob.io/on-change=recreate                          |                              | REJECT   | 0 | 1
                                                                 | rejob.io/on-change=keep      | PROTECT  | 1 | 0
                                                                 | rejob.io/on-change=recreate  | REJECT   | 0 | 1
            rejob.dev/on-change=recreate                         | rejob.io/on-change=keep      | RECREATE | 0 | 1
            """)
    void aWrongPrefixStopsAChangeOnlyIfItWasToSaveTheJob(
            String annotations, String labels, Mode mode, int problems, int warnings) {
        Settings settings = Policy.NONE.resolve(subject("job", pairs(annotations), pairs(labels)));

        assertThat(settings.mode()).isEqualTo(mode);
        assertThat(settings.problems()).hasSize(problems);
        assertThat(settings.warnings()).hasSize(warnings);
    }

    private static Map<String, String> pairs(String text) {
        return Stream.ofNullable(text)
                .flatMap(all -> Stream.of(all.split(" ")))
                .collect(Collectors.toMap(pair -> pair.replaceFirst("=.*", ""), pair -> pair.replaceFirst(".*=", "")));
    }

    @Test
    void aHugeValueIsQuotedShortAndOnOneLine() {
        Settings settings = Policy.NONE.resolve(subject("job", onChange("a\nb".repeat(80_000)), Map.of()));

        assertThat(settings.problems().get(0)).hasSizeLessThan(160).doesNotContain("\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ticket", "diverged", "interrupted", "would-recreate", "pass", "probe", "config-hash"})
    void markersAreNotTypos(String marker) {
        assertThat(Policy.NONE
                        .resolve(subject("job", Map.of(Keys.PREFIX + marker, "x"), Map.of()))
                        .problems())
                .isEmpty();
    }

    @Test
    void anAuditRuleIsOnlyReported() throws Exception {
        Policy policy = policy("""
                rules:
                  - {name: try, match: {names: ["db-*"]}, onChange: recreate, audit: true}
                  - {name: today, onChange: keep}
                """);
        Subject matched = subject("db-migrate", Map.of(), Map.of());

        assertThat(policy.resolve(matched).mode()).isEqualTo(Mode.KEEP);
        assertThat(policy.trial(matched).orElseThrow().mode()).isEqualTo(Mode.RECREATE);
        assertThat(policy.trial(matched).orElseThrow().origin()).hasToString("rule \"try\"");
        assertThat(policy.trial(subject("report", Map.of(), Map.of()))).isEmpty();
        assertThat(policy.trial(subject("db-migrate", onChange("protect"), Map.of())))
                .isEmpty();
    }

    @Test
    void aTrialNamesItsRuleEvenWhenTheModeComesFromElsewhere() throws Exception {
        Policy policy = policy("rules: [{name: try, ignoreChanges: cosmetic, audit: true}]");

        Settings trial =
                policy.trial(subject("job", onChange("recreate"), Map.of())).orElseThrow();

        assertThat(trial.mode()).isEqualTo(Mode.RECREATE);
        assertThat(trial.origin()).hasToString("rule \"try\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                        | true
            {namespaces: [other, "sh?p"]}             | true
            {kinds: [Deployment, Job]}                | true
            {kinds: Deployment}                       | false
            {namespaces: [sho]}                       | false
            {namespaces: [shop], names: [other]}      | false
            {labels: {tier: "d*", version: 1.10}}     | true
            {labels: {tier: db, team: "*"}}           | false
            {helmReleases: [store]}                   | true
            {helmReleases: [shop]}                    | false
            {users: ["system:serviceaccount:ci:*"]}   | true
            {users: [alice]}                          | false
            {groups: [deployers]}                     | true
            {groups: [admins]}                        | false
            """)
    void everyCriterionMustHold(String match, boolean matches) throws Exception {
        Subject subject = new Subject(
                Subject.JOB,
                "shop",
                "migrate",
                Map.of("tier", "db", "version", "1.10"),
                Map.of("meta.helm.sh/release-name", "store"),
                Map.of(),
                new Requester("system:serviceaccount:ci:flux", "", List.of("all", "deployers"), Map.of()));

        assertThat(policy("rules: [{onChange: keep, match: " + match + "}]")
                        .resolve(subject)
                        .mode())
                .isEqualTo(matches ? Mode.KEEP : Mode.REJECT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"helmReleases", "users", "groups"})
    void aStarDoesNotMatchWhatIsAbsent(String criterion) throws Exception {
        Policy policy = policy("rules: [{onChange: keep, match: {" + criterion + ": '*'}}]");

        assertThat(policy.resolve(subject("job", Map.of(), Map.of())).mode()).isEqualTo(Mode.REJECT);
    }

    @ParameterizedTest
    @EnumSource
    void aRuleWatchesTheKindsThatItNamesOrElseAll(WorkloadName.Kind named) throws Exception {
        Policy narrow = policy("rules: [{watchConfig: true, match: {kinds: " + named + "}}]");
        Policy wide = policy("rules: [{watchConfig: true}]");

        for (WorkloadName.Kind kind : WorkloadName.Kind.values()) {
            Subject subject = new Workload(kind, Json.object()).subject(Map.of());
            assertThat(narrow.resolve(subject).watchConfig().enabled()).isEqualTo(kind == named);
            assertThat(wide.resolve(subject).watchConfig().enabled()).isTrue();
        }
    }

    @Test
    void aGlobWithManyStarsEnds() {
        Glob glob = new Glob("*a".repeat(100) + "b");

        assertThat(glob.matches("a".repeat(253))).isFalse();
        assertThat(glob.matches("a".repeat(253) + "b")).isTrue();
    }

    private static Policy policy(String yaml) throws InputException {
        return PolicyParser.parse(InputFile.of("policy.yaml", yaml));
    }

    private static Map<String, String> onChange(String value) {
        return value == null ? Map.of() : Map.of(Keys.ON_CHANGE, value);
    }

    private static Subject subject(String name, Map<String, String> annotations, Map<String, String> namespaceLabels) {
        return new Subject(Subject.JOB, "shop", name, Map.of(), annotations, namespaceLabels, Requester.NOBODY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        true  | {rules: [{onChange: keep, match: {labels: {c: d, a: b}}}], version: 1}
        false | {rules: [{onChange: keep, match: {labels: {a: b, c: d}, kinds: Job}}]}
        false | {rules: [{onRevert: keep, match: {labels: {a: b, c: d}}}]}
        false | {rules: [{onChange: keep, match: {labels: {a: b, c: e}}}]}
        false | {rules: [{onChange: keep, match: {labels: {a: b, c: d}}, audit: true}]}
        false | {rules: [{onChange: keep, match: {labels: {a: b, c: d}}}], defaults: {waitLimit: 1h}}
        """)
    void theDigestFollowsTheMeaning(boolean same, String other) throws InputException {
        String digest = policy("{rules: [{match: {labels: {a: b, c: d}}, onChange: keep}]}")
                .digest();

        assertThat(policy(other).digest().equals(digest)).isEqualTo(same);
    }

    @Test
    void aPolicyWithoutKindsHasTheDigestThatTheLastReleaseGaveIt() throws InputException {
        assertThat(policy("{rules: [{match: {labels: {a: b, c: d}}, onChange: keep}]}")
                        .digest())
                .isEqualTo("d9658de7f63bcf40a47a951238d190fb");
    }
}

package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Trees;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart renders a policy if the controller can read it. Where a row gives a cause, both refuse it. */
class ChartPolicyIT {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            version: '1', rules: null                                          |
            defaults: {run: when-changed}                                      |
            version: 2                                                         | version
            rules: [{name: a, onChange: keep}, {name: A, onChange: keep}]      |
            rules: [{name: a, onChange: keep}, {name: a, onChange: keep}]      | rules[0] and policy.rules[1] are both named "a"
            rules: [{name: '#1', onChange: keep}, {onChange: keep}]            |
            rules: [{name: '#2', onChange: keep}, {onChange: keep}]            | both named "#2"
            rules: [{name: 'größe: 100%', onChange: keep}]                     |
            rules: [{name: '', onChange: keep}]                                | rules[0].name: "" is not valid
            rules: [{name: 'a"b', onChange: keep}]                             | without double quotes
            rules: [{name: "a\\nb", onChange: keep}]                           | on one line
            rules: [{name: "a\\u200bb", onChange: keep}]                       | rules[0].name
            rules: [{name: é{63}, onChange: keep}]                             |
            rules: [{name: é{63}x, onChange: keep}]                            | 1 to 63 characters
            rules: [{watchConfig: false}, {ignoreChanges: ''}]                 |
            rules: [{}]                                                        | rules[0] sets nothing
            rules: [{name: a, match: {names: a}, enforce: true, audit: false}] | rules[0] sets nothing
            rules: [{onChange: null}]                                          | onChange
            rules: [{onChange: keep, enforce: always}]                         | enforce
            defaults: {ignoreChanges: [cosmetic, 'labels: a/*, env-order,']}   |
            defaults: {ignoreChanges: " annotations:A_b.?\\t,\\u3000"}         |
            defaults: {ignoreChanges: [cosmetics]}                             | defaults.ignoreChanges: "cosmetics" is not valid
            defaults: {ignoreChanges: "cosmetic,\\u00a0env-order"}             | defaults.ignoreChanges
            rules: [{ignoreChanges: 'cosmetic,labels:'}]                       | rules[0].ignoreChanges: "labels:" is not valid
            rules: [{ignoreChanges: 'cosmetic env-order'}]                     | "cosmetic env-order" is not valid
            defaults: {watchConfig: true}                                      |
            defaults: {watchConfig: [' false']}                                |
            defaults: {watchConfig: []}                                        |
            defaults: {watchConfig: ['true', 'configmap/a.b, secret/c', '']}   |
            defaults: {watchConfig: ['false', configmap/a]}                    | defaults.watchConfig: "false" is not valid
            defaults: {watchConfig: 'yes'}                                     | "yes" is not valid
            rules: [{watchConfig: [ConfigMap/a]}]                              | rules[0].watchConfig: "ConfigMap/a" is not valid
            rules: [{watchConfig: 'secret/*'}]                                 | "secret/*" is not valid
            defaults: {waitLimit: 1s}, rules: [{waitLimit: 99999d}]            |
            rules: [{waitLimit: 0s}]                                           | waitLimit
            match: {}                                                          |
            match: {namespaces: 'no', names: ['*-1.?', '007'], labels: {}}     |
            match: {users: ['', 'CI bot,^$'], groups: 'system:*'}              |
            match: {kinds: StatefulSet}                                        |
            match: {kinds: [Job, Deployment, DaemonSet], names: a}             |
            match: {kinds: [Job, deployment]}                                  | match.kinds: "deployment" is not valid
            match: {kinds: ''}                                                 | match.kinds: "" is not valid
            match: {kinds: []}                                                 | kinds
            match: {namespaces: 'a,b'}                                         | match.namespaces: "a,b" is not valid
            match: {names: [a, '^db.*$']}                                      | match.names: "^db.*$" is not valid
            match: {helmReleases: [Shop]}                                      | match.helmReleases: "Shop" is not valid
            match: {names: ''}                                                 | match.names: "" is not valid
            match: {groups: []}                                                | groups
            match: {labels: {example.com/A_b: '', tier: 'Db_?.*'}}             |
            match: {labels: {'app*': a}}                                       | match.labels: "app*" is not valid
            match: {labels: {app: 'a/b'}}                                      | match.labels: "a/b" is not valid
            """)
    void theChartAgreesWithTheController(String row, String cause) throws InputException {
        String entries = row.startsWith("match") ? "rules: [{onChange: keep, " + row + "}]" : row;
        String policy = "{" + entries.replace("é{63}", "é".repeat(63)) + "}";

        Result render = Chart.template()
                .stdin("policy: " + policy)
                .run("--values=-", "--set=configWatch.enabled=true");

        if (cause == null) {
            assertThat(render.succeeded()).as(render.stderr()).isTrue();
            String rendered = new Chart(Trees.documents(render.stdout())).policy();
            assertThat(PolicyParser.parse(InputFile.of("rendered", rendered)))
                    .isEqualTo(PolicyParser.parse(InputFile.of("given", policy)));
        } else {
            assertThatThrownBy(() -> PolicyParser.parse(InputFile.of("given", policy)))
                    .isInstanceOf(InputException.class);
            assertThat(render.succeeded()).isFalse();
            assertThat(render.stderr()).contains(cause);
        }
    }
}

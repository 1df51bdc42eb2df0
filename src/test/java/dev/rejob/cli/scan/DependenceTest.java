package dev.rejob.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # annotations of the Job                           | it is   | its manifest | dependence
            {}                                                 | plain   | same         | ''
            {}                                                 | plain   | unknown      | ''
            {}                                                 | plain   | image        | ''
            {}                                                 | guessed | image        | kept FAILS
            {}                                                 | guessed | unknown      | ''
            {rejob.dev/on-change: keep}                        | plain   | unknown      | ''
            {rejob.dev/diverged: v1}                           | plain   | image        | kept FAILS
            {rejob.dev/diverged: v1}                           | plain   | same         | ''
            {rejob.dev/diverged: v1}                           | plain   | unknown      | kept MAY_FAIL
            {rejob.dev/diverged: v1, rejob.dev/run: once}      | plain   | image        | kept FAILS once
            {rejob.dev/ignore-changes: cosmetic}               | plain   | label        | ignored FAILS
            {rejob.dev/ignore-changes: cosmetic}               | plain   | same         | ''
            {rejob.dev/ignore-changes: cosmetic}               | plain   | unknown      | ignored MAY_FAIL
            {rejob.dev/on-revert: keep}                        | plain   | image        | reverted FAILS
            {rejob.dev/on-revert: keep}                        | plain   | same         | ''
            {rejob.dev/on-revert: keep}                        | plain   | unknown      | reverted MAY_FAIL
            {rejob.dev/run: when-changed}                      | plain   | same         | ''
            {rejob.dev/run: when-changed}                      | skipped | same         | skipped MAY_FAIL
            {rejob.dev/run: when-changed}                      | skipped | completions  | skipped FAILS
            {rejob.dev/run: when-changed}                      | ttl     | same         | skipped RUNS_IT_AGAIN
            {rejob.dev/run: once, rejob.dev/diverged: v1}      | ttl     | image        | kept FAILS once
            {rejob.dev/run: once, helm.sh/hook: pre-upgrade}   | plain   | image        | skipped RUNS_IT_AGAIN once
            {helm.sh/hook: pre-upgrade}                        | guessed | image        | ''
            """)
    void followsFromTheJobItsManifestAndItsSettings(String annotations, String kind, String manifest, String expected) {
        JobBuilder written = JobBuilder.job()
                .metadata("{namespace: shop, annotations: " + annotations + "}")
                .spec(kind.equals("ttl") ? "{ttlSecondsAfterFinished: 60}" : "{}");
        Job live = kind.equals("skipped") ? SkipMark.skip(written.document(), "uid", "", "") : written.document();
        Optional<JobBuilder> last = Optional.ofNullable(Map.of(
                        "same", written,
                        "image", written.image("shop:2"),
                        "label", written.podMetadata("{labels: {app.kubernetes.io/version: '2'}}"),
                        "completions", written.spec("{completions: 1}"))
                .get(manifest));
        Settings settings = Policy.NONE.resolve(JobRequest.subjectOf(live, Requester.NOBODY, Map.of()));

        assertThat(Dependence.of(live, last.map(JobBuilder::document), settings, kind.equals("guessed"))
                        .map(found ->
                                found.because() + " " + found.withoutRejob().name() + (found.once() ? " once" : ""))
                        .orElse(""))
                .isEqualTo(expected);
    }
}

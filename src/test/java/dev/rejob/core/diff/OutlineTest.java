package dev.rejob.core.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Digest;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OutlineTest {
    private static final String SECRET = "s3cret-canary";

    private static Outline of(JobBuilder job) {
        return Outline.of(job.document(), Digest::of);
    }

    static Stream<JobBuilder> changed() {
        JobBuilder job = JobBuilder.job();
        return Stream.of(
                job.env("TOKEN", SECRET),
                job.args("-p", SECRET),
                job.container("{command: [" + SECRET + "]}"),
                job.podMetadata("{annotations: {token: " + SECRET + "}}"),
                job.podMetadata("{name: " + SECRET + "}"),
                job.pod("{volumes: [{name: v, csi: {volumeAttributes: {key: " + SECRET + "}}}]}"),
                job.pod("{initContainers: [{name: i, image: 'a:1', env: [{name: A, value: '$(" + SECRET + ")'}]}]}"),
                job.container("{livenessProbe: {httpGet: {httpHeaders: [{name: a, value: " + SECRET + "}]}}}"),
                job.pod("{securityContext: {}}"),
                job.spec("{completions: 2}"),
                job.spec("{fieldOfALaterVersion: " + SECRET + "}"));
    }

    @ParameterizedTest
    @MethodSource("changed")
    void everyChangeShowsAndNoValueDoes(JobBuilder job) {
        assertThat(of(JobBuilder.job()).describeChangesTo(of(job), IgnoreChanges.NONE))
                .hasSize(1)
                .noneMatch(line -> line.contains(SECRET));
        assertThat(of(job).spec().toString()).doesNotContain(SECRET, JobBuilder.PASSWORD);
    }

    @Test
    void imagesAndLabelsAreToldWithTheirValues() {
        assertThat(of(JobBuilder.job())
                        .describeChangesTo(
                                of(JobBuilder.job()
                                        .image("shop:2")
                                        .env("A", "b")
                                        .podMetadata("{labels: {team: a}}")),
                                IgnoreChanges.NONE))
                .containsExactlyInAnyOrder(
                        "~ container main: image shop:1 -> shop:2", "+ container main: env A", "+ label team=a");
    }

    @Test
    void anotherSpellingIsNoChange() {
        assertThat(of(JobBuilder.job().container("{resources: {limits: {memory: 1Gi}}, args: []}")))
                .isEqualTo(of(JobBuilder.job()
                        .container("{resources: {limits: {memory: '1073741824'}}}")
                        .spec("{suspend: true}")));
    }

    @ParameterizedTest
    @CsvSource({"plain,true", "$(A),false"})
    void theOrderOfEnvCanBeIgnoredUnlessAValueDependsOnIt(String value, boolean ignored) throws Exception {
        Diff diff = of(JobBuilder.job().env("A", "1").env("B", value))
                .to(of(JobBuilder.job().env("B", value).env("A", "1")));
        assertThat(diff.isEmpty()).isFalse();
        assertThat(diff.coveredBy(IgnoreChanges.parse("env-order"))).isEqualTo(ignored);
    }

    @Test
    void aHugeJobHasASmallOutlineThatStillTellsAChange() {
        JobBuilder huge = JobBuilder.job()
                .edit(job -> IntStream.range(0, 5000).forEach(i -> {
                    job.withObject("/spec/template/metadata/annotations").put("a" + i, "x");
                    job.withArray("/spec/template/spec/containers/0/env")
                            .addObject()
                            .put("name", "E" + i);
                }));
        assertThat(of(huge).spec().toString()).hasSizeLessThan(1000);
        assertThat(of(huge).to(of(huge.env("LAST", "1"))).isEmpty()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "shop:1,mirror.example/shop:1,true",
        "docker.io/library/shop:1,mirror:5000/hub/shop:1,true",
        "a.io/x@sha256:1,b.io/y:2@sha256:1,true",
        "a.io/shop@sha256:1,b.io/shop@sha256:2,false",
        "a.io/shop:1,b.io/shop:1@sha256:2,false",
        "a.io/shop:1,a.io/team/shop:1,false",
        "a.io/a/shop:1,b.io/b/shop:1,false",
        "a.io/shop:1,b.io/workshop:1,false"
    })
    void aMirrorHasTheSameDigestOrTheSamePathAndTag(String before, String after, boolean same) {
        assertThat(ImageName.of(before).mirrors(ImageName.of(after))).isEqualTo(same);
    }

    @Test
    void theTailOfALogIsItsLastWholeLinesMasked() {
        String log = "é line\n".repeat(5000) + "connecting to postgres://shop:" + JobBuilder.PASSWORD
                + "@db/shop\n\npassword=" + SECRET + "\n";
        String tail = new Redactor(JobBuilder.job().document()).tail(log, 1024);
        assertThat(tail.getBytes(UTF_8)).hasSizeBetween(1000, 1024);
        assertThat(tail).startsWith("é line\n").endsWith("\n\npassword=***\n").doesNotContain(JobBuilder.PASSWORD);
    }
}

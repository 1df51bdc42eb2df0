package dev.rejob.scenario;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.Tier;
import dev.rejob.cli.Cli;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What people read when a change is refused. */
class RejectionIT {
    private static final JobBuilder CHANGED = JobBuilder.job()
            .image("shop:1.3.1")
            .container("{env: [{name: DB_URI, value: 'postgres://shop:another-s3cret@db/shop'}]}")
            .podMetadata("{labels: {team: payments}}");

    @TestFactory
    Stream<DynamicTest> case1AMigrationWithAPasswordIsRejectedReadablyThenRecreatedByTheSuggestedCommand() {
        return SideBySide.each(
                Stream.of(
                        Client.APPLY,
                        Client.APPLY_SERVER_SIDE,
                        Client.REPLACE,
                        Client.HELM_3,
                        Client.HELM_3_FORCE,
                        Client.HELM_4),
                client -> {
                    Site site = Site.completed(client, JobBuilder.job().image("shop:1.2.0"));
                    String annotate =
                            "kubectl -n " + site.namespace.name() + " annotate job migrate rejob.dev/on-change=";

                    Result result = site.deploy(client, CHANGED);

                    assertThat(result.exit()).isEqualTo(1);
                    assertThat(result.stderr().replaceAll("\\d+s ago", "1s ago"))
                            .contains("""
                    Job "migrate" is invalid: spec.template: field is immutable. The Job (Complete, 1s ago) is untouched.
                      ~ container main: image shop:1.2.0 -> shop:1.3.1
                      ~ container main: env DB_URI (value hidden)
                      + label team=payments
                    To run it again on change:  %srecreate
                    To keep the Job as it is:   %skeep
                    Or in the Job's manifest:   rejob.dev/on-change: recreate
                    Then deploy again. Policy: reject (default).
                    """.formatted(annotate, annotate).strip());
                    assertThat(result.output()).doesNotContain("s3cret");
                    assertThat(result.stderr()
                                    .substring(Math.max(0, result.stderr().indexOf("Error: "))))
                            .hasSizeLessThan(1000);
                    assertThat(site.awaitEvent("Rejected"))
                            .contains(
                                    "reject (default)",
                                    "shop:1.2.0 -> shop:1.3.1",
                                    "admin",
                                    site.job().uid());

                    String oldUid = site.job().uid();
                    site.paste(result.stderr(), "To run it again on change:");
                    site.deploy(client, CHANGED).orThrow();

                    assertThat(site.image()).isEqualTo("shop:1.3.1");
                    assertThat(site.job().annotations()).containsEntry(Keys.ON_CHANGE, "recreate");
                    assertThat(site.runs()).isEqualTo(2);
                    assertThat(site.awaitEvent("Recreated"))
                            .contains(
                                    "recreate (annotation)",
                                    "shop:1.2.0 -> shop:1.3.1",
                                    "admin",
                                    oldUid,
                                    site.job().uid())
                            .doesNotContain("s3cret");
                    assertThat(Sandbox.shared().logs()).doesNotContain("s3cret");
                });
    }

    @Test
    void onlyTheRequesterSeesAnArgument() {
        Function<String, JobBuilder> adding = password -> JobBuilder.job().args("adduser", "app", password);
        Site site = new Site().queue(adding.apply("swordfish"));

        assertThat(site.apply(adding.apply("sailfish")).stderr()).contains("swordfish", "sailfish");
        assertThat(site.apply(adding.apply("sailfish").onChange("recreate")).stderr())
                .contains("was replaced", "swordfish", "sailfish");
        AdmissionPolicy.denyCreates(site.namespace, "'no Job for ' + object.spec.template.spec.containers[0].args[2]");
        assertThat(site.setImage("shop:2").message()).contains("no Job for sailfish");

        assertThat(site.awaitEvent("Rejected")).contains("container main: args (value hidden)");
        assertThat(site.awaitEvent("Recreated")).contains("container main: args (value hidden)");
        site.awaitEvent("Refused");
        assertThat(site.namespace.events(JobBuilder.NAME).toString()).doesNotContain("swordfish", "sailfish");
        assertThat(Sandbox.shared().logs()).contains("no Job for ***").doesNotContain("swordfish", "sailfish");
    }

    @Test
    void theSuggestionToKeepWorksOverAnAnnotationThatIsThere() {
        Site site = Site.completed(Client.HELM_3, JobBuilder.job());
        site.namespace.kubectl().ok("annotate", "job/migrate", "rejob.dev/on-change=protect");

        site.paste(site.deploy(Client.HELM_3, CHANGED).stderr(), "To keep the Job as it is:");
        site.deploy(Client.HELM_3, CHANGED).orThrow();

        assertThat(site.awaitEvent("Kept"))
                .contains(
                        "keep (annotation)", "not applied", "admin", site.job().uid());
        assertThat(site.runs()).isEqualTo(1);
    }

    @TestFactory
    Stream<DynamicTest> case2AnUnchangedPutSucceeds() {
        return SideBySide.each(Tier.modes(), mode -> {
            Site site = new Site().queue(Client.HELM_3, JobBuilder.job(mode));

            assertThat(site.deploy(Client.HELM_3_FORCE, JobBuilder.job(mode))
                            .orThrow()
                            .stderr())
                    .doesNotContain("Warning");
            assertThat(site.deploy(Client.REPLACE, JobBuilder.job(mode))
                            .orThrow()
                            .stderr())
                    .isEmpty();
            assertThat(site.runs()).isEqualTo(1);
        });
    }

    @TestFactory
    Stream<DynamicTest> case9TheSameAmountSpelledDifferentlyIsNoChange() {
        return SideBySide.each(Tier.modes(), mode -> {
            Site site =
                    new Site().queue(JobBuilder.job(mode).container("{resources: {limits: {memory: 1Gi, cpu: 500m}}}"));

            Result result = site.apply(
                    JobBuilder.job(mode).container("{resources: {limits: {memory: '1073741824', cpu: '0.5'}}}"));

            assertThat(result.orThrow().stderr()).isEmpty();
            assertThat(site.container().at("/resources/limits/memory").asText()).isEqualTo("1073741824");
            assertThat(site.runs()).isEqualTo(1);
        });
    }

    @Test
    void case10CompletionsFollowThePolicy() {
        Site site = new Site().queue(JobBuilder.job().spec("{completions: 1}"));

        assertThat(site.apply(JobBuilder.job().spec("{completions: 3}")).stderr())
                .contains("is invalid: spec.completions: field is immutable", "~ completions 1 -> 3");
        site.apply(JobBuilder.job("recreate").spec("{completions: 3}")).orThrow();
        assertThat(site.runs()).isEqualTo(2);
    }

    @TestFactory
    Stream<DynamicTest> case10AnIndexedJobScalesUntouched() {
        return SideBySide.each(Tier.modes(), mode -> {
            JobBuilder indexed = JobBuilder.job(mode).spec("{completionMode: Indexed, completions: 2, parallelism: 2}");
            Site site = new Site().queue(indexed);

            assertThat(site.apply(indexed.spec("{completions: 3, parallelism: 3}"))
                            .orThrow()
                            .stderr())
                    .isEmpty();
            assertThat(site.job().spec().path("completions").asInt()).isEqualTo(3);
            assertThat(site.runs()).isEqualTo(1);
        });
    }

    @Test
    void case18SevenContainersFoldToOneLineAndTheLongestNameSwaps() {
        String name = "n".repeat(63);
        Function<String, JobBuilder> seven = image -> JobBuilder.job()
                .metadata("{name: " + name + "}")
                .pod(IntStream.range(0, 7)
                        .mapToObj(i -> "{name: c" + i + ", image: '" + image + "'}")
                        .collect(joining(",", "{containers: [", "]}")));
        Site site = Site.completed(Client.APPLY, seven.apply("shop:1"));

        String rejection = site.apply(seven.apply("shop:2")).stderr();
        site.paste(rejection, "To run it again on change:");
        site.apply(seven.apply("shop:2")).orThrow();

        assertThat(rejection).hasSizeLessThan(1000);
        assertThat(rejection.lines().filter(line -> line.startsWith("  ")))
                .containsExactly("  ~ 7 containers: image shop:1 -> shop:2");
        assertThat(site.runs()).isEqualTo(2);
    }

    @TestFactory
    Stream<DynamicTest> case19KubectlDiffShowsTheReplacementAndWritesNothing() {
        return SideBySide.each(Stream.of(Client.APPLY, Client.APPLY_SERVER_SIDE), client -> {
            Site site = Site.completed(client, JobBuilder.job("recreate"));
            String version = site.job().resourceVersion();
            String changed = JobBuilder.job("recreate").image("shop:2").text();

            Result check = Cli.piped(site.namespace, changed, "check", "-");
            Result diff = site.namespace
                    .kubectl()
                    .stdin(changed)
                    .run("diff", "--server-side=" + (client == Client.APPLY_SERVER_SIDE), "-f", "-");

            assertThat(diff.exit()).isEqualTo(1);
            assertThat(diff.stdout())
                    .contains("+    rejob.dev/would-recreate: '~ container main: image shop:1 -> shop:2'");
            assertThat(diff.stderr()).contains("would be replaced");
            assertThat(check.stdout()).contains("would be replaced", "~ container main: image shop:1 -> shop:2");
            assertThat(site.job().resourceVersion()).isEqualTo(version);
            assertThat(site.records()).isEmpty();

            // Events are written in order, so the dry run's would be there by now.
            site.deploy(client, JobBuilder.job("protect").image("shop:2"));
            site.awaitEvent("Refused");
            assertThat(site.namespace.events(JobBuilder.NAME).stream()
                            .filter(event ->
                                    event.at("/source/component").asText().equals("rejob")))
                    .hasSize(1);
        });
    }

    /** As Flux's helm-controller does when it corrects drift. */
    @Test
    void aPreviewThatIsWrittenBackIsNotStored() {
        Site site = new Site().queue(JobBuilder.job("recreate"));

        site.patch(Api.MERGE_PATCH, "{metadata: {annotations: {rejob.dev/would-recreate: a change, other: stays}}}")
                .orThrow();

        assertThat(site.job().annotations()).containsKey("other").doesNotContainKey("rejob.dev/would-recreate");
    }

    @Test
    void aFieldThatNoClientModelKnowsAndALargeScriptSurviveASwap() {
        String script = IntStream.range(0, 30_000)
                .mapToObj(i -> "echo step " + i + " of the migration")
                .collect(joining("\n"));
        JobBuilder large = JobBuilder.job("recreate")
                .args(script)
                .spec("{successPolicy: {rules: [{succeededCount: 1}]}, completionMode: Indexed, completions: 1}");
        Site site = new Site().queue(Client.APPLY_SERVER_SIDE, large);

        site.setImage("shop:2").orThrow();

        assertThat(site.container().at("/args/0").asText()).isEqualTo(script);
        assertThat(site.job().spec().has("successPolicy")).isTrue();
        assertThat(site.runs()).isEqualTo(2);
    }
}

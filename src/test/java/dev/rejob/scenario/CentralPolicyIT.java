package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Policy for Jobs whose manifests nobody can edit. */
class CentralPolicyIT {
    private static final String RULES = """
              - {name: rerun, match: {namespaces: ["ingress-rerun*"]}, onChange: recreate}
              - {name: cosmetic, match: {namespaces: ["ingress-ignore*"]}, onChange: recreate, ignoreChanges: [cosmetic]}
              - {name: trial, match: {namespaces: ["trial*"]}, onChange: recreate, audit: true}
              - {name: release, match: {namespaces: ["release*"], helmReleases: [shop]}, onChange: recreate}
              - {name: pipeline, match: {namespaces: ["people*"], users: [ci]}, onChange: recreate}
              - {name: operators, match: {namespaces: ["people*"], groups: [sre]}, onChange: keep}
            """;

    private static final Sandbox SANDBOX = Sandbox.shared();

    @BeforeAll
    static void addRules() {
        SANDBOX.addRules(RULES);
    }

    private static Site site(String prefix) {
        return new Site(SANDBOX.namespace(prefix, Map.of()));
    }

    private static JobBuilder versioned(String version) {
        return JobBuilder.job()
                .podMetadata("{labels: {app.kubernetes.io/version: %s, helm.sh/chart: ingress-%s}}"
                        .formatted(version, version));
    }

    private static Result applyBoth(Site site, String version) {
        String both = versioned(version).text()
                + versioned(version).metadata("{name: patch-cert}").text();
        return site.namespace.kubectl().stdin(both).run("apply", "--server-side", "-f", "-");
    }

    @Test
    void case3JobsThatDifferOnlyInVersionLabelsAreSaidToAndRerunOrIgnoredByRule() {
        Site plain = site("ingress");
        Site rerun = site("ingress-rerun");
        Site ignore = site("ingress-ignore");
        Stream.of(plain, rerun, ignore).forEach(site -> applyBoth(site, "1.9.0").orThrow());

        assertThat(applyBoth(plain, "1.9.1").stderr())
                .contains(
                        "~ label app.kubernetes.io/version 1.9.0 -> 1.9.1",
                        "Only labels differ.",
                        "rejob.dev/ignore-changes=cosmetic");
        assertThat(applyBoth(rerun, "1.9.1").orThrow().stderr()).contains("recreate (rule \"rerun\")");
        assertThat(applyBoth(ignore, "1.9.1").orThrow().stderr()).contains("ignored");
        assertThat(List.of(plain.runs(), rerun.runs(), ignore.runs())).containsExactly(2L, 4L, 2L);

        ignore.deploy(Client.APPLY_SERVER_SIDE, versioned("1.9.1").image("shop:2"))
                .orThrow();
        assertThat(ignore.job()
                        .spec()
                        .at("/template/metadata/labels/app.kubernetes.io~1version")
                        .asText())
                .isEqualTo("1.9.1");
    }

    @TestFactory
    Stream<DynamicTest> case8ARenderTimeOrANewEnvOrderIsNamedAndCanBeIgnored() {
        JobBuilder stamped = JobBuilder.job().podMetadata("{annotations: {rendered: '2026-03-01T10:00:00Z'}}");
        Map<String, List<JobBuilder>> pairs = Map.of(
                "Only timestamps differ.",
                        List.of(stamped, stamped.podMetadata("{annotations: {rendered: '2026-03-02T11:00:00Z'}}")),
                "Only the order differs.",
                        List.of(
                                JobBuilder.job().env("A", "1").env("B", "2"),
                                JobBuilder.job().env("B", "2").env("A", "1")));
        return SideBySide.each(pairs.keySet().stream(), remark -> {
            List<JobBuilder> pair = pairs.get(remark);
            Site site = new Site().queue(pair.get(0));

            String rejection = site.apply(pair.get(1)).stderr();
            site.paste(rejection, "To ignore such changes:");
            site.apply(pair.get(1)).orThrow();

            assertThat(rejection).contains(remark);
            assertThat(site.runs()).isEqualTo(1);
        });
    }

    @Test
    void aNamespaceLabelCountsAtOnceAndAnAnnotationOverridesIt() {
        Site site = new Site().queue(JobBuilder.job());

        site.namespace.label(Keys.ON_CHANGE, "recreate");
        assertThat(site.apply(JobBuilder.job().image("shop:2")).orThrow().stderr())
                .contains("recreate (namespace label)");
        assertThat(site.apply(JobBuilder.job("reject").image("shop:3")).stderr())
                .contains("Policy: reject (annotation)");
        site.namespace.label(Keys.ON_CHANGE, "recraete");
        assertThat(site.apply(JobBuilder.job().image("shop:3"), "--force").stderr())
                .contains("recraete", "\"recreate\"");
        assertThat(site.runs()).isEqualTo(2);
    }

    @Test
    void rulesMatchOnReleaseUserAndGroup() {
        Site release = site("release").queue(Client.HELM_4, JobBuilder.job());
        assertThat(release.deploy(Client.HELM_4, JobBuilder.job().image("shop:2"))
                        .stderr())
                .contains("was replaced", "release");

        Site site = site("people").queue(JobBuilder.job());
        JobBuilder changed = JobBuilder.job().image("shop:2");
        assertThat(site.apply(changed).stderr()).contains("Policy: reject (default)");
        assertThat(Client.APPLY
                        .deploy(site.namespace.as("ci", "system:masters"), changed)
                        .stderr())
                .contains("was replaced", "pipeline");
        assertThat(Client.APPLY
                        .deploy(site.namespace.as("oncall", "sre", "system:masters"), changed.image("shop:3"))
                        .stderr())
                .contains("was kept", "operators");
    }

    @Test
    void anAuditRuleSaysWhatItWouldDoAndChangesNothing() {
        Site site = site("trial").queue(JobBuilder.job());

        Result result = site.apply(JobBuilder.job().image("shop:2"));

        assertThat(result.stderr())
                .contains("audit: Job \"migrate\" would be replaced", "\"trial\"", "Policy: reject (default)");
        assertThat(site.awaitEvent("Audited")).contains("would be replaced");
        assertThat(site.runs()).isEqualTo(1);
        assertThat(site.records()).isEmpty();
    }

    @Test
    void anInvalidFileStopsStartUp() {
        Path file = Io.write(Project.scratch("policy").resolve("policy.yaml"), "defaults:\n  onChange: kep\n");

        Result result = SANDBOX.cluster().rejob().run("serve", "--role", "controller", "--policy", file.toString());

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.stderr()).containsPattern("policy.yaml.*2.*kep.*keep").hasLineCount(1);
    }
}

package dev.rejob.cli;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanIT {
    private final Sandbox sandbox = Sandbox.shared();

    @TempDir
    Path folder;

    @Test
    void listsEachJobsPolicyAndRisks() {
        Namespace namespace = sandbox.namespace("scan", Map.of("rejob.dev/on-change", "protect"));
        JobBuilder versioned = JOB.with("/spec/template/metadata/labels", "{helm.sh/chart: shop-1.0.0}");
        Map.of(
                        "a-kept", JOB.onChange("keep"),
                        "b-failed", JOB,
                        "c-chart", versioned.with("/spec/ttlSecondsAfterFinished", "600"),
                        "d-ignored", versioned.setting("ignore-changes", "cosmetic"),
                        "e-typo", JOB.onChange("kepe"))
                .forEach((name, job) ->
                        namespace.apply(job.with("/metadata/name", name).toString()));
        namespace.kubelet().succeed("a-kept");
        namespace.apply(JOB.onChange("keep")
                .with("/metadata/name", "a-kept")
                .image("shop:2")
                .toString());
        namespace.kubelet().fail("b-failed", 1, "");
        Path draft = Io.write(
                folder.resolve("draft.yaml"),
                "rules: [{name: try, match: {names: [c-*]}, onChange: recreate, audit: true}]");

        assertThat(Cli.in(namespace, "scan", "--policy", draft.toString())
                        .orThrow()
                        .stdout())
                .startsWith("""
                        NAME        STATUS     ON-CHANGE   FROM              ALSO                      AUDIT                   SKIPPABLE   RISKS
                        a-kept      Complete   keep        annotation        -                         -                       yes         diverged
                        b-failed    Failed     protect     namespace label   -                         -                       yes         failed
                        c-chart     Active     protect     namespace label   -                         recreate (rule "try")   yes         version-labels,ttl
                        d-ignored   Active     protect     namespace label   ignore-changes=cosmetic   -                       yes         -
                        e-typo      Active     protect     annotation        -                         -                       yes         mistyped

                        5 Jobs in namespace %s, 4 with a risk.
                        """.formatted(namespace.name()))
                .contains("did you mean \"keep\"?");
        assertThat(Cli.in(namespace, "scan", "-A", "--risky").orThrow().stdout())
                .containsPattern(namespace.name() + " +b-failed +Failed .*protect")
                .doesNotContain("d-ignored");
    }

    @Test
    void readsEveryPage() {
        Namespace namespace = sandbox.namespace();
        JobBuilder idle = JOB.with("/spec/managedBy", "example.com/nobody");
        IntStream.range(0, 260)
                .forEach(i -> namespace
                        .api()
                        .post(
                                namespace.jobsPath(),
                                idle.with("/metadata/name", "job-" + i).json())
                        .orThrow());

        assertThat(Cli.in(namespace, "scan", "-o", "json").orThrow().json().path("jobs"))
                .hasSize(260);
        namespace.api().delete(namespace.jobsPath());
    }

    @Test
    void sumsUpWhatAnAuditRuleWouldHaveDone() {
        Namespace namespace = sandbox.namespace();
        sandbox.addRules("- {name: %1$s, match: {namespaces: %1$s}, onChange: recreate, audit: true}"
                .formatted(namespace.name()));
        namespace.apply(JOB.toString());
        namespace.kubelet().succeed("migrate");
        assertThat(Cli.in(namespace, "scan").stderr()).contains("No Event says what audit would have done.");

        namespace
                .kubectl()
                .stdin(JOB.image("shop:2").toString())
                .run("apply", "--server-side", "--force-conflicts", "-f", "-");
        Wait.until(
                "the Event",
                () -> namespace.events("migrate").stream()
                        .anyMatch(event -> event.path("reason").asText().equals("Audited")));

        assertThat(Cli.in(namespace, "scan", "--risky").stdout())
                .contains("recreated: 1 request for 1 Job (" + namespace.name() + "/migrate)");
        assertThat(Cli.in(namespace, "scan", "-l", "app=other", "-o", "json")
                        .json()
                        .at("/audited/outcomes"))
                .isEmpty();
    }
}

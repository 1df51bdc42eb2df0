package dev.rejob.cli.scan;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.cli.access.Installation;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Settings;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RiskTest {
    static final Installation INSTALLED = new Installation(
            Installation.Presence.ENFORCING,
            "rejob",
            Policy.NONE,
            Set.of(),
            Set.of("shop"),
            false,
            true,
            SwapLimits.DEFAULT,
            Installation.Watching.CONFIG_MAPS,
            false);

    private static final Map<String, String> SHORT = Map.of(
            "hook",
            "helm.sh/hook",
            "delete",
            "helm.sh/hook-delete-policy",
            "release",
            "meta.helm.sh/release-name",
            "argo",
            "argocd.argoproj.io/tracking-id",
            "argo-hook",
            "argocd.argoproj.io/hook",
            "sync",
            "argocd.argoproj.io/sync-options",
            "flux",
            "kustomize.toolkit.fluxcd.io/force",
            "applied",
            "kubectl.kubernetes.io/last-applied-configuration");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            migrate        | hook=pre-upgrade                                         | hook
            migrate        | hook=pre-upgrade run=when-changed                        |
            migrate        | hook=pre-install                                         |
            migrate        | hook=pre-upgrade applied={}                              |
            migrate        | hook=pre-install applied={} argo=a                       | hook
            migrate        | argo-hook=PreSync applied={} argo=a                      | hook
            migrate        | argo-hook=PostDelete                                     |
            migrate        | hook=pre-upgrade delete=hook-succeeded                   | hook hook-left
            migrate        | hook=pre-upgrade delete=hook-failed,before-hook-creation | hook
            migrate        | hook=Pre-Upgrade delete=Before-Hook-Creation             | hook
            migrate        | hook=pre-upgrade delete=BeforeHookCreation               | hook hook-left
            migrate-7      | hook=pre-upgrade delete=hook-failed                      | hook versioned-name
            migrate-7      | release=shop                                             | versioned-name
            migrate-v2     | argo=a                                                   | versioned-name
            migrate-1.2.3  | release=shop run=when-changed                            | versioned-name
            migrate-3fa9c1 | release=shop run=when-changed run-key=migrate            |
            migrate-facade | release=shop                                             |
            shop-2         | release=shop-2                                           |
            migrate-7      | applied={}                                               |
            migrate        | sync=Force=true,Replace=true on-change=keep              | force-replace
            migrate        | sync=Force=true,Replace=true run=once                    |
            migrate        | sync=Replace=true                                        |
            migrate        | sync=Force=true                                          | force
            migrate        | flux=Enabled                                             | force
            migrate        | flux=disabled                                            |
            migrate        | flux=enabled on-change=protect                           |
            migrate        | hook=pre-upgrade on-change=keep                          | hook no-effect
            """)
    void knowsHooksNamesAndForceOptions(String name, String annotations, String risks) {
        Job job = job(name, annotations);

        assertThat(Risk.of(job, settings(job, Policy.NONE), INSTALLED).stream()
                        .map(Risk::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(Objects.requireNonNullElse(risks, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            on-change=recreate when-running=interrupt on-revert=keep |
            when-running=interrupt                                   | rejob.dev/when-running has no effect under reject.
            when-running=interrupt rerun=1                           |
            when-running=interrupt hook=pre-upgrade run=once         |
            on-change=keep on-revert=keep                            | rejob.dev/on-revert has no effect under keep.
            run-key=a                                                | rejob.dev/run-key has no effect without run: when-changed or once.
            hook=pre-upgrade ignore-changes=cosmetic                 | rejob.dev/ignore-changes has no effect on a hook, which is deleted and created, and never updated.
            on-change=recreate watch-config=true                     |
            on-change=recreate watch-config=secret/a                 | watch-config has no effect for Secrets without the chart value configWatch.secrets.
            on-change=recreate release=enforced                      | rejob.dev/on-change has no effect under an enforced rule, which makes it "keep".
            on-change=kepe on-revert=keep                            |
            """)
    void saysWhyASettingHasNoEffect(String annotations, String reason) throws InputException {
        Policy policy = PolicyParser.parse(
                InputFile.of("policy", "rules: [{match: {helmReleases: enforced}, onChange: keep, enforce: true}]"));
        Job job = job("migrate", annotations);

        assertThat(new IdleSettings(job, settings(job, policy), INSTALLED).explain())
                .isEqualTo(Stream.ofNullable(reason).toList());
    }

    @Test
    void aSettingOnThePodIsMisplaced() {
        Job job = new Job(JOB.with("/spec/template/metadata/annotations", "{rejob.dev/run: once}")
                .json());

        assertThat(new IdleSettings(job, settings(job, Policy.NONE), INSTALLED).explain())
                .singleElement()
                .asString()
                .startsWith("rejob.dev/run has no effect where it is.");
    }

    private static Job job(String name, String annotations) {
        JobBuilder job = JOB.with("/metadata/name", name)
                .with("/metadata/namespace", "shop")
                .with("/status/conditions", "[{type: Complete, status: 'True'}]");
        for (String annotation : annotations.split(" ", -1)) {
            String[] parts = annotation.split("=", 2);
            job = job.annotated(SHORT.getOrDefault(parts[0], "rejob.dev/" + parts[0]), parts[1]);
        }
        return new Job(job.json());
    }

    private static Settings settings(Job job, Policy policy) {
        return policy.resolve(JobRequest.subjectOf(job, Requester.NOBODY, Map.of()));
    }
}

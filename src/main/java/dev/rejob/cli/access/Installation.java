package dev.rejob.cli.access;

import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How Rejob is set up in a cluster.
 *
 * @param namespace where it runs and keeps its records
 * @param excluded the namespaces that its webhook never sees
 * @param writable the only namespaces in which it may write Jobs; empty for all
 * @param readOnly whether it may write no Job at all, and remembers no run
 * @param readsInputs whether it may read the ConfigMaps and Secrets there
 * @param hideArguments whether no value of a command or an argument may be shown
 */
public record Installation(
        Presence presence,
        String namespace,
        Policy policy,
        Set<String> excluded,
        Set<String> writable,
        boolean readOnly,
        boolean readsInputs,
        SwapLimits limits,
        Watching watching,
        boolean hideArguments) {

    public static final String USUAL_NAMESPACE = "rejob";

    /** The chart's MutatingWebhookConfiguration. */
    public static final String REGISTRATION = "zzz-rejob";

    public enum Presence {
        ABSENT,
        AUDITING,
        ENFORCING
    }

    /** What {@code watch-config} can follow. */
    public enum Watching {
        OFF,
        CONFIG_MAPS,
        WITH_SECRETS
    }

    /** A Rejob that does all it is asked, with this policy, for when there is no cluster to ask, or it will not say. */
    public static Installation assumed(Presence presence, String namespace, Policy policy, boolean hideArguments) {
        return new Installation(
                presence,
                namespace,
                policy,
                Set.copyOf(List.of("kube-system", namespace)),
                Set.of(),
                false,
                true,
                SwapLimits.DEFAULT,
                presence == Presence.ABSENT ? Watching.OFF : Watching.WITH_SECRETS,
                hideArguments);
    }

    /** Why an update in that namespace gets Kubernetes' own answer, if it does. */
    public Optional<String> bypass(String jobNamespace) {
        if (presence == Presence.ABSENT) {
            return Optional.of("Rejob is not installed");
        }
        if (excluded.contains(jobNamespace)) {
            return Optional.of("Rejob does not cover namespace " + jobNamespace);
        }
        return presence == Presence.AUDITING ? Optional.of("Rejob is in audit") : Optional.empty();
    }

    public boolean mayWrite(String jobNamespace) {
        return !readOnly && (writable.isEmpty() || writable.contains(jobNamespace));
    }

    /** Whether some rule's answer depends on something, such as who deploys. */
    public boolean anyRule(Predicate<Match> test) {
        return policy.rules().stream().map(Rule::match).anyMatch(test);
    }
}

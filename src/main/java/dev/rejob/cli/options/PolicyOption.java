package dev.rejob.cli.options;

import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.diff.Text;
import dev.rejob.core.policy.Policy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A policy file, or the chart's values file, to use in place of the installed policy. */
public final class PolicyOption {
    private static final Set<String> POLICY_KEYS = Set.of("version", "defaults", "rules");

    /** A file with only other keys is taken for a mistyped policy. */
    private static final Set<String> CHART_KEYS = Set.of(("policy audit hideArguments namespaces excludedNamespaces"
                    + " coverKubeSystem policyReaders waitLimit swapLimit swapWindow history callerCheck configWatch"
                    + " certificate image replicas resources")
            .split(" "));

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "Use this policy file, or chart values file, instead of the policy in the cluster.")
    private @Nullable Path file;

    public Optional<Policy> read() throws InputException {
        if (file == null) {
            return Optional.empty();
        }
        InputFile source = InputFile.of(file);
        List<InputNode> documents = source.documents(KeyRules.STRICT);
        Optional<InputNode.Mapping> values = documents.size() == 1 ? values(documents.get(0)) : Optional.empty();
        Policy policy = PolicyParser.parse(
                source.name(),
                values.map(chart -> Stream.of(chart.get("policy"))
                                .filter(section -> !section.isNull())
                                .toList())
                        .orElse(documents));
        if (policy.equals(Policy.NONE)) {
            note(source + " has no rules and no defaults" + (values.isPresent() ? " under \"policy\"." : "."));
        }
        if (values.filter(chart -> chart.get("audit").toJson().asBoolean()).isPresent()) {
            note("Only \"policy\" is read from " + source + ", so its \"audit: true\" is not counted.");
        }
        return Optional.of(policy);
    }

    /** A chart that has Rejob's as a dependency keeps its values under {@code rejob}. */
    private static Optional<InputNode.Mapping> values(InputNode document) {
        if (!(document instanceof InputNode.Mapping map)
                || !Collections.disjoint(map.fields().keySet(), POLICY_KEYS)) {
            return Optional.empty();
        }
        Optional<InputNode.Mapping> nested = values(map.get("rejob"));
        return nested.isPresent() || Collections.disjoint(map.fields().keySet(), CHART_KEYS)
                ? nested
                : Optional.of(map);
    }

    private void note(String text) {
        Objects.requireNonNull(command).commandLine().getErr().println("Note: " + Text.plain(text));
    }
}

package dev.rejob.cli.options;

import dev.rejob.cli.output.Terminal;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.policy.Policy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A policy file, or the chart's values file, to use in place of the installed policy. */
public final class PolicyOption {

    /** A file with only other keys is taken for a mistyped policy. */
    private static final Set<String> CHART_KEYS = Set.of(("policy audit hideArguments namespaces excludedNamespaces"
                    + " coverKubeSystem policyReaders waitLimit swapLimit swapWindow history callerCheck configWatch"
                    + " certificate image replicas resources")
            .split(" "));

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "Use this policy file, or chart values file, instead of the policy in the cluster.")
    private @Nullable Path file;

    public Optional<Policy> read(Terminal terminal) throws InputException {
        if (file == null) {
            return Optional.empty();
        }
        InputFile source = InputFile.of(file);
        List<InputNode> documents = source.documents(KeyRules.STRICT);
        Optional<InputNode.Mapping> values = documents.size() == 1 ? values(documents.get(0)) : Optional.empty();
        if (values.isPresent()) {
            InputNode section = values.get().get("policy");
            documents = section.isNull() ? List.of() : List.of(section);
        }
        Policy policy = PolicyParser.parse(source.name(), documents);
        if (policy.equals(Policy.NONE)) {
            terminal.notes(List.of(
                    source + " has no rules and no defaults" + (values.isPresent() ? " under \"policy\"." : ".")));
        }
        if (values.filter(chart -> chart.get("audit").toJson().asBoolean()).isPresent()) {
            terminal.notes(
                    List.of("Only \"policy\" is read from " + source + ", so its \"audit: true\" is not counted."));
        }
        return Optional.of(policy);
    }

    /** A chart that has Rejob's as a dependency keeps its values under {@code rejob}. */
    private static Optional<InputNode.Mapping> values(InputNode document) {
        if (!(document instanceof InputNode.Mapping map)
                || !Collections.disjoint(map.fields().keySet(), PolicyParser.TOP)) {
            return Optional.empty();
        }
        Optional<InputNode.Mapping> nested = values(map.get("rejob"));
        return nested.isPresent() || Collections.disjoint(map.fields().keySet(), CHART_KEYS)
                ? nested
                : Optional.of(map);
    }
}

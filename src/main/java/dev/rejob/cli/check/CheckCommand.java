package dev.rejob.cli.check;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Installation.Presence;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.Manifests;
import dev.rejob.cli.options.ClusterOptions;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        header = "Say what a deploy would do to each Job. Writes nothing.",
        customSynopsis = {
            "rejob check [OPTIONS] FILE|DIR|-     against the cluster",
            "       rejob check [OPTIONS] OLD NEW        offline"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  helm template shop ./chart --is-upgrade | rejob check -n shop -",
            "  rejob check v1.yaml v2.yaml --policy policy.yaml",
            "",
            "Exit status: 0 if the deploy would pass, 1 if it would be refused, 2 on bad input or if the cluster gave no answer."
        })
public final class CheckCommand extends ForecastCommand {

    @Parameters(
            arity = "1..2",
            paramLabel = "MANIFESTS",
            description = "A YAML or JSON file, a directory, or - for standard input.")
    private List<String> inputs = new ArrayList<>();

    @Option(
            names = "--replace",
            description = "The deploy replaces whole objects: kubectl replace, helm upgrade --force.")
    private boolean replace;

    @Option(
            names = "--force",
            description = "The deploy has that flag: kubectl then deletes and creates, and Helm replaces.")
    private boolean force;

    @Option(names = "--force-conflicts", description = "The deploy has that flag of a server-side apply.")
    private boolean forceConflicts;

    @Option(names = "--take-ownership", description = "The deploy has that flag of Helm's.")
    private boolean takeOwnership;

    @Option(names = "--wait-for-jobs", description = "The deploy has that flag of Helm's, and --wait.")
    private boolean waitForJobs;

    @Option(
            names = "--tool",
            paramLabel = "TOOL",
            converter = DeployTool.Word.class,
            description =
                    "What deploys: kubectl, kubectl-server-side, helm, helm-server-side, argocd or flux. Default: what deployed last.")
    private @Nullable DeployTool tool;

    @Option(
            names = "--release",
            paramLabel = "NAME",
            description = "The Helm release that the manifests are all of. Default: the live Jobs'.")
    private String release = "";

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    public CheckCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InputException {
        if (Collections.frequency(inputs, Manifests.STANDARD_INPUT) > 1) {
            throw new InputException("standard input", "can stand for only one of OLD and NEW.");
        }
        if (inputs.size() == 2 && waits) {
            throw new InputException("--wait", "needs a cluster. Give the new manifests alone.");
        }
        Optional<Policy> tried = policy.read(terminal);
        return conclude(inputs.size() == 1 ? online(tried) : offline(tried.orElse(Policy.NONE)));
    }

    private CheckReport online(Optional<Policy> tried) throws InputException {
        List<Manifest> manifests = read(inputs.get(0));
        try (Session session = cluster.open()) {
            return online(session, tried, manifests, method());
        }
    }

    private CheckReport offline(Policy rules) throws InputException {
        List<Manifest> earlier = read(inputs.get(0));
        List<Manifest> later = read(inputs.get(1));
        String namespace = cluster.namespace().orElseGet(() -> EarlierManifests.likelyNamespace(earlier, later));
        var target = new EarlierManifests(
                new ManifestSet(earlier, namespace),
                new ManifestSet(later, namespace),
                Installation.assumed(Presence.ENFORCING, Installation.USUAL_NAMESPACE, rules, false),
                cluster.impersonated(),
                method());
        return new Forecaster(target, method(), target.later()).report();
    }

    private DeployMethod method() {
        Set<DeployMethod.Flag> flags = DeployMethod.Flag.where(flag -> switch (flag) {
            case REPLACE -> replace;
            case FORCE -> force;
            case FORCE_CONFLICTS -> forceConflicts;
            case TAKE_OWNERSHIP -> takeOwnership;
            case WAIT_FOR_JOBS -> waitForJobs;
            case WATCH, NO_HOOKS -> false;
        });
        boolean helmFlag = takeOwnership || waitForJobs || !release.isEmpty();
        Optional<DeployTool> named = Optional.ofNullable(tool == null && helmFlag ? DeployTool.HELM : tool);
        return new DeployMethod(named, flags, release, Optional.empty());
    }

    private List<Manifest> read(String input) throws InputException {
        List<Manifest> manifests = Manifests.read(input, terminal.in());
        if (manifests.isEmpty()) {
            // This is what a failed "helm template" leaves in a pipe, and it must not pass for a good deploy.
            throw new InputException(
                    input.equals(Manifests.STANDARD_INPUT) ? "standard input" : input, "holds no Kubernetes object.");
        }
        return manifests;
    }
}

package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Job;
import java.util.Optional;

/** Which tool deploys one Job, and how that is known. */
record Delivery(DeployTool tool, Basis basis) {
    enum Basis {
        NAMED,
        /** It deployed this Job last, or all the others. */
        LIVE_JOB,
        /** The manifest has its annotations, which any other tool would pass over. */
        ANNOTATION,
        NOTHING
    }

    static final Delivery UNKNOWN = new Delivery(DeployTool.KUBECTL, Basis.NOTHING);

    /** The prevailing tool is the one that deployed the other Jobs, if they agree. */
    static Delivery of(DeployMethod method, Job manifest, Optional<Job> live, Optional<DeployTool> prevailing) {
        Optional<DeployTool> last = live.flatMap(Delivery::lastTool).or(() -> prevailing);
        if (method.tool().isPresent()) {
            DeployTool named = method.tool().get();
            // Helm 4 goes on applying a release in the way that it did last.
            boolean asLast = named == DeployTool.HELM && !method.helmAsked() && !method.has(DeployMethod.Flag.REPLACE);
            return new Delivery(last.filter(tool -> asLast && tool.helm()).orElse(named), Basis.NAMED);
        }
        Deployer marks = new Deployer(manifest);
        boolean forArgo = marks.syncOption("Force") || marks.syncOption("Replace");
        if (last.isPresent() && !(forArgo && last.get().kubectl())) {
            return new Delivery(last.get(), Basis.LIVE_JOB);
        }
        Optional<Hook> hook = Hook.on(manifest.json()).or(() -> live.flatMap(job -> Hook.on(job.json())));
        if (forArgo || hook.isPresent()) {
            boolean helm = !forArgo && hook.get().byHelm();
            return new Delivery(helm ? DeployTool.HELM : DeployTool.ARGO_CD, Basis.ANNOTATION);
        }
        return marks.fluxForce() ? new Delivery(DeployTool.FLUX, Basis.ANNOTATION) : UNKNOWN;
    }

    /** The tool that deployed a live Job, if it shows. */
    static Optional<DeployTool> lastTool(Job live) {
        if (Deploy.assumed(live)) {
            return Optional.empty();
        }
        String manager = Deploy.manager(live);
        boolean applied = Deploy.serverSide(live);
        boolean clientSide = live.annotation(Job.LAST_APPLIED).isPresent();
        if (manager.startsWith("helm") || (HelmOwner.of(live).isPresent() && !clientSide)) {
            return Optional.of(applied ? DeployTool.HELM_SERVER_SIDE : DeployTool.HELM);
        }
        if (manager.startsWith("argocd") || GitOpsTool.of(live).equals(Optional.of(GitOpsTool.ARGO_CD))) {
            return Optional.of(DeployTool.ARGO_CD);
        }
        if (applied) {
            return Optional.of(
                    manager.equals(DeployTool.FLUX.manager()) ? DeployTool.FLUX : DeployTool.KUBECTL_SERVER_SIDE);
        }
        return clientSide ? Optional.of(DeployTool.KUBECTL) : Optional.empty();
    }

    /** The manifest's hook, if it means anything to this tool. Argo CD runs Helm's too. */
    Optional<Hook> hook(JsonNode manifest) {
        return Hook.on(manifest).filter(hook -> tool == DeployTool.ARGO_CD || (tool.helm() && hook.byHelm()));
    }

    /** Whether the tool deletes the object and creates it anew, as a hook. */
    boolean recreatesHook(Manifest object) {
        return hook(object.json()).filter(Hook::deletedFirst).isPresent();
    }

    /** Whether kubectl deploys, and that is more than a guess. */
    boolean surelyKubectl() {
        return tool.kubectl() && basis != Basis.NOTHING;
    }
}

package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.SyncOptions;
import dev.rejob.core.job.GitOpsTool;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Optional;
import java.util.Set;

/**
 * How one Job is deployed.
 *
 * @param manager the tool's name in {@code managedFields}
 * @param replace by PUT instead of by patch
 * @param force by a delete and a create: always beside {@code replace}, and otherwise after a 422
 */
record Delivery(
        DeployTool tool,
        Basis basis,
        String manager,
        boolean serverSide,
        boolean replace,
        boolean force,
        boolean forceConflicts) {

    /** Why the tool is taken to be this one. */
    enum Basis {
        NAMED,
        /** It deployed this Job last, or all the others. */
        LIVE_JOB,
        /** The manifest has its annotations, which any other tool would pass over. */
        ANNOTATION,
        NOTHING
    }

    /** The prevailing tool is the one that deployed the other Jobs, if they agree. */
    static Delivery of(DeployMethod method, Job manifest, Optional<Job> live, Optional<DeployTool> prevailing) {
        Optional<DeployTool> last = live.flatMap(Delivery::lastTool);
        Optional<DeployTool> named =
                method.tool().isEmpty() && !method.release().isEmpty() ? Optional.of(DeployTool.HELM) : method.tool();
        if (named.isPresent()) {
            // Helm 4 goes on applying a release in the way that it did last.
            boolean asLast = named.get() == DeployTool.HELM
                    && method.revision().isEmpty()
                    && !method.has(DeployMethod.Flag.REPLACE);
            return by(
                    last.or(() -> prevailing)
                            .filter(tool -> asLast && tool.helm())
                            .orElse(named.get()),
                    Basis.NAMED,
                    method,
                    manifest,
                    live);
        }
        SyncOptions options = new SyncOptions(manifest);
        boolean forArgo = options.argoCd("Force") || options.argoCd("Replace");
        Optional<DeployTool> seen = last.or(() -> prevailing)
                .filter(tool -> !forArgo || tool.helm() || tool == DeployTool.ARGO_CD || tool == DeployTool.FLUX);
        if (seen.isPresent()) {
            return by(seen.get(), Basis.LIVE_JOB, method, manifest, live);
        }
        Optional<DeployTool> annotated = forArgo
                ? Optional.of(DeployTool.ARGO_CD)
                : Hook.on(manifest.json())
                        .or(() -> live.flatMap(job -> Hook.on(job.json())))
                        .map(hook -> hook.byHelm() ? DeployTool.HELM : DeployTool.ARGO_CD)
                        .or(() -> options.fluxForce() ? Optional.of(DeployTool.FLUX) : Optional.empty());
        return by(
                annotated.orElse(DeployTool.KUBECTL),
                annotated.isPresent() ? Basis.ANNOTATION : Basis.NOTHING,
                method,
                manifest,
                live);
    }

    static Delivery by(DeployTool tool, Basis basis, DeployMethod method, Job manifest, Optional<Job> live) {
        SyncOptions options = new SyncOptions(manifest);
        boolean argo = tool == DeployTool.ARGO_CD;
        Optional<String> applier = live.flatMap(Deploy::applier);
        boolean serverSide = tool.serverSide() || (argo && (applier.isPresent() || options.argoCd("ServerSideApply")));
        String manager = applier.filter(
                        name -> serverSide && live.flatMap(Delivery::lastTool).equals(Optional.of(tool)))
                .orElse(tool.manager());
        boolean force = method.has(DeployMethod.Flag.FORCE);
        return new Delivery(
                tool,
                basis,
                manager,
                serverSide,
                method.has(DeployMethod.Flag.REPLACE) || (force && tool.helm()) || (argo && options.argoCd("Replace")),
                (force && !tool.helm())
                        || (argo && options.argoCd("Force"))
                        || (tool == DeployTool.FLUX && options.fluxForce()),
                // Controllers always do.
                method.has(DeployMethod.Flag.FORCE_CONFLICTS)
                        || !Set.of("kubectl", "helm").contains(manager));
    }

    /** The tool that deployed a live Job, if it shows. */
    static Optional<DeployTool> lastTool(Job live) {
        if (Deploy.assumed(live)) {
            return Optional.empty();
        }
        String manager = Deploy.author(live)
                .map(entry -> Json.text(entry.path("manager")))
                .orElse("");
        boolean applied = Deploy.applier(live).isPresent();
        boolean clientSide = live.annotation(Deploy.LAST_APPLIED).isPresent();
        if (manager.startsWith("helm")
                || HelmOwner.of(live).filter(owner -> !clientSide).isPresent()) {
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

    /** Whether kubectl deploys, and that is more than a guess. */
    boolean surelyKubectl() {
        return tool.kubectl() && basis != Basis.NOTHING;
    }
}

package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.run.Backend;
import dev.rejob.core.run.HelmCommandKind;
import dev.rejob.core.run.HelmRelease;
import dev.rejob.core.run.HelmRevision;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Turns the evidence as it is now into what it will be when the deploy sends the Job. */
public record PlannedEvidence(DeployPlan plan, Instant now) {
    /** The uid of an object that is yet to be created. */
    private static final String NEW_UID = "planned";

    /** A source that Rejob may not read stays unknown, as it will be in the deploy. */
    public RunInputs inputs(RunInputs current) {
        Map<String, String> planned = new TreeMap<>();
        current.config().forEach((source, content) -> {
            if (content.equals(RunInputs.UNKNOWN)) {
                return;
            }
            if (plan.changed().contains(source)) {
                planned.put(source, RunInputs.CHANGED);
            } else if (plan.unchanged().contains(source)) {
                planned.put(source, RunInputs.UNCHANGED);
            }
        });
        return current.withConfig(planned);
    }

    public Target target(Target current) {
        Map<String, Backend> addressed = new TreeMap<>(current.addressed());
        addressed.replaceAll(this::backend);
        return new Target(
                current.unreadable(),
                current.claims().map(this::claims),
                current.ownClaims(),
                current.services(),
                current.secrets(),
                addressed);
    }

    private Backend backend(String host, Backend current) {
        List<String> behind =
                current.objects().stream().filter(plan.touched()::contains).toList();
        boolean otherPods = plan.touched().contains(DeployPlan.ANY_SERVICE)
                || !behind.stream().allMatch(PlannedEvidence::isConfig);
        return new Backend(
                current.uid(),
                plan.touched().contains("service/" + host) ? RunInputs.CHANGED : current.spec(),
                otherPods ? RunInputs.CHANGED : current.templates(),
                behind.stream().anyMatch(PlannedEvidence::isConfig) ? RunInputs.CHANGED : current.config(),
                current.claims(),
                current.pods(),
                current.endingPods(),
                current.objects());
    }

    private static boolean isConfig(String object) {
        return object.matches("(configmap|secret)/.*");
    }

    /** The Services that the deploy will have written, and that need not be there yet. */
    public List<ObjectRef> services() {
        return plan.touched().stream()
                .filter(object -> object.startsWith("service/"))
                .map(service -> new ObjectRef(service.substring("service/".length()), NEW_UID, Instant.MAX))
                .toList();
    }

    private List<ObjectRef> claims(List<ObjectRef> current) {
        List<ObjectRef> claims = new ArrayList<>(current);
        plan.claims().stream()
                .filter(name -> current.stream().noneMatch(claim -> claim.name().equals(name)))
                .forEach(name -> claims.add(new ObjectRef(name, NEW_UID, Instant.MAX)));
        return claims;
    }

    /** With the Secret of the revision that will be pending. The last one seen is the one at which Rejob last saw the Job. */
    public List<HelmRelease> releases(List<HelmRelease> current, Job job, Optional<HelmRevision> lastSeen) {
        if (plan.helm().isEmpty()) {
            return current;
        }
        DeployPlan.Helm helm = plan.helm().get();
        String name = helm.release().isEmpty() ? likelyRelease(current, job, lastSeen) : helm.release();
        Optional<ReleaseSecret> newest = current.stream()
                .filter(release -> release.name().equals(name))
                .map(release -> release.revisions().get(0))
                .findFirst();
        // Helm keeps this release elsewhere, or nothing says which one it is.
        if (newest.isEmpty() && (helm.revision() > 1 || (name.isEmpty() && !current.isEmpty()))) {
            return current;
        }
        boolean install = newest.isEmpty() || newest.get().status().equals("uninstalled");
        int number = newest.map(secret -> secret.revision().number()).orElse(0) + 1;
        List<ReleaseSecret> secrets = new ArrayList<>();
        current.forEach(release -> secrets.addAll(release.revisions()));
        secrets.add(new ReleaseSecret(
                new HelmRevision(name, number, NEW_UID),
                (install ? HelmCommandKind.INSTALL : helm.command()).status(),
                now));
        return HelmRelease.in(secrets);
    }

    private static String likelyRelease(List<HelmRelease> releases, Job job, Optional<HelmRevision> lastSeen) {
        return HelmRelease.sending(job, releases)
                .map(HelmRelease::name)
                .or(() -> lastSeen.map(HelmRevision::release))
                .orElse(releases.size() == 1 ? releases.get(0).name() : "");
    }
}

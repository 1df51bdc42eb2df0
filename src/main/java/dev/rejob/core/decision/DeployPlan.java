package dev.rejob.core.decision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.run.HelmCommandKind;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a deploy will have done by the time it sends a Job. A dry run comes before all of that, so {@code rejob check}
 * says it in an annotation. ConfigMaps and Secrets are named as in {@code secret/db}. Their content is never part of a plan, since other
 * webhooks and the audit log see it too.
 *
 * @param helm there if Helm sends the Job
 * @param changed the ConfigMaps and Secrets in which the Job's pod will find other content than any run has; and the
 *     Services and workloads, as in {@code deployment/pooler}, that will be new or have another spec or pod template. The
 *     prefixes below name what Rejob cannot tell from those.
 * @param unchanged those in which it will find what the run read that it is compared with, whatever they hold now
 * @param claims the names of the volume claims that will have been created, if they are missing
 */
public record DeployPlan(Optional<Helm> helm, Set<String> changed, Set<String> unchanged, Set<String> claims) {
    /** A deploy that sends nothing before the Job. */
    public static final DeployPlan NOTHING = new DeployPlan(Optional.empty(), Set.of(), Set.of(), Set.of());

    /** Before {@code service/NAME}, {@code claim/NAME} or {@code secret/NAME}: the one that is there now will have been deleted. */
    public static final String GONE = "gone/";

    /** Before a Service's name: it will select another workload. */
    public static final String BEHIND = "behind/";

    /** Before a workload: it will find other content in a ConfigMap or Secret, where the Job may not. */
    public static final String READ_BY = "read-by/";

    /** Before a namespace, or alone for the Job's own: what stands behind any of its Services will have changed. */
    public static final String ALL_IN = "all-in/";

    private static final int VERSION = 1;

    /**
     * The revision that will be pending.
     *
     * @param release empty if the manifests do not tell
     * @param revision 0 if Helm was not asked
     */
    public record Helm(String release, HelmCommandKind command, int revision) {}

    public DeployPlan {
        changed = Set.copyOf(changed);
        unchanged = Set.copyOf(unchanged);
        claims = Set.copyOf(claims);
    }

    /** Anyone can write the annotation, so it counts only in a dry run, which changes nothing. */
    public static Optional<DeployPlan> in(JobRequest request) {
        if (!request.dryRun()) {
            return Optional.empty();
        }
        Optional<String> text = request.match(
                create -> create.job().annotation(Markers.PLAN),
                update -> update.sent().annotation(Markers.PLAN),
                delete -> Optional.empty());
        return text.map(Json::parse)
                .filter(plan -> plan.path("v").asInt() == VERSION)
                .map(DeployPlan::decode);
    }

    private static DeployPlan decode(JsonNode plan) {
        JsonNode helm = plan.path("helm");
        return new DeployPlan(
                helm.isObject()
                        ? Optional.of(new Helm(
                                Json.text(helm.path("release")),
                                Stream.of(HelmCommandKind.values())
                                        .filter(kind -> kind.event().equals(Json.text(helm.path("command"))))
                                        .findFirst()
                                        .orElse(HelmCommandKind.INSTALL),
                                helm.path("revision").asInt()))
                        : Optional.empty(),
                Set.copyOf(Json.strings(plan.path("changed"))),
                Set.copyOf(Json.strings(plan.path("unchanged"))),
                Set.copyOf(Json.strings(plan.path("claims"))));
    }

    /** The value of the annotation. */
    public String encode() {
        ObjectNode plan = Json.object().put("v", VERSION);
        helm.ifPresent(pending -> plan.putObject("helm")
                .put("release", pending.release())
                .put("command", pending.command().event())
                .put("revision", pending.revision()));
        new TreeSet<>(changed).forEach(plan.putArray("changed")::add);
        new TreeSet<>(unchanged).forEach(plan.putArray("unchanged")::add);
        new TreeSet<>(claims).forEach(plan.putArray("claims")::add);
        return plan.toString();
    }

    public DeployPlan withChanged(Collection<String> sources) {
        return new DeployPlan(helm, plus(changed, sources), minus(unchanged, sources), claims);
    }

    public DeployPlan withUnchanged(Collection<String> sources) {
        return new DeployPlan(helm, minus(changed, sources), plus(unchanged, sources), claims);
    }

    public DeployPlan withClaim(String name) {
        return new DeployPlan(helm, changed, unchanged, plus(claims, Set.of(name)));
    }

    /** The plan of a deploy that leaves these as they are now. */
    public DeployPlan without(Collection<String> sources) {
        return new DeployPlan(helm, minus(changed, sources), minus(unchanged, sources), claims);
    }

    private static Set<String> plus(Set<String> some, Collection<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }

    private static Set<String> minus(Set<String> some, Collection<String> others) {
        return some.stream().filter(name -> !others.contains(name)).collect(Collectors.toSet());
    }
}

package dev.rejob.core.decision;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.job.Markers;
import dev.rejob.core.run.HelmCommandKind;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a deploy will have done by the time it sends a Job. A dry run comes before all of that, so {@code rejob check}
 * says it in an annotation. ConfigMaps and Secrets are named as in {@code secret/db}. Their content is never part of a plan, since other
 * webhooks and the audit log see it too.
 *
 * @param helm there if Helm sends the Job
 * @param changed the ConfigMaps and Secrets in which the Job's pod will find other content than any run has
 * @param unchanged those in which it will find what the run read that it is compared with, whatever they hold now
 * @param touched the Services and workloads, as in {@code deployment/pooler}, that will be new or have another spec or pod
 *     template, and the ConfigMaps and Secrets in which a workload will find other content
 * @param claims the names of the volume claims that will have been created, if they are missing
 */
public record DeployPlan(
        Optional<Helm> helm,
        Set<String> changed,
        Set<String> unchanged,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Set<String> touched,
        Set<String> claims) {
    /** A deploy that sends nothing before the Job. */
    public static final DeployPlan NOTHING = new DeployPlan(Optional.empty(), Set.of(), Set.of(), Set.of(), Set.of());

    /** Among the touched: what stands behind any Service may have changed. */
    public static final String ANY_SERVICE = "*";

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
        touched = Set.copyOf(touched);
        claims = Set.copyOf(claims);
    }

    public static DeployPlan of(Helm helm) {
        return new DeployPlan(Optional.of(helm), Set.of(), Set.of(), Set.of(), Set.of());
    }

    static Optional<DeployPlan> on(Job job) {
        return job.annotation(Markers.PLAN).flatMap(plan -> Json.decode(plan, VERSION, DeployPlan.class));
    }

    /** The value of the annotation. */
    public String encode() {
        return Json.encode(VERSION, this);
    }

    public DeployPlan withChanged(Collection<String> sources) {
        return new DeployPlan(helm, plus(changed, sources), minus(unchanged, sources), touched, claims);
    }

    public DeployPlan withUnchanged(Collection<String> sources) {
        return new DeployPlan(helm, minus(changed, sources), plus(unchanged, sources), touched, claims);
    }

    public DeployPlan withTarget(Collection<String> moreTouched, Collection<String> moreClaims) {
        return new DeployPlan(helm, changed, unchanged, plus(touched, moreTouched), plus(claims, moreClaims));
    }

    private static Set<String> plus(Set<String> some, Collection<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }

    private static Set<String> minus(Set<String> some, Collection<String> others) {
        return some.stream().filter(name -> !others.contains(name)).collect(Collectors.toSet());
    }
}

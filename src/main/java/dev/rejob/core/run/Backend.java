package dev.rejob.core.run;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Service that a Job addresses, and what stands behind it.
 *
 * @param spec a keyed digest of the Service's spec, and of its endpoints if it has no selector
 * @param templates a keyed digest of the pod templates that it selects
 * @param config a keyed digest of what those read from ConfigMaps and Secrets. A pooler takes in a new database without a new pod.
 * @param claims those that its pods and templates write to
 * @param pods those of its pods that keep nothing on a claim. A restart changes a pod's uid here, as it empties the pod.
 * @param endingPods more of those, which are being deleted
 * @param objects its workloads and what they read, as a {@code DeployPlan} names them
 */
public record Backend(
        String uid,
        String spec,
        String templates,
        String config,
        List<ObjectRef> claims,
        List<ObjectRef> pods,
        List<ObjectRef> endingPods,
        Set<String> objects) {

    /** What a JobRun keeps of it. */
    public record Known(String uid, String spec, String templates, String config, String claims, UidSet pods) {

        /** How the Service of that name differs now, in a sentence. It may have more pods. */
        public Optional<String> changeIn(Backend now, String name) {
            String change;
            if (!uid.equals(now.uid)) {
                change = "The Service %s, which it addresses, has been replaced";
            } else if (!spec.equals(now.spec)) {
                change = "The Service %s, which it addresses, has changed";
            } else if (!templates.equals(now.templates)) {
                change = "The pod template behind the Service %s has changed";
            } else if (!config.equals(now.config)) {
                change = "A ConfigMap or Secret that the pods behind the Service %s read has changed";
            } else if (!claims.equals(UidSet.digestOf(now.claims.stream()))) {
                change = "The volume claims behind the Service %s have changed";
            } else if (!pods.isWholeIn(now.pods)) {
                change = "A pod behind the Service %s, which keeps nothing on a claim, has been replaced or restarted";
            } else {
                return Optional.empty();
            }
            return Optional.of(change.formatted(name) + " since its last run.");
        }

        boolean definedAs(Known other) {
            return uid.equals(other.uid)
                    && spec.equals(other.spec)
                    && templates.equals(other.templates)
                    && config.equals(other.config);
        }
    }

    /** A pod that is being deleted counts, since the run may have done its work there. */
    Known known() {
        return new Known(
                uid,
                spec,
                templates,
                config,
                UidSet.digestOf(claims.stream()),
                UidSet.of(Stream.concat(pods.stream(), endingPods.stream()).toList()));
    }

    /** For a Service of another namespace, whose objects' names are no business of those who read the Job's JobRun. */
    public Backend elsewhere(String host) {
        List<ObjectRef> unnamed = claims.stream()
                .map(claim -> new ObjectRef("behind " + host, claim.uid(), claim.created()))
                .toList();
        return new Backend(uid, spec, templates, config, unnamed, pods, endingPods, Set.of());
    }
}

package dev.rejob.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RecordedRun;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.core.run.RunResult;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Projection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Deletes the JobRuns that nothing needs any more. Old pods restart for as long as their version is deployed, and
 * {@code rejob wait} must then still find its success. So those that go are mostly of names that were used once.
 */
record RunExpiry(RunStore store) {
    private static final Logger LOG = Logger.getLogger(RunExpiry.class);
    private static final Duration LIST_TIME = Duration.ofMinutes(2);

    /** Bounds the memory of one pass. The rest waits for the next. */
    private static final int MOST = 10_000;

    private static final List<String> CONTAINER_FIELDS =
            List.of("containers.image", "initContainers.image", "initContainers.command", "initContainers.args");

    /** The images are those of its success, if it has one. */
    private record Unused(RunKey key, String resourceVersion, Set<String> jobs, Set<String> images) {
        boolean succeeded() {
            return !images.isEmpty();
        }
    }

    void prune() {
        Deadline deadline = Deadline.after(LIST_TIME);
        Instant oldest = deadline.now().minus(store.options.maxAge());
        Map<String, List<Unused>> byNamespace = new TreeMap<>();
        store.jobRuns.forEach("", JobRuns.STATE_LABEL + "!=" + JobRuns.OPEN, deadline, stored -> {
            RunMemory memory = stored.memory();
            // A key that is deployed again and again has one JobRun however often it is used, so nothing piles up.
            boolean reused = memory.everSucceeded() && memory.known().count() > 1;
            if (!stored.laterFormat() && memory.unusedSince(oldest) && !reused) {
                List<Unused> unused = byNamespace.computeIfAbsent(stored.key().namespace(), first -> new ArrayList<>());
                if (unused.size() < MOST) {
                    unused.add(summary(stored));
                }
            }
        });
        byNamespace.forEach((namespace, unused) -> {
            try {
                prune(namespace, unused, Deadline.after(LIST_TIME));
            } catch (ClusterException e) {
                LOG.warnf("The old JobRuns of namespace %s stay for now: %s", namespace, e.getMessage());
            }
        });
    }

    private static Unused summary(JobRuns.Stored stored) {
        Set<String> jobs = new HashSet<>();
        Set<String> images = new HashSet<>();
        stored.memory().skips().recent().forEach(skip -> jobs.add(skip.job()));
        for (RecordedRun run : stored.memory().known().toList()) {
            jobs.add(run.job());
            if (run.outcome() == RunResult.State.Succeeded) {
                images.add(run.request().image());
                images.addAll(run.request().occasion().images());
            }
        }
        return new Unused(stored.key(), stored.resourceVersion(), jobs, images);
    }

    private void prune(String namespace, List<Unused> unused, Deadline deadline) {
        // A policy may have come to say "once" since the key was last used.
        Map<String, String> labels = store.cluster.namespaceLabels(namespace, deadline);
        Predicate<String> once = job -> store.policy
                .get()
                .resolve(new Subject(Subject.JOB, namespace, job, Map.of(), Map.of(), labels, Requester.NOBODY))
                .run()
                .once();
        unused.removeIf(old -> old.succeeded() && old.jobs().stream().anyMatch(once));
        store.jobs.forEachMetadata(
                namespace, deadline, job -> unused.removeIf(old -> old.jobs().contains(job.name())));
        store.cluster.list(
                Call.get(ApiResource.PODS.in(namespace))
                        .with("fieldSelector", "status.phase!=Succeeded,status.phase!=Failed"),
                fields("spec.", "metadata.ownerReferences.kind"),
                deadline,
                pod -> keepWhatItMayWaitFor(
                        pod.path("spec"), pod.findValuesAsText("kind").contains("Job"), unused));
        try {
            // One that is scaled to zero has no pod.
            for (WorkloadName.Kind kind : WorkloadName.Kind.LASTING) {
                store.cluster.list(
                        Call.get(ApiResource.of(kind).in(namespace)),
                        fields("spec.template.spec.", "metadata.name"),
                        deadline,
                        workload -> keepWhatItMayWaitFor(workload.at("/spec/template/spec"), false, unused));
            }
        } catch (ForbiddenException outsideItsNamespaces) {
            LOG.debugf("Only the pods of namespace %s keep its JobRuns.", namespace);
        }
        unused.forEach(old -> store.jobRuns.delete(old.key(), old.resourceVersion(), deadline));
    }

    /** The pods of one queue's Jobs share an image, and do not wait for each other. */
    private static void keepWhatItMayWaitFor(JsonNode podSpec, boolean ofJob, List<Unused> unused) {
        List<String> images = ofJob ? List.of() : podSpec.findValuesAsText("image");
        Set<String> words = Json.items(podSpec.path("initContainers"))
                .flatMap(container -> Stream.of(container.path("command"), container.path("args")))
                .flatMap(list -> Json.strings(list).stream())
                .flatMap(argument -> Stream.of(argument.split("[\\s;'\"]+")))
                .collect(Collectors.toSet());
        unused.removeIf(old -> old.succeeded()
                && (!Collections.disjoint(old.images(), images)
                        || words.contains(old.key().key())));
    }

    private static Projection fields(String podSpec, String more) {
        return Projection.of(Stream.concat(CONTAINER_FIELDS.stream().map(podSpec::concat), Stream.of(more))
                .toArray(String[]::new));
    }
}

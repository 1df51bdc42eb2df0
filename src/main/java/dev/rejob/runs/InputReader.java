package dev.rejob.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.diff.Outline;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.core.watch.Interest;
import dev.rejob.core.watch.Reading;
import dev.rejob.core.watch.Workload;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.KeySecret;
import dev.rejob.kube.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** Works out the inputs of a Job. They hold passwords, so their digests have a key, which lives in a Secret of Rejob's. */
final class InputReader {
    private static final Logger LOG = Logger.getLogger(InputReader.class);
    private static final String SECRET = "rejob-run-key";

    /** After the Secret is replaced, replicas disagree for no longer than this. */
    private static final Duration TRUSTED = Duration.ofSeconds(2);

    private record Held(DigestKey key, Instant until) {}

    private final Cluster cluster;
    private final String secrets;
    private volatile Held held = new Held(new DigestKey(KeySecret.newKey()), Instant.MIN);

    InputReader(Cluster cluster, String home) {
        this.cluster = cluster;
        this.secrets = ApiResource.SECRETS.in(home);
    }

    /** For a Job that is stored already, configuration that was written after it is not what it ran with. */
    RunInputs of(Job job, Settings settings, boolean readOnly, Deadline deadline) {
        DigestKey key = key(readOnly, deadline);
        Map<String, String> config = new TreeMap<>();
        new Interest(settings, Optional.empty())
                .uses(new Workload(WorkloadName.Kind.JOB, job.json()), true)
                .forEach((source, use) -> {
                    Reply reply = cluster.send(Call.get(ApiResource.path(source)), deadline);
                    boolean readable = reply.ok() || reply.notFound();
                    config.put(
                            source.toString(),
                            readable ? digest(Reading.of(source, reply.found(), use, key), job) : RunInputs.UNKNOWN);
                });
        // With the namespace in it, a digest cannot be matched by putting guesses into a Job elsewhere.
        return new RunInputs(key.id(), Outline.of(job, text -> key.digest(List.of(job.namespace(), text))), config);
    }

    private static String digest(Reading reading, Job job) {
        if (reading instanceof Reading.Present present) {
            return job.createdAt()
                            .filter(created ->
                                    !job.uid().isEmpty() && present.written().isAfter(created))
                            .isPresent()
                    ? RunInputs.UNKNOWN
                    : present.digest();
        }
        // A pod waits for a source that it requires, and will read whatever comes.
        return reading.equals(new Reading.Missing(false)) ? "absent" : RunInputs.UNKNOWN;
    }

    /** While none can be read or stored, the last one stands in. A wrong key costs a run, and never a skip. */
    private DigestKey key(boolean readOnly, Deadline deadline) {
        if (deadline.now().isAfter(held.until())) {
            try {
                Optional<ObjectNode> secret =
                        cluster.send(Call.get(secrets + "/" + SECRET), deadline).found();
                if (secret.isEmpty() && readOnly) {
                    return new DigestKey(KeySecret.newKey());
                }
                held = new Held(
                        KeySecret.keyIn(secret.orElseGet(() -> create(deadline))),
                        deadline.now().plus(TRUSTED));
            } catch (ClusterException e) {
                LOG.warnf("Unchanged Jobs may run again, as the Secret %s cannot be used: %s", SECRET, e.getMessage());
            }
        }
        return held.key();
    }

    private ObjectNode create(Deadline deadline) {
        ObjectNode secret = Json.object();
        secret.putObject("metadata").put("name", SECRET);

        Reply reply = cluster.send(Call.post(secrets, KeySecret.fill(secret, KeySecret.newKey())), deadline);
        return (reply.conflict() ? cluster.send(Call.get(secrets + "/" + SECRET), deadline) : reply).orThrow();
    }
}

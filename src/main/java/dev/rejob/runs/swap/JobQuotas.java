package dev.rejob.runs.swap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Quotas on the number of Jobs. The API server words a refusal by one, but gives it no reason code of its own. */
final class JobQuotas {
    private static final String JOBS = "count/jobs.batch";
    private static final Pattern REFUSAL = Pattern.compile("exceeded quota: [^,]+, requested: count/jobs\\.batch=1,"
            + " used: count/jobs\\.batch=(\\w+), limited: count/jobs\\.batch=(\\w+)$");

    private JobQuotas() {}

    /** Quota is the last step of admission, so everything else has passed. */
    static boolean refused(Reply reply) {
        return reply.code() == 403 && REFUSAL.matcher(reply.message()).find();
    }

    /** Whether the quota that refused is at its limit and not over it, so that deleting one Job makes room there. */
    static boolean justFull(Reply reply) {
        Matcher matcher = REFUSAL.matcher(reply.message());
        return matcher.find() && matcher.group(1).equals(matcher.group(2));
    }

    /** Describes a quota that deleting one Job would leave full. A refusal names only one of several, at random. */
    static Optional<String> overdrawn(Cluster cluster, String namespace, Deadline deadline) {
        List<String> found = new ArrayList<>();
        cluster.list(Call.get(ApiResource.QUOTAS.in(namespace)), deadline, quota -> {
            JsonNode used = quota.at("/status/used").path(JOBS);
            // A limit that was just lowered is in the spec before it is in the status.
            Stream.of("/spec/hard", "/status/hard")
                    .map(part -> quota.at(part).path(JOBS))
                    .filter(limit -> limit.isTextual() && used.isTextual() && amount(used) > amount(limit))
                    .forEach(limit -> found.add("exceeded quota: %s, used: %s=%s, limited: %s=%s"
                            .formatted(
                                    Json.text(quota.at("/metadata/name")), JOBS, used.asText(), JOBS, limit.asText())));
        });
        return found.stream().findFirst();
    }

    private static long amount(JsonNode quantity) {
        return new Quantity(quantity.asText()).getNumericalAmount().longValue();
    }
}

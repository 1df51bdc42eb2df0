package dev.rejob.admission.controller;

import dev.rejob.admission.wire.AddressProbe;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.Cluster;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Sends the {@link AddressProbe}, and reports on the results. */
public final class AddressProber {
    private static final Logger LOG = Logger.getLogger(AddressProber.class);

    /** More than the registration gives the webhook. */
    private static final Duration TIMEOUT = Duration.ofSeconds(9);

    private final Cluster cluster;
    private final Call call;
    private final Counter answered;
    private final Counter failed;
    private volatile String lastFault = "";

    /** The cluster must use each connection once, or all probes would go to the same one of several API servers. */
    public AddressProber(Cluster cluster, String namespace, MeterRegistry meters) {
        this.cluster = cluster;
        this.call = Call.post(ApiResource.EVENTS.in(namespace), AddressProbe.event(namespace))
                .with("fieldManager", AddressProbe.FIELD_MANAGER)
                .dryRun();
        this.answered = counter(meters, "ok");
        this.failed = counter(meters, "error");
    }

    /** One address that an API server calls from, or none if the dry run did not reach the webhook. */
    public Optional<String> probe() {
        try {
            Reply reply = cluster.send(call, Deadline.after(TIMEOUT));
            Optional<String> address = AddressProbe.address(reply.message());
            if (address.isEmpty()) {
                return failure("the entry %s did not answer a dry run (%s)"
                        .formatted(AddressProbe.ENTRY, Text.clip(new Redactor().report(reply.message()), 300)));
            }
            answered.increment();
            lastFault = "";
            return address;
        } catch (ClusterException e) {
            return failure(String.valueOf(e.getMessage()));
        }
    }

    private Optional<String> failure(String fault) {
        failed.increment();
        if (!fault.equals(lastFault)) {
            LOG.warnf("The API server's address could not be learned: %s", fault);
        }
        lastFault = fault;
        return Optional.empty();
    }

    private static Counter counter(MeterRegistry meters, String result) {
        return Counter.builder("rejob.caller.probes")
                .description("Dry runs sent to learn the addresses that the API server calls from")
                .tag("result", result)
                .register(meters);
    }
}

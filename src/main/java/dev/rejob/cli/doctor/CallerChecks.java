package dev.rejob.cli.doctor;

import dev.rejob.admission.wire.AddressWarnings;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.core.diff.Text;
import io.smallrye.common.net.Inet;
import java.net.InetAddress;
import java.util.List;

/** Whether Rejob knows the API server when it calls, and by what. */
record CallerChecks(Installed installed, Probes probes) {
    private static final String REFUSES =
            "Rejob cannot tell that requests come from the API server, so it refuses changes and skips nothing.";

    List<Diagnosis> run() {
        Registration registration = installed.registration();
        boolean maybeSecret = registration.hasPathSecret() || !registration.readable();
        List<String> warnings =
                probes.results().flatMap(result -> result.warnings().stream()).toList();
        if (probes.results().anyMatch(result -> result.kind() == ProbeResult.Kind.UNVERIFIED)) {
            return List.of(AddressWarnings.unknownIn(warnings)
                    .map(this::unknownAddress)
                    .orElseGet(() -> noCredential(maybeSecret)));
        }
        if (!probes.answered()) {
            return List.of();
        }
        String means = registration.hasPathSecret() ? ", which has the path secret" : " by its client certificate";
        Diagnosis recognised =
                Topic.CALLER.ok("Rejob recognises the API server" + (registration.readable() ? means : "") + ".");
        List<String> addresses = AddressWarnings.knownIn(warnings);
        return maybeSecret && !addresses.isEmpty() ? List.of(recognised, known(addresses)) : List.of(recognised);
    }

    private Diagnosis known(List<String> addresses) {
        String text = "It takes that secret only from " + Text.clip(String.join(", ", addresses), 1000) + ".";
        boolean inPod =
                installed.registration().readable() && !installed.registration().external();
        if (inPod && addresses.stream().anyMatch(CallerChecks::loopback)) {
            return Topic.CALLER.warning(
                    text
                            + " A loopback address is that of a proxy in the pod or on its node, which others may use too.",
                    "Keep the webhook's port out of the service mesh, or set the chart value callerCheck.clientCertificate.");
        }
        return Topic.CALLER.ok(text);
    }

    private Diagnosis unknownAddress(String address) {
        return Topic.CALLER.failed(
                REFUSES + " The dry run came from " + Text.clip(address, 64) + ", which Rejob has not learned.",
                "If Rejob cannot reach this API server, add its range to the chart value callerCheck.trustedRanges. Any other cause is in the log:  "
                        + installed.controllerLog());
    }

    private static Diagnosis noCredential(boolean hasSecret) {
        return Topic.CALLER.failed(
                REFUSES + (hasSecret ? "" : " The registration has no path secret."),
                "The controller writes the secret within seconds, if it may patch " + Installation.REGISTRATION
                        + " and nothing erases it again. With a client certificate, check the chart values under callerCheck.");
    }

    private static boolean loopback(String address) {
        InetAddress parsed = Inet.parseInetAddress(address);
        return parsed != null && parsed.isLoopbackAddress();
    }
}

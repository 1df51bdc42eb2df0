package dev.rejob.cli.doctor;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import java.util.ArrayList;
import java.util.List;

/** Whether requests reach Rejob and are trusted, by the probes. */
record PathChecks(Installed installed, Probes probes) {
    List<Diagnosis> run() {
        boolean leftOut =
                probes.controllerInfo().filter(said -> !said.covered()).isPresent();
        if (leftOut || !installed.covers(probes.namespace())) {
            return List.of(Topic.PATH.failed(
                    "Rejob leaves out namespace " + probes.namespace() + ", so no policy holds there.",
                    "See the chart values excludedNamespaces and coverKubeSystem, or give another namespace with -n."));
        }
        List<Diagnosis> found = new ArrayList<>();
        found.add(judge("A dry-run create in namespace " + probes.namespace(), probes.create()));
        found.add(probes.update()
                .map(result -> judge("A dry-run update of Job " + probes.updated(), result))
                .orElseGet(this::untriedUpdate));
        found.addAll(new CallerChecks(installed, probes).run());
        if (probes.audit(installed).orElse(false)) {
            found.add(Topic.PATH.warning(
                    "Rejob is in audit: it reports what it would do, and changes nothing.",
                    "See what that is with rejob scan -A. To enforce it, set the chart value audit to false."));
        }
        return found;
    }

    private Diagnosis judge(String probe, ProbeResult result) {
        return switch (result.kind()) {
            case ANSWERED -> Topic.PATH.ok(probe + " was answered by Rejob's controller.");
            case UNVERIFIED ->
                Topic.PATH.failed(probe + " reached Rejob, which did not trust it.", "See the caller check.");
            case NO_CONTROLLER ->
                Topic.PATH.failed(
                        probe + " reached the webhook, but its controller gave no decision.",
                        "See why:  " + installed.controllerLog());
            case BUSY ->
                Topic.PATH.warning(
                        probe + " reached Rejob, which was too busy for it.",
                        "Try again. If it lasts, raise the chart value replicas.");
            case GUARDED ->
                Topic.PATH.failed(
                        probe + " reached only a guard, so the entry " + Registration.UPDATES
                                + " failed or did not match.",
                        Installed.REINSTALL);
            case BYPASSED -> bypassed(probe, result);
            case STOPPED ->
                Topic.PATH.unknown(
                        probe + " was refused, perhaps before Rejob's turn: " + result.detail(),
                        "Give -n with a namespace in which you may deploy Jobs.");
        };
    }

    private Diagnosis bypassed(String probe, ProbeResult result) {
        String remedy = result.detail().contains("x509") || result.detail().contains("tls:")
                ? "The API server does not trust the webhook's certificate. Make the caBundle that of its issuer."
                : "Check that Rejob runs, that the API server can reach it (chart values ports.https, hostNetwork and networkPolicy), and the selectors of "
                        + Installation.REGISTRATION + ". The API server logs each call that fails.";
        return Topic.PATH.failed(
                probe + " got no answer from Rejob" + (result.detail().isEmpty() ? "." : ": " + result.detail()),
                remedy);
    }

    /** The entry for updates is as good as the one for creates if it calls the same place in the same way. */
    private Diagnosis untriedUpdate() {
        String untried = "No update was tried, since " + probes.updated() + ".";
        Registration registration = installed.registration();
        if (probes.answered() && registration.readable() && registration.callsLikeUpdates(Registration.CREATES)) {
            return Topic.PATH.ok(untried + " Its entry has the same address, path and CA.");
        }
        return Topic.PATH.unknown(untried, "");
    }
}

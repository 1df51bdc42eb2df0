package dev.rejob.cli.doctor;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import java.util.ArrayList;
import java.util.List;

/** Whether requests reach Rejob and are trusted, by the probes. */
record PathChecks(Installed installed, Probes probes) {
    List<Diagnosis> run() {
        List<Diagnosis> found = new ArrayList<>();
        if (!installed.covers(probes.namespace())
                || probes.controllerInfo()
                        .filter(controllerInfo -> !controllerInfo.covered())
                        .isPresent()) {
            found.add(Diagnosis.failed(
                    Topic.PATH,
                    "Rejob leaves out namespace " + probes.namespace() + ", so no policy holds there.",
                    "See the chart values excludedNamespaces and coverKubeSystem, or give another namespace with -n."));
            return found;
        }
        found.add(judge("A dry-run create in namespace " + probes.namespace(), probes.create()));
        found.add(probes.update()
                .map(result -> judge("A dry-run update of Job " + probes.updated(), result))
                .orElseGet(this::untriedUpdate));
        found.addAll(new CallerChecks(installed, probes).run());
        if (probes.audit(installed).orElse(false)) {
            found.add(Diagnosis.warning(
                    Topic.PATH,
                    "Rejob is in audit: it reports what it would do, and changes nothing.",
                    "See what that is with rejob scan -A. To enforce it, set the chart value audit to false."));
        }
        return found;
    }

    private Diagnosis judge(String probe, ProbeResult result) {
        return switch (result.kind()) {
            case ANSWERED -> Diagnosis.ok(Topic.PATH, probe + " was answered by Rejob's controller.");
            case UNVERIFIED ->
                Diagnosis.failed(
                        Topic.PATH, probe + " reached Rejob, which did not trust it.", "See the caller check.");
            case NO_CONTROLLER ->
                Diagnosis.failed(
                        Topic.PATH,
                        probe + " reached the webhook, but its controller gave no decision.",
                        "See why:  " + installed.controllerLog());
            case BUSY ->
                Diagnosis.warning(
                        Topic.PATH,
                        probe + " reached Rejob, which was too busy for it.",
                        "Try again. If it lasts, raise the chart value replicas.");
            case GUARDED ->
                Diagnosis.failed(
                        Topic.PATH,
                        probe + " reached only a guard, so the entry " + Registration.UPDATES
                                + " failed or did not match.",
                        Installed.REINSTALL);
            case BYPASSED -> bypassed(probe, result);
            case STOPPED ->
                new Diagnosis(
                        Topic.PATH,
                        Level.UNKNOWN,
                        probe + " was refused, perhaps before Rejob's turn: " + result.detail(),
                        "Give -n with a namespace in which you may deploy Jobs.");
        };
    }

    private Diagnosis bypassed(String probe, ProbeResult result) {
        String remedy = result.detail().contains("x509") || result.detail().contains("tls:")
                ? "The API server does not trust the webhook's certificate. Make the caBundle that of its issuer."
                : "Check that Rejob runs, that the API server can reach it (chart values ports.https, hostNetwork and networkPolicy), and the selectors of "
                        + Installation.REGISTRATION + ". The API server logs each call that fails.";
        return Diagnosis.failed(
                Topic.PATH,
                probe + " got no answer from Rejob" + (result.detail().isEmpty() ? "." : ": " + result.detail()),
                remedy);
    }

    /** The entry for updates is as good as the one for creates if it calls the same place in the same way. */
    private Diagnosis untriedUpdate() {
        String untried = "No update was tried, since " + probes.updated() + ".";
        boolean alike = probes.answered()
                && installed
                        .registration()
                        .filter(registration -> registration
                                .client(Registration.UPDATES)
                                .equals(registration.client(Registration.CREATES)))
                        .isPresent();
        if (alike) {
            return Diagnosis.ok(Topic.PATH, untried + " Its entry has the same address, path and CA.");
        }
        return new Diagnosis(Topic.PATH, Level.UNKNOWN, untried, "");
    }
}

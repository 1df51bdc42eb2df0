package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Discovery;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.doctor.Diagnosis.Level;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.decision.Advice;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.runs.backups.RecordHeader;
import dev.rejob.runs.backups.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The result of every check.
 *
 * @param proven whether Rejob's controller answered a dry run
 */
public record Checkup(List<Diagnosis> diagnoses, boolean proven) {
    private static final int OLDEST_KUBERNETES = 30;

    /** The session's namespace is {@code named} if the user asked about that very one. */
    public static Checkup of(Session session, Discovery discovery, boolean named, String ownVersion, Instant now)
            throws InputException {
        Installed installed = Installed.read(session, discovery);
        if (installed.registration().reply().notFound()) {
            return new Checkup(List.of(ObjectChecks.unregistered(installed)), false);
        }
        // Whoever names Rejob's own namespace means the installation.
        boolean oneNamespace = named && !session.namespace().equals(installed.namespace());
        Probes probes = Probes.send(installed, oneNamespace);
        List<Diagnosis> found = Stream.of(
                        new PathChecks(installed, probes).run(),
                        new ObjectChecks(installed, probes).run(),
                        new CertificateChecks(installed, probes, now).run(),
                        new PolicyChecks(installed, probes).run(),
                        new RightsChecks(installed, probes).run(),
                        versions(installed, probes, ownVersion),
                        swaps(installed, oneNamespace, now))
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Diagnosis::topic))
                .toList();
        return new Checkup(found, probes.answered());
    }

    /** Whether Rejob answered a dry run, and no check failed. */
    public boolean healthy() {
        return proven && count(Level.FAILED) == 0;
    }

    public int count(Level level) {
        return (int) diagnoses.stream()
                .filter(diagnosis -> diagnosis.level() == level)
                .count();
    }

    private static List<Diagnosis> versions(Installed installed, Probes probes, String ownVersion) {
        Map<String, String> parts = new LinkedHashMap<>(Map.of("Command line", ownVersion));
        parts.put("chart", installed.registration().version());
        parts.values().removeIf(String::isEmpty);
        probes.controllerInfo().ifPresent(controllerInfo -> parts.put("controller", controllerInfo.version()));
        JsonNode server = installed.session().read("/version").body();
        String text = parts.entrySet().stream()
                        .map(part -> part.getKey() + " " + part.getValue())
                        .collect(Collectors.joining(", "))
                + (server.has("gitVersion") ? "; Kubernetes " + Json.text(server.path("gitVersion")) : "") + ".";
        List<Diagnosis> found = new ArrayList<>();
        boolean agree = Set.copyOf(parts.values()).size() == 1;
        String remedy = "Use one version of Rejob throughout, or check may predict what the controller does not do.";
        found.add(agree ? Topic.VERSIONS.ok(text) : Topic.VERSIONS.warning(text, remedy));
        // Providers write the minor version as "30+".
        String minor = Json.text(server.path("minor")).replaceFirst("\\D.*", "");
        if (minor.matches("\\d{1,4}") && Integer.parseInt(minor) < OLDEST_KUBERNETES) {
            found.add(Topic.VERSIONS.failed(
                    "Rejob needs Kubernetes 1." + OLDEST_KUBERNETES + " or later.", "Upgrade the cluster."));
        }
        return found;
    }

    /** Whoever asks about one namespace is not failed for another's missing Job. */
    private static List<Diagnosis> swaps(Installed installed, boolean oneNamespace, Instant now) {
        Session session = installed.session();
        if (!session.may("list", ApiResource.SECRETS, installed.namespace())) {
            return List.of(Topic.SWAPS.forbidden(
                    "list Rejob's records, which are Secrets in namespace " + installed.namespace()));
        }
        List<Diagnosis> found = new Records(session.cluster(), installed.namespace())
                .open(Session.deadline()).stream()
                        .filter(record -> record.state() == RecordHeader.State.UNFINISHED
                                || record.deadline().isBefore(now))
                        .map(record -> unfinished(
                                record, oneNamespace && !record.namespace().equals(session.namespace()), now))
                        .toList();
        return found.isEmpty() ? List.of(Topic.SWAPS.ok("None is unfinished.")) : found;
    }

    private static Diagnosis unfinished(RecordHeader record, boolean elsewhere, Instant now) {
        String job = "Job " + record.namespace() + "/" + record.job();

        String ago = Text.age(Duration.between(record.time(), now)) + " ago";
        if (record.state() == RecordHeader.State.INTERRUPTING) {
            return Topic.SWAPS.warning(
                    job + " was suspended for a deploy " + ago + ", and has not been resumed.",
                    "The controller does that within seconds, once it runs.");
        }
        return new Diagnosis(
                Topic.SWAPS,
                elsewhere ? Level.WARNING : Level.FAILED,
                job + (record.state() == RecordHeader.State.UNFINISHED ? " is" : " may be") + " missing: its swap of "
                        + ago + " did not finish"
                        + (record.failure().isEmpty() ? "." : ": " + Text.clip(record.failure(), 300)),
                "Deploy again, or run:  " + Advice.rejob("restore", record.namespace(), record.job())
                        + "  If it is not wanted back:  " + Advice.rejob("dismiss", record.namespace(), record.job()));
    }
}

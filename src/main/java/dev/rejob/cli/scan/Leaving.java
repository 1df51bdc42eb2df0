package dev.rejob.cli.scan;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.manifest.Deploy;
import dev.rejob.cli.memory.RememberedRuns;
import dev.rejob.cli.output.Terminal;
import dev.rejob.cli.scan.Dependence.WithoutRejob;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Settings;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.run.RunKey;
import dev.rejob.core.run.RunMemory;
import dev.rejob.runs.JobRuns;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code rejob scan --leaving}: the Jobs whose next deploy depends on Rejob. */
final class Leaving {
    private record Document(List<Entry> jobs) {}

    private record Entry(
            String namespace, String name, @JsonUnwrapped Dependence dependence) {}

    private final Session session;
    private final Installation installation;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<RunKey> keys = new HashSet<>();

    Leaving(Session session, Installation installation) {
        this.session = session;
        this.installation = installation;
    }

    /** A Job of the cluster, or one without a uid that only its Helm release has. */
    void add(Job job, Optional<ReleaseJob> stored) {
        Subject subject = session.subject(job);
        Settings settings = installation.policy().resolve(subject);
        keys.add(RunKey.of(job, settings));
        if (job.controller().isPresent() || installation.excluded().contains(job.namespace())) {
            return;
        }
        boolean guessed = session.policyUnknown()
                || installation.presence() == Installation.Presence.ABSENT
                || installation.anyRule(match -> match.namesRequesters() && match.selects(subject));
        Optional<Dependence> found = job.uid().isEmpty()
                ? stored.filter(absent -> settings.run().remembers() && !absent.installOnly())
                        .map(absent -> Dependence.ofCreate(settings.run().once()))
                : Dependence.of(job, manifest(job, stored), settings, guessed);
        found.ifPresent(dependence -> entries.add(new Entry(job.namespace(), job.nameOrPrefix(), dependence)));
    }

    private static Optional<Job> manifest(Job job, Optional<ReleaseJob> stored) {
        return stored.map(ReleaseJob::job)
                .filter(released -> released.name().equals(job.name()))
                .or(() -> Deploy.lastApplied(job) instanceof ObjectNode applied && applied.has("spec")
                        ? Optional.of(new Job(applied))
                        : Optional.empty());
    }

    /** After the last Job of that namespace, or of all. */
    void report(String namespace, Terminal terminal, boolean json) {
        addVanished(namespace);
        entries.sort(Comparator.comparing(Entry::namespace).thenComparing(Entry::name));
        if (json) {
            terminal.document(session.notes(), new Document(entries));
        } else {
            print(terminal.out());
            terminal.notes(session.notes());
        }
    }

    /** Only its JobRun tells of a Job that is gone and is in no Helm release. */
    private void addVanished(String namespace) {
        RememberedRuns runs = new RememberedRuns(session);
        if (!runs.may("list", namespace)) {
            session.note("You may not list JobRuns, so Jobs that are gone and in no Helm release are left out.");
        }
        for (JobRuns.Stored stored : runs.in(namespace)) {
            RunKey key = stored.key();
            RunMemory memory = stored.memory();
            if (!keys.contains(key) && (memory.once() || memory.skips().count() > 0)) {
                entries.add(new Entry(key.namespace(), key.key(), Dependence.ofCreate(memory.once())));
            }
        }
    }

    /** A shell script. It deletes a Job only if that is sure to fail a deploy, and may run again. */
    private void print(PrintWriter out) {
        out.println(
                "# Jobs whose next deploy depends on Rejob: " + entries.size() + ". A Job that you delete runs again.");
        for (Entry entry : entries) {
            Dependence dependence = entry.dependence();
            String outcome = dependence.withoutRejob().toString().replace('-', ' ');
            out.println();
            out.println(Text.plain("# %s/%s (%s): without Rejob, its next deploy %s."
                    .formatted(entry.namespace(), entry.name(), dependence.because(), outcome)));
            if (dependence.once()) {
                out.println("# It is to run once. Take it out of its manifests first.");
            }
            if (dependence.withoutRejob() != WithoutRejob.RUNS_IT_AGAIN) {
                out.printf(
                        "%skubectl -n %s delete job %s%n",
                        dependence.withoutRejob() == WithoutRejob.FAILS && !dependence.once() ? "" : "# ",
                        Text.shellWord(entry.namespace()),
                        Text.shellWord(entry.name()));
            }
        }
    }
}

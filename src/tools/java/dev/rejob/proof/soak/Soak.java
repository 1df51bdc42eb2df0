package dev.rejob.proof.soak;

import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.ControlPlane;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Replica;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * {@code scripts/soak} upgrades six Jobs from eight clients, through two replicas, with the requests of kubectl and
 * Helm. A client whose deploy fails restores the Job if it is missing, and deploys again. Pods are queued for up to 3
 * s, and a deletion does not stop them early. Meanwhile:
 * <ul>
 *   <li>Rejob's processes are killed, at random or just as a Job is deleted, and so is the API server;
 *   <li>admission policies and quotas refuse creates, before and after the dry run;
 *   <li>bursts change 100 Jobs at once.
 * </ul>
 *
 * <p>Watches on Jobs, pods and Events count these faults, and {@code LedgerTest} shows that each count can rise:
 * <ul>
 *   <li>a double run, or old and new pods that overlap;
 *   <li>a success whose Job was never stored or has another image;
 *   <li>a new Job without a pod;
 *   <li>a Job deleted without a record, or missing at the end;
 *   <li>a Job missing with no cause given, or after a refusal that a dry run could foresee;
 *   <li>Kubernetes' own 422 while Rejob was up.
 * </ul>
 *
 * <p>Two things are counted apart: a second pod that Kubernetes itself makes as its API server dies, and a Job that a
 * client creates beside the old pod in the middle of a swap.
 */
@CommandLine.Command(
        name = "scripts/soak",
        showDefaultValues = true,
        description =
                "Upgrades Jobs through two replicas amid kills, refused creates, quotas, API server restarts and bursts.")
public final class Soak implements Callable<Integer> {
    /** The API server speaks HTTP/2 only to loopback webhooks, and its one connection would leave a replica idle. */
    private static final String JAVA_OPTIONS = "-Dquarkus.http.http2=false";

    @Option(names = "--upgrades", paramLabel = "N", description = "How many upgrades must succeed, at least.")
    int upgrades = 1000;

    @Option(names = "--kill-every", paramLabel = "N", description = "The mean number of upgrades between kills.")
    int killEvery = 40;

    @Option(names = "--burst", paramLabel = "N", description = "How many Jobs a burst changes at once.")
    int burst = 100;

    @Option(names = "--minutes", paramLabel = "N", description = "Fail if the upgrades take longer.")
    int minutes = 45;

    @Option(
            names = "--seed",
            description = "Decides the order of the acts, the kills and the pauses. Timing still varies.")
    long seed = 1;

    @Option(names = "--kubernetes", paramLabel = "VERSION", description = "One of ${COMPLETION-CANDIDATES}.")
    ControlPlane.Version version = ControlPlane.Version.V1_34;

    public static void main(String[] arguments) {
        Script.run(new Soak(), arguments);
    }

    @Override
    public Integer call() {
        if (upgrades < 1 || killEvery < 1 || burst < 1 || minutes < 1) {
            System.err.println("--upgrades, --kill-every, --burst and --minutes must be at least 1.");
            return 2;
        }
        try (Sandbox sandbox = start();
                Run run = new Run(
                        sandbox, seed, new Programme(upgrades, killEvery, burst), Duration.ofMinutes(minutes))) {
            Instant start = Instant.now();
            boolean complete = run.run();
            print(Duration.between(start, Instant.now()).toSeconds(), "seconds");
            return report(run, sandbox, complete) ? 0 : 1;
        }
    }

    private Sandbox start() {
        return Sandbox.builder()
                .controlPlane(ControlPlane.builder().version(version))
                .replicas(2)
                // The brake would take this for a loop, and pods here run for under a second.
                .set("swapLimit=100000", "swapWindow=1m", "waitLimit=10s")
                .launcher(Command.of(Project.LAUNCHER).env("REJOB_JAVA_OPTIONS", JAVA_OPTIONS))
                .start();
    }

    private boolean report(Run run, Sandbox sandbox, boolean complete) {
        System.out.print(run.tally);
        for (Replica replica : sandbox.replicas()) {
            print(
                    swaps(replica),
                    "swaps reported by replica " + sandbox.replicas().indexOf(replica));
        }
        print(run.ledger.jobsCreated(), "Jobs created");
        print(run.ledger.podsStarted(), "pods started");
        print(run.ledger.twinPodsExcused(), "Jobs to which Kubernetes gave a second pod as its API server was killed");
        print(
                run.ledger.overlapsByClients(),
                "Jobs that a client created in the middle of a swap, beside a pod of the old Job");
        System.out.println();
        Map<Ledger.Fault, List<String>> faults = run.ledger.faults();
        faults.forEach((fault, cases) -> {
            print(cases.size(), fault.label);
            cases.stream().limit(10).forEach(detail -> System.out.println("         " + detail));
        });
        if (!complete) {
            System.out.println("The time ran out before every upgrade had succeeded.");
        }
        System.out.println("Logs: " + sandbox.webhook().logFile().getParent());
        return complete && faults.values().stream().allMatch(List::isEmpty);
    }

    private static long swaps(Replica replica) {
        return replica.controller()
                .log()
                .lines()
                .filter(line -> line.contains("\"outcome\":\"recreated\""))
                .count();
    }

    private static void print(long count, String what) {
        System.out.printf("%7d  %s%n", count, what);
    }
}

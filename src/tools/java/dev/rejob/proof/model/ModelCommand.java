package dev.rejob.proof.model;

import dev.rejob.proof.Tally;
import dev.rejob.proof.model.ModelLane.Weather;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Script;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code scripts/model}. */
@CommandLine.Command(
        name = "scripts/model",
        showDefaultValues = true,
        description =
                "Plays random creates, updates, deletes, failures, TTLs, outages and kills against a model of run memory.")
public final class ModelCommand implements Callable<Integer> {
    private static final int LANES = 8;

    @Option(names = "--steps", paramLabel = "N", description = "How many, over all keys.")
    int steps = 2000;

    @Option(names = "--outage-every", paramLabel = "N", description = "The number of steps from one kill to the next.")
    int outageEvery = 120;

    @Option(names = "--seed", description = "Decides the steps. Timing still varies.")
    long seed = 1;

    final Tally tally = new Tally();

    public static void main(String[] arguments) {
        Script.run(new ModelCommand(), arguments);
    }

    @Override
    public Integer call() {
        try (Sandbox sandbox = Sandbox.builder().set("swapLimit=100000").start()) {
            List<String> faults = play(sandbox);
            System.out.print(tally);
            faults.forEach(System.out::println);
            System.out.printf(
                    "%d faults. Logs: %s%n",
                    faults.size(), sandbox.controller().logFile().getParent());
            return faults.isEmpty() ? 0 : 1;
        }
    }

    List<String> play(Sandbox sandbox) {
        Random random = new Random(seed);
        List<ModelLane> lanes = IntStream.range(0, LANES)
                .mapToObj(number -> new ModelLane(sandbox.namespace(), number, seed, tally))
                .toList();
        int period = Math.max(2, outageEvery / LANES);
        int downFor = 0;
        for (int round = 1; round <= steps / LANES; round++) {
            Weather weather =
                    downFor > 0 ? Weather.DOWN : round % period == period / 2 ? Weather.KILLED_MIDWAY : Weather.UP;
            var running = lanes.stream()
                    .map(lane -> CompletableFuture.runAsync(() -> lane.step(weather), task -> new Thread(task).start()))
                    .toList();
            if (weather == Weather.KILLED_MIDWAY) {
                Wait.sleep(Duration.ofMillis(random.nextInt(300)));
                List<Server> victims = List.of(
                                sandbox.servers(), List.of(sandbox.webhook()), List.of(sandbox.controller()))
                        .get(random.nextInt(3));
                victims.forEach(Server::kill);
                downFor = 1 + random.nextInt(5);
                tally.add("kills");
            }
            running.forEach(CompletableFuture::join);
            tally.add("steps " + (weather == Weather.UP ? "with Rejob up" : "in an outage"), LANES);
            if (weather != Weather.UP && --downFor == 0) {
                sandbox.start();
            }
        }
        return lanes.stream().flatMap(lane -> lane.faults().stream()).toList();
    }
}

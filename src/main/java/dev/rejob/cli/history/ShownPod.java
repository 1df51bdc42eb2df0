package dev.rejob.cli.history;

import dev.rejob.cli.access.Session;
import dev.rejob.core.diff.Redactor;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.run.RunResult;
import dev.rejob.kube.Lazy;
import dev.rejob.runs.JobMasks;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** How a pod ended, with its containers' messages masked. */
public record ShownPod(String name, Pod.State state, String reason, List<Pod.Exit> exits) {
    private static final int MESSAGE_LINES = 20;

    public static List<ShownPod> of(Session session, Job job, List<Pod> pods) {
        Supplier<Redactor> masks = new Lazy<>(() -> new JobMasks(session.cluster(), Session.deadline()).of(job));
        UnaryOperator<String> mask =
                message -> message.isEmpty() ? message : masks.get().message(message);
        UnaryOperator<Pod.Exit> masked =
                exit -> new Pod.Exit(exit.container(), exit.code(), exit.reason(), mask.apply(exit.message()));
        return pods.stream()
                .map(pod -> new ShownPod(
                        pod.name(),
                        pod.state(),
                        pod.reason(),
                        pod.exits().stream().map(masked).toList()))
                .toList();
    }

    public Stream<String> lines() {
        Stream<String> lines = exits.isEmpty()
                ? Stream.of("pod " + name + ": " + state + (reason.isEmpty() ? "" : " (" + reason + ")"))
                : exits.stream()
                        .flatMap(exit -> Stream.concat(
                                Stream.of("pod " + name + ", " + RunResult.Exit.of(exit)), quoted(exit.message())));
        return lines.map(Text::plain);
    }

    /** The last lines of what a container wrote, which is where its error is. */
    static Stream<String> quoted(String text) {
        long earlier = Math.max(0, text.lines().count() - MESSAGE_LINES);
        return Stream.concat(
                earlier > 0 ? Stream.of("  (" + Text.count((int) earlier, "earlier line") + ")") : Stream.empty(),
                text.lines().skip(earlier).map(line -> "  | " + line));
    }
}

package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.run.AwaitedRun.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwaitedRunTest {
    private static final Instant START = Instant.parse("2026-01-01T12:00:00Z");

    private RunMemory memory = RunMemory.blank("migrate", "id");
    private int jobs;

    /**
     * A history is steps, oldest first. Each is an image, perhaps with a token, and what became of it. "lost" says that the run
     * found the data gone, and a number repeats the step. A skip stands for the first run.
     */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            nothing is known                           |                                        |    |   | PENDING
            a success                                  | v1 ok                                  | v1 |   | DONE
            the new pod comes before its Job           | v1 ok                                  | v2 |   | PENDING
            its run goes on                            | v1 ok, v2 running                      | v2 |   | PENDING
            its run has failed                         | v1 ok, v2 failed                       | v2 |   | FAILED
            its retry has succeeded                    | v1 failed, v1 ok                       | v1 |   | DONE
            its retry is admitted                      | v1 failed, v1 admitted                 | v1 |   | PENDING
            the same image is admitted again           | v1 ok, v1 admitted                     | v1 |   | PENDING
            the same image runs again                  | v1 ok, v1 running                      | v1 |   | PENDING
            the same image has failed since            | v1 ok, v1 failed                       | v1 |   | FAILED
            and another version has come after that    | v1 ok, v1 failed, v2 ok                | v1 |   | FAILED
            the same image was stopped since           | v1 ok, v1 stopped                      | v1 |   | FAILED
            an old pod while the next run is admitted  | v1 ok, v2 admitted                     | v1 |   | DONE
            an old pod while it goes on                | v1 ok, v2 running                      | v1 |   | DONE
            an old pod after it has failed             | v1 ok, v2 failed                       | v1 |   | DONE
            an old pod after many failures             | v1 ok, v2 failed 30                    | v1 |   | DONE
            an old pod after it has succeeded          | v1 ok, v2 ok                           | v1 |   | DONE
            no image, and the latest has failed        | v1 ok, v2 failed                       |    |   | FAILED
            no image, and a run is admitted            | v1 ok, v2 admitted                     |    |   | PENDING
            no image, and the latest has succeeded     | v1 failed, v2 ok                       |    |   | DONE
            a new token comes before its Job           | v1#a ok                                |    | b | PENDING
            a new token's run has failed               | v1#a ok, v1#b failed                   |    | b | FAILED
            an old token while the new one's is failing| v1#a ok, v1#b failed 30                |    | a | DONE
            the same token has failed since            | v1#a ok, v1#a failed                   |    | a | FAILED
            a token, but with another image            | v1#a ok                                | v2 | a | PENDING
            an old token after a new volume            | v1#a ok, v1#b failed lost              |    | a | FAILED
            and after many more failures               | v1#a ok, v1#b failed lost 30           |    | a | FAILED
            an old image while a new volume is filled  | v1 ok, v2 running lost                 | v1 |   | FAILED
            before it is known whether the data is lost| v1#a ok, v1#b admitted lost            |    | a | PENDING
            a success on the volume before             | v2 ok, v1 ok lost                      | v2 |   | FAILED
            the run that filled the new volume         | v1 ok, v2 ok lost, v3 failed           | v2 |   | DONE
            a skip                                     | v1 ok, v1 skipped                      | v1 |   | DONE
            a skip under once, with a new image        | v1 ok, v2 skipped                      | v2 |   | DONE
            a skip that carried the token              | v1#a ok, v1#b skipped                  |    | b | DONE
            a failure after a skip                     | v1 ok, v1 skipped, v1 failed           | v1 |   | FAILED
            a new volume after a skip                  | v1 ok, v2 skipped, v3 failed lost      | v2 |   | FAILED
            a revert that is kept                      | v1 ok, v1 failed, v1 skipped           | v1 |   | DONE
            a revert that is kept, and no image        | v1 ok, v2 failed, v1 skipped           |    |   | DONE
            the version that it went back from         | v1 ok, v2 failed, v1 skipped           | v2 |   | FAILED
            """)
    void whichRunCounts(String name, String history, String image, String token, Progress expected) {
        for (boolean named : List.of(true, false)) {
            // Under a blanket, nothing is known of volumes.
            if (named || history == null || !history.contains("lost")) {
                memory = RunMemory.blank("migrate", "id");
                jobs = 0;
                Stream.ofNullable(history)
                        .flatMap(steps -> Stream.of(steps.split(", ")))
                        .forEach(step -> play(step, named));

                assertThat(new AwaitedRun(Optional.ofNullable(image), Optional.ofNullable(token))
                                .in(memory)
                                .progress())
                        .as(named ? "a named Job" : "under a blanket")
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void theCauseOutlastsPodsThatTheJobControllerDeletes() {
        Pod crashing = new Pod(
                "p", Pod.State.STUCK, false, "CrashLoopBackOff", List.of(new Pod.Exit("main", 3, "Error", "private")));
        Pod stuck = new Pod("p", Pod.State.STUCK, false, "ImagePullBackOff", List.of());

        assertThat(textAfter(crashing, "Failed")).endsWith("is Failed (Why); container main: exit code 3 (Error).");
        assertThat(textAfter(stuck, "Failed")).endsWith("is Failed (Why); its pod could not start (ImagePullBackOff).");
        assertThat(textAfter(stuck, "Complete")).isEmpty();
        assertThat(memory.latest().orElseThrow().result().obstacle()).isEmpty();
    }

    private String textAfter(Pod pod, String condition) {
        memory = RunMemory.blank("migrate", "id")
                .withObserved(job("v1", 0, ""), true, JobDetails.NONE, START)
                .withEnding("u0", RunResult.of(RunResult.State.Running, START, List.of(pod)))
                .withObserved(job("v1", 0, condition), true, JobDetails.NONE, START);
        return new AwaitedRun(Optional.empty(), Optional.empty()).in(memory).text();
    }

    private void play(String step, boolean named) {
        String[] words = step.split(" ");
        String last = words[words.length - 1];
        boolean lost = step.contains("lost");
        for (int i = last.matches("\\d+") ? Integer.parseInt(last) : 1; i > 0; i--, jobs++) {
            Instant now = START.plusSeconds(jobs * 10L + 5);
            Job job = job(
                    words[0], jobs, Map.of("ok", "Complete", "failed", "Failed").getOrDefault(words[1], ""));
            if (words[1].equals("admitted")) {
                RunContext occasion = lost ? RunContext.UNSEEN : RunContext.UNSEEN.continuing();
                memory = memory.withAdmitted(
                        RunRequest.of("r", job, now, "", "", RunInputs.of("k", job, text -> text), occasion));
                continue;
            }
            memory = memory.withObserved(
                    words[1].equals("skipped") ? SkipMark.skip(job, "u0", "", "") : job, named, JobDetails.NONE, now);
            if (words[1].equals("stopped")) {
                memory = memory.withEnding(job.uid(), RunResult.of(RunResult.State.Stopped, now));
            }
            if (lost) {
                memory = memory.withStarted(
                        memory.run(job.uid()).orElseThrow().noting(Optional.empty(), Optional.of("Gone.")));
            }
        }
    }

    private static Job job(String version, int number, String condition) {
        String[] parts = version.split("#");
        return JobBuilder.job()
                .image(parts[0])
                .setting("rerun", parts.length > 1 ? parts[1] : "")
                .metadata("{uid: u%d, creationTimestamp: '%s'}".formatted(number, START.plusSeconds(number * 10L)))
                .set(
                        "/status",
                        "{conditions: [{type: '%s', status: 'True', reason: Why, lastTransitionTime: '%s'}]}"
                                .formatted(condition, START.plusSeconds(number * 10L + 5)))
                .document();
    }
}

package dev.rejob.kube;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobsTest {
    @Test
    void aFailedWriteQuotesNoArgument() {
        Jobs jobs =
                new Jobs((call, deadline) -> new Reply(call, 500, Json.object().put("message", "cannot run acme")));
        Job job = JobBuilder.job().args("acme").document();
        Deadline deadline = Deadline.after(Duration.ofMinutes(1));

        for (Reply reply :
                List.of(jobs.create(job, deadline), jobs.tryCreate(job, deadline), jobs.tryUpdate(job, deadline))) {
            assertThatThrownBy(reply::conclusive).hasMessageEndingWith("cannot run ***");
        }
    }
}

package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.Target;
import dev.rejob.kube.Call;
import dev.rejob.kube.Deadline;
import dev.rejob.kube.Reply;
import dev.rejob.kube.Snapshot;
import dev.rejob.sandbox.Trees;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a Job that addresses several Services costs the API server. */
class TargetReaderTest {
    private static final Map<String, String> LISTS = Map.of("services", """
            - {metadata: {name: db, uid: s1}, spec: {selector: {app: db}}}
            - {metadata: {name: cache, uid: s2}, spec: {selector: {app: cache}}}
            - {metadata: {name: legacy, uid: s3}, spec: {}}
            """, "deployments", """
            - {metadata: {name: postgres}, spec: {template: {metadata: {labels: {app: db}}}}}
            - {metadata: {name: redis}, spec: {template: {metadata: {labels: {app: cache, tier: back}}}}}
            - {metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}}}}
            """);

    private final List<String> listed = new ArrayList<>();

    private Reply answer(Call call, Deadline deadline) {
        String resource = call.path().replaceFirst(".*/", "");
        listed.add(resource);
        return new Reply(call, 200, Trees.yaml("items:\n" + LISTS.getOrDefault(resource, "  []")));
    }

    private Target targetOfAJobThatNames(String hosts) {
        Job job = JobBuilder.job()
                .metadata("{namespace: shop}")
                .container("{env: [], args: [" + hosts + "]}")
                .document();
        Snapshot now = Snapshot.now(this::answer, Deadline.after(Duration.ofMinutes(1)));
        return new Installations(new InputReader(now, RunKeySecret.throwaway()), namespace -> false)
                .target(job, IgnoreChanges.NONE, false);
    }

    @Test
    void eachKindOfWorkloadIsListedOnceAndEachServiceGetsItsOwn() {
        Target target = targetOfAJobThatNames("'db:5432', 'cache:6379', 'legacy:80'");

        assertThat(listed).containsOnlyOnce("services", "deployments", "statefulsets", "daemonsets");
        assertThat(target.addressed().get("db").objects()).containsExactly("deployment/postgres");
        assertThat(target.addressed().get("cache").objects()).containsExactly("deployment/redis");
        assertThat(target.addressed().get("legacy").objects()).isEmpty();
    }

    @Test
    void aServiceWithoutASelectorNeedsNoWorkload() {
        assertThat(targetOfAJobThatNames("'legacy:80'").addressed()).containsOnlyKeys("legacy");
        assertThat(listed).containsExactlyInAnyOrder("services", "persistentvolumeclaims", "endpointslices");
    }
}

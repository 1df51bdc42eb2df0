package dev.rejob.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;

/** Creates Jobs under {@code run: when-changed}, and checks what Rejob made of each. */
record RememberedJobs(Namespace namespace) {
    /** It has succeeded and is gone, as a hook would be. */
    static final String DONE = "done";

    static RememberedJobs in(Namespace namespace) {
        BenchJob.addInputs(namespace);
        BenchJob.createFinished(namespace, job(DONE));
        namespace.api().delete(namespace.jobPath(DONE)).orThrow();
        return new RememberedJobs(namespace);
    }

    /** Returns the name of the Job that it leaves. */
    String skip(Samples times) {
        JsonNode created = create(DONE, times);
        Rig.require(created.at("/spec/completions").asInt() == 0, created);
        return DONE;
    }

    void remember(String name, Samples times) {
        JsonNode created = create(name, times);
        Rig.require(created.at("/spec/completions").asInt() == 1, created);
        namespace.api().get(jobRunsPath() + "/" + name).orThrow();
    }

    String jobRunsPath() {
        return "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns";
    }

    private JsonNode create(String name, Samples times) {
        ObjectNode job = job(name);
        Response response = times.time(() -> namespace.api().post(namespace.jobsPath(), job));
        Rig.require(response.orThrow().at("/metadata/annotations").has("rejob.dev/stamp"), response.text());
        return response.json();
    }

    private static ObjectNode job(String name) {
        ObjectNode job = BenchJob.job(name, 1);
        job.withObject("/metadata/annotations").put("rejob.dev/run", "when-changed");
        job.withObject("/spec").put("backoffLimit", 0);
        return job;
    }
}

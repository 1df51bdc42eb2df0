package dev.rejob.proof.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.proof.model.SimulatedPipeline.Twist;
import dev.rejob.sandbox.Trees;
import java.util.Random;

/** Writes a lane's Jobs. The dice give some a TTL, and let some interrupt an earlier run. */
record JobManifests(String namespace, Shape shape, Random random) {
    /** @param token its rerun token, or empty */
    ObjectNode draw(String name, AppVersion release, String token, Twist twist) {
        ObjectNode job = Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: %s}
                spec:
                  backoffLimit: 0
                  completions: 1
                  template:
                    spec:
                      restartPolicy: Never
                      containers:
                        - name: main
                          image: %s
                          envFrom: [{configMapRef: {name: script}}]
                          env: [{name: DB_URL, valueFrom: {secretKeyRef: {name: database, key: url}}}]
                """.formatted(name, release.image()));
        ObjectNode annotations = job.withObject("/metadata/annotations");
        ObjectNode spec = job.withObject("/spec");
        if (!shape.blanket()) {
            annotations.put("rejob.dev/run", shape.setting().run);
        }
        if (shape.revisionNames()) {
            annotations.put("rejob.dev/run-key", SimulatedPipeline.KEY);
        }
        if (shape.hook()) {
            annotations.put("helm.sh/hook", "post-install,post-upgrade");
        } else if (shape.helm()) {
            annotations.put("meta.helm.sh/release-name", "shop").put("meta.helm.sh/release-namespace", namespace);
            job.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "Helm");
        }
        if (!token.isEmpty()) {
            annotations.put("rejob.dev/rerun", token);
        }
        if (!shape.once() && random.nextInt(4) == 0) {
            annotations.put("rejob.dev/when-running", "interrupt");
        }
        if (twist == Twist.RACED || random.nextInt(5) == 0) {
            spec.put("ttlSecondsAfterFinished", 0);
        }
        if (twist == Twist.INVALID) {
            spec.put("parallelism", -1);
        }
        if (twist == Twist.QUEUED) {
            spec.put("suspend", true);
        }
        return job;
    }
}

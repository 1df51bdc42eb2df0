package dev.rejob.core.watch;

import java.util.List;

/** The name of a workload, which outlasts any one object of that name. */
public record WorkloadName(Kind kind, String namespace, String name) {
    public enum Kind {
        JOB("batch/v1", "Job", "jobs"),
        DEPLOYMENT("apps/v1", "Deployment", "deployments"),
        STATEFUL_SET("apps/v1", "StatefulSet", "statefulsets"),
        DAEMON_SET("apps/v1", "DaemonSet", "daemonsets");

        /** The kinds whose pods are meant to stay. */
        public static final List<Kind> LASTING = List.of(DEPLOYMENT, STATEFUL_SET, DAEMON_SET);

        private final String apiVersion;
        private final String word;
        private final String resource;

        Kind(String apiVersion, String word, String resource) {
            this.apiVersion = apiVersion;
            this.word = word;
            this.resource = resource;
        }

        public String apiVersion() {
            return apiVersion;
        }

        public String resource() {
            return resource;
        }

        @Override
        public String toString() {
            return word;
        }
    }

    @Override
    public String toString() {
        return kind + " " + namespace + "/" + name;
    }
}

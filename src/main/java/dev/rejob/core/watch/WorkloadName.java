package dev.rejob.core.watch;

import java.util.List;
import java.util.Locale;

/** The name of a workload, which outlasts any one object of that name. */
public record WorkloadName(Kind kind, String namespace, String name) {
    public enum Kind {
        JOB("Job"),
        DEPLOYMENT("Deployment"),
        STATEFUL_SET("StatefulSet"),
        DAEMON_SET("DaemonSet");

        /** The kinds whose pods are meant to stay. */
        public static final List<Kind> LASTING = List.of(DEPLOYMENT, STATEFUL_SET, DAEMON_SET);

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        public String apiVersion() {
            return this == JOB ? "batch/v1" : "apps/v1";
        }

        public String resource() {
            return word.toLowerCase(Locale.ROOT) + "s";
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

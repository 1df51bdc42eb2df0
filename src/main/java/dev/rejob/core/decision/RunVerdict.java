package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.run.RecordedRun;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Whether a Job may run now. */
public sealed interface RunVerdict {
    <T> T match(Cases<T> cases);

    /** As with {@link Verdict.Cases}, the one way to tell them apart. */
    interface Cases<T> {
        T start(Start start);

        T skip(Skip skip);

        T hold(Hold hold);

        T deny(Deny deny);
    }

    /** Empty unless it runs. */
    default Optional<Start> started() {
        return Optional.empty();
    }

    default boolean skips() {
        return false;
    }

    /** Whether what stands in the way will pass. */
    default boolean waits() {
        return false;
    }

    /** What stands in the way of a run, for a caller that can neither skip nor wait. */
    default Optional<Obstacle> objection() {
        return match(new Cases<>() {
            @Override
            public Optional<Obstacle> start(Start start) {
                return Optional.empty();
            }

            @Override
            public Optional<Obstacle> skip(Skip skip) {
                return Optional.of(new Obstacle(skip.reason().text(), "Deploy again."));
            }

            @Override
            public Optional<Obstacle> hold(Hold hold) {
                return Optional.of(hold.obstacle());
            }

            @Override
            public Optional<Obstacle> deny(Deny deny) {
                return Optional.of(deny.obstacle());
            }
        });
    }

    /**
     * It runs.
     *
     * @param continues it builds on the run before it: in the same installation, and not as a step back
     * @param stopped the earlier Jobs that were suspended for it, and are to stay so
     */
    record Start(Reason reason, boolean continues, List<Job> stopped) implements RunVerdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.start(this);
        }

        @Override
        public Optional<Start> started() {
            return Optional.of(this);
        }
    }

    /** It does not run, and the request succeeds. For an update, the Job stays as it is. */
    record Skip(Reason reason, RecordedRun standsFor) implements RunVerdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.skip(this);
        }

        @Override
        public boolean skips() {
            return true;
        }
    }

    /**
     * It must wait for an earlier run.
     *
     * @param passing the obstacle may well be gone in a moment
     * @param toStop the earlier Jobs to suspend first
     * @param orphans the names of the pods to delete first: their Job is gone, and they have not started
     * @param then what would come of it if nothing were in the way
     */
    record Hold(
            Obstacle obstacle, Duration retryAfter, boolean passing, List<Job> toStop, List<String> orphans, Start then)
            implements RunVerdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.hold(this);
        }

        @Override
        public boolean waits() {
            return true;
        }
    }

    record Deny(Obstacle obstacle) implements RunVerdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.deny(this);
        }
    }
}

package dev.rejob.core.decision;

import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What is to become of an update. */
public sealed interface Verdict {
    <T> T match(Cases<T> cases);

    /** The one way to tell verdicts apart, so that a new kind does not compile until every use has an answer to it. */
    interface Cases<T> {
        T accept(Accept accept);

        T unchanged();

        T newPass();

        T ignore(Ignore ignore);

        T keep(Keep keep);

        T reject(Reject reject);

        T refuse(Refuse refuse);

        T await(Wait wait);

        T recreate(Recreate recreate);
    }

    /**
     * Kubernetes accepts it, or has a better error for it than Rejob.
     *
     * @param accepted what a dry run made of it, if there was one
     */
    record Accept(Optional<Job> accepted) implements Verdict {
        public Accept() {
            this(Optional.empty());
        }

        @Override
        public <T> T match(Cases<T> cases) {
            return cases.accept(this);
        }
    }

    /** The immutable fields differ, but not by the client's doing. They are put back. */
    record Unchanged() implements Verdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.unchanged();
        }
    }

    /** The stored Job is known to have moved on. The API server is to apply the request to it afresh. */
    record NewPass() implements Verdict {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.newPass();
        }
    }

    /** A verdict on a real change. */
    sealed interface Ruling extends Verdict {
        Finding finding();
    }

    record Ignore(Finding finding) implements Ruling {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.ignore(this);
        }
    }

    /** A revert is kept by {@code on-revert}, and not by the mode. */
    record Keep(Finding finding, boolean revert) implements Ruling {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.keep(this);
        }
    }

    /**
     * The 422 that Kubernetes would give, on which force options and operators act.
     *
     * @param obstacle what kept a blanket from replacing the Job
     */
    record Reject(Finding finding, Optional<Obstacle> obstacle) implements Ruling {
        public Reject(Finding finding) {
            this(finding, Optional.empty());
        }

        /** A change that Rejob is unable to make. A blanket must leave it to whoever would act on that 422 without Rejob. */
        public static Ruling orRefuse(Finding finding, Obstacle obstacle) {
            return finding.settings().replacedByBlanket() && finding.token().isEmpty()
                    ? new Reject(finding, Optional.of(obstacle))
                    : new Refuse(finding, obstacle);
        }

        @Override
        public <T> T match(Cases<T> cases) {
            return cases.reject(this);
        }
    }

    record Refuse(Finding finding, Obstacle obstacle) implements Ruling {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.refuse(this);
        }
    }

    /** With {@code interrupt}, the Job is to be suspended first, so that its pods stop */
    record Wait(Finding finding, Obstacle obstacle, Duration retryAfter, boolean interrupt) implements Ruling {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.await(this);
        }
    }

    /**
     * Every check has passed. For a dry run the pods may still be running.
     *
     * @param old the Job to delete, as last read
     * @param revert the fresh Job is one that ran here before
     * @param waitsFor for a dry run, another run under the key that has yet to end
     */
    record Recreate(Finding finding, Job old, Job fresh, List<Pod> pods, boolean revert, Optional<Obstacle> waitsFor)
            implements Ruling {
        @Override
        public <T> T match(Cases<T> cases) {
            return cases.recreate(this);
        }
    }
}

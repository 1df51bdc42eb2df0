package dev.rejob.configwatch;

import java.time.Duration;

/** When to look at a workload again. */
record NextLook(When when, Duration delay) {
    static final NextLook ON_CHANGE = new NextLook(When.ON_CHANGE, Duration.ZERO);
    static final NextLook RETRY = new NextLook(When.RETRY, Duration.ZERO);
    static final NextLook NEVER = new NextLook(When.NEVER, Duration.ZERO);
    static final NextLook LATER = after(Duration.ofMinutes(1));

    enum When {
        /** When it or one of its sources changes. */
        ON_CHANGE,
        /** On a change, and after the delay at the latest. */
        AFTER,
        /** On a change, and after a pause that grows with each retry. */
        RETRY,
        /** It is gone or has opted out. */
        NEVER
    }

    static NextLook after(Duration delay) {
        return new NextLook(When.AFTER, delay);
    }
}

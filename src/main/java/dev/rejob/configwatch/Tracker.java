package dev.rejob.configwatch;

import dev.rejob.core.decision.Rerun;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.WorkQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jboss.logging.Logger;

/** The workloads that have opted in, and when each is next looked at. No two looks at one workload overlap. */
final class Tracker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Tracker.class);

    /** So that one slow swap does not hold up all else. It also bounds the calls and the objects in flight. */
    private static final int THREADS = 4;

    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    private final BiFunction<WorkloadName, WorkloadNotes, NextLook> look;
    private final WorkQueue<WorkloadName> queue = new WorkQueue<>("config-watch-look", THREADS);
    private final Map<WorkloadName, Entry> entries = new HashMap<>();

    private static final class Entry {
        final WorkloadNotes memory = new WorkloadNotes();
        String version = "";

        /** Something has changed since the last look began. */
        boolean wanted;

        /** The last look left something to do, and asked for another. */
        boolean unfinished;

        Duration retry = Duration.ZERO;
    }

    Tracker(BiFunction<WorkloadName, WorkloadNotes, NextLook> look) {
        this.look = look;
    }

    /** A workload that has opted in is at this version. A change of status matters only while something is to do. */
    synchronized void track(WorkloadName target, String version) {
        Entry entry = entries.computeIfAbsent(target, first -> new Entry());
        if (version.isEmpty() || !version.equals(entry.version) || entry.unfinished) {
            entry.version = version;
            wake(target, entry);
        }
    }

    /** A workload may have gone or opted out. */
    synchronized void recheck(WorkloadName target) {
        if (entries.containsKey(target)) {
            track(target, "");
        }
    }

    synchronized void wakeAll(BiPredicate<WorkloadName, WorkloadNotes> which) {
        entries.forEach((target, entry) -> {
            if (which.test(target, entry.memory)) {
                wake(target, entry);
            }
        });
    }

    void changed(ConfigSource source) {
        wakeAll((target, memory) -> memory.sources.contains(source));
    }

    synchronized int size() {
        return entries.size();
    }

    synchronized long failing() {
        return entries.values().stream().filter(entry -> entry.memory.failing).count();
    }

    private void wake(WorkloadName target, Entry entry) {
        entry.wanted = true;
        queue.add(target, Duration.ZERO, () -> visit(target, entry));
    }

    private void visit(WorkloadName target, Entry entry) {
        begin(entry);
        NextLook next;
        try {
            next = look.apply(target, entry.memory);
        } catch (RuntimeException e) {
            LOG.errorf(e, "The configuration of %s will be looked at again", target);
            entry.memory.failing = true;
            next = NextLook.RETRY;
        }
        end(target, entry, next);
    }

    private synchronized void begin(Entry entry) {
        entry.wanted = false;
        entry.unfinished = false;
    }

    private synchronized void end(WorkloadName target, Entry entry, NextLook next) {
        entry.retry = next.equals(NextLook.RETRY)
                ? Collections.min(List.of(entry.retry.multipliedBy(2).plusSeconds(1), LONGEST_RETRY))
                : Duration.ZERO;
        if (entry.wanted) {
            return;
        }
        switch (next.when()) {
            case ON_CHANGE -> {}
            case AFTER -> lookAgain(target, entry, next.delay().plusMillis(1));
            case RETRY -> lookAgain(target, entry, entry.retry);
            case NEVER -> entries.remove(target);
        }
    }

    private void lookAgain(WorkloadName target, Entry entry, Duration delay) {
        entry.unfinished = true;
        queue.add(target, delay, () -> visit(target, entry));
    }

    /** Lets the looks under way finish, since one may be between a delete and its create. */
    @Override
    public void close() {
        queue.close(Rerun.TIME);
    }
}

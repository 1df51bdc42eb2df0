package dev.rejob.configwatch;

import dev.rejob.core.decision.Rerun;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.WorkQueue;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/** The workloads that have opted in, and when each is next looked at. No two looks at one workload overlap. */
final class Tracker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Tracker.class);

    /** So that one slow swap does not hold up all else. It also bounds the calls and the objects in flight. */
    private static final int THREADS = 4;

    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    private final Handler handler;
    private final WorkQueue<WorkloadName> queue = new WorkQueue<>("config-watch-look", THREADS);
    private final Map<WorkloadName, Entry> entries = new HashMap<>();
    private final Map<ConfigSource, Set<Entry>> users = new HashMap<>();

    interface Handler {
        NextLook look(Visit visit);
    }

    /**
     * One look at a workload.
     *
     * @param onlySources nothing but a source may have changed, and nothing was left to do
     * @param askedAt the {@link System#nanoTime} of the last reason for it
     * @param follow takes the sources whose changes are to cause further looks
     */
    record Visit(
            WorkloadName target,
            WorkloadNotes memory,
            boolean onlySources,
            long askedAt,
            Consumer<Set<ConfigSource>> follow) {}

    private static final class Entry {
        final WorkloadName target;
        final WorkloadNotes memory = new WorkloadNotes();
        Set<ConfigSource> sources = Set.of();
        String version = "";

        /** Something has changed since the last look began. */
        boolean wanted;

        /** The last look left something to do, and asked for another. */
        boolean unfinished;

        /** More than a source may have changed. */
        boolean thorough;

        long askedAt;
        Duration retry = Duration.ZERO;

        Entry(WorkloadName target) {
            this.target = target;
        }
    }

    Tracker(Handler handler) {
        this.handler = handler;
    }

    /** A workload that has opted in is at this version. A change of status matters only while something is to do. */
    synchronized void track(WorkloadName target, String version) {
        Entry entry = entries.computeIfAbsent(target, Entry::new);
        if (version.isEmpty() || !version.equals(entry.version) || entry.unfinished) {
            entry.version = version;
            wake(entry, true);
        }
    }

    /** A workload may have gone or opted out. */
    synchronized void recheck(WorkloadName target) {
        if (entries.containsKey(target)) {
            track(target, "");
        }
    }

    synchronized void changed(ConfigSource source) {
        users.getOrDefault(source, Set.of()).forEach(entry -> wake(entry, false));
    }

    synchronized void wakeAll(Predicate<WorkloadName> which, boolean thorough) {
        entries.values().stream().filter(entry -> which.test(entry.target)).forEach(entry -> wake(entry, thorough));
    }

    synchronized int size() {
        return entries.size();
    }

    synchronized long failing() {
        return entries.values().stream().filter(entry -> entry.memory.failing).count();
    }

    private synchronized void wake(Entry entry, boolean thorough) {
        entry.askedAt = System.nanoTime();
        entry.thorough |= thorough;
        entry.wanted = true;
        queue.add(entry.target, Duration.ZERO, () -> visit(entry));
    }

    private void visit(Entry entry) {
        Visit visit = begin(entry);
        NextLook next;
        try {
            next = handler.look(visit);
        } catch (RuntimeException e) {
            LOG.errorf(e, "The configuration of %s will be looked at again", entry.target);
            entry.memory.failing = true;
            next = NextLook.RETRY;
        }
        end(entry, next);
    }

    private synchronized Visit begin(Entry entry) {
        Visit visit = new Visit(
                entry.target, entry.memory, !entry.thorough, entry.askedAt, sources -> follow(entry, sources));
        entry.wanted = false;
        entry.unfinished = false;
        entry.thorough = false;
        return visit;
    }

    private synchronized void end(Entry entry, NextLook next) {
        entry.thorough |= !next.equals(NextLook.ON_CHANGE);
        entry.retry = next.equals(NextLook.RETRY)
                ? Collections.min(List.of(entry.retry.multipliedBy(2).plusSeconds(1), LONGEST_RETRY))
                : Duration.ZERO;
        if (entry.wanted) {
            return;
        }
        switch (next.when()) {
            case ON_CHANGE -> {}
            case AFTER -> lookAgain(entry, next.delay().plusMillis(1));
            case RETRY -> lookAgain(entry, entry.retry);
            case NEVER -> {
                follow(entry, Set.of());
                entries.remove(entry.target);
            }
        }
    }

    private void lookAgain(Entry entry, Duration delay) {
        entry.unfinished = true;
        queue.add(entry.target, delay, () -> visit(entry));
    }

    private synchronized void follow(Entry entry, Set<ConfigSource> sources) {
        for (ConfigSource source : entry.sources) {
            users.computeIfPresent(source, (same, its) -> its.remove(entry) && its.isEmpty() ? null : its);
        }
        sources.forEach(
                source -> users.computeIfAbsent(source, same -> new HashSet<>()).add(entry));
        entry.sources = sources;
    }

    /** Lets the looks under way finish, since one may be between a delete and its create. */
    @Override
    public void close() {
        queue.close(Rerun.TIME);
    }
}

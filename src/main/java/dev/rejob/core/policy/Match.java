package dev.rejob.core.policy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Which workloads and requesters a rule is for. Every criterion that is given must hold: one glob of each list, and all of
 * the labels.
 */
public record Match(
        List<String> kinds,
        List<Glob> namespaces,
        List<Glob> names,
        Map<String, Glob> labels,
        List<Glob> helmReleases,
        List<Glob> users,
        List<Glob> groups) {

    public static final Match ALL =
            new Match(List.of(), List.of(), List.of(), Map.of(), List.of(), List.of(), List.of());

    public Match {
        kinds = List.copyOf(kinds);
        namespaces = List.copyOf(namespaces);
        names = List.copyOf(names);
        labels = Map.copyOf(labels);
        helmReleases = List.copyOf(helmReleases);
        users = List.copyOf(users);
        groups = List.copyOf(groups);
    }

    /** Whether the answer depends on who deploys. */
    public boolean namesRequesters() {
        return !users.isEmpty() || !groups.isEmpty();
    }

    /** A pattern of wildcards alone, such as {@code *}, picks no Job in particular. */
    public boolean picksByNameOrLabel() {
        return !labels.isEmpty()
                || (!names.isEmpty()
                        && names.stream().noneMatch(glob -> glob.pattern().matches("[*?.-]*")));
    }

    /** Whether it can match a Job at all. */
    public boolean includesJobs() {
        return includes(Subject.JOB);
    }

    /** Whether it matches the Job for some requester. */
    public boolean selects(Subject subject) {
        return new Match(kinds, namespaces, names, labels, helmReleases, List.of(), List.of()).matches(subject);
    }

    /**
     * The order of {@link #labels} differs from one process to the next. Without {@link #kinds} the text is that of the
     * versions that had none, so that they agree on the policy's digest.
     */
    String canonical() {
        return (kinds.isEmpty() ? "" : kinds.toString())
                + List.of(namespaces, names, new TreeMap<>(labels), helmReleases, users, groups);
    }

    boolean matches(Subject subject) {
        Requester requester = subject.requester();
        return includes(subject.kind())
                && holds(namespaces, subject.namespace())
                && holds(names, subject.name())
                && holds(helmReleases, subject.helmRelease())
                && holds(users, requester.name())
                && (groups.isEmpty() || requester.groups().stream().anyMatch(group -> holds(groups, group)))
                && labels.entrySet().stream().allMatch(label -> {
                    String value = subject.labels().get(label.getKey());
                    return value != null && label.getValue().matches(value);
                });
    }

    private boolean includes(String kind) {
        return kinds.isEmpty() || kinds.contains(kind);
    }

    /** An absent value matches no glob, so that {@code helmReleases: ["*"]} means "installed by Helm". */
    private static boolean holds(List<Glob> globs, String value) {
        return globs.isEmpty() || (!value.isEmpty() && globs.stream().anyMatch(glob -> glob.matches(value)));
    }
}

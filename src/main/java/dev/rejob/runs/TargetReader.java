package dev.rejob.runs;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Generated;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.run.Backend;
import dev.rejob.core.run.KnownInstallation;
import dev.rejob.core.run.ObjectRef;
import dev.rejob.core.run.RunInputs;
import dev.rejob.core.run.ServiceName;
import dev.rejob.core.run.Target;
import dev.rejob.core.run.Volumes;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.Use;
import dev.rejob.core.watch.Workload;
import dev.rejob.kube.ForbiddenException;
import dev.rejob.kube.Snapshot;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads what one Job works on. It finds the Services that the Job's spec and configuration name, and then those that the
 * workloads behind them name, since a pooler or an application only stands in front of the database. Used once.
 */
final class TargetReader {
    private static final int MOST_SERVICES = 50;

    private final InputReader inputs;
    private final Snapshot snapshot;
    private final Predicate<String> namespaceExists;
    private final Job job;
    private final IgnoreChanges ignored;
    private final Map<String, NamespaceObjects> namespaces = new ConcurrentHashMap<>();
    private final Map<String, ObjectRef> planned;

    private final Set<String> followed = new HashSet<>();
    private final Map<String, Backend> addressed = new TreeMap<>();

    // The reads that go side by side add to these.
    private final Set<String> mentioned = new ConcurrentSkipListSet<>();
    private final Map<Map.Entry<ConfigSource, Use>, Supplier<String>> contents = new ConcurrentHashMap<>();
    private final Set<String> unreadable = new ConcurrentSkipListSet<>();

    /** The planned Services are taken to be there. */
    TargetReader(Installations reader, Job job, IgnoreChanges ignored, List<ObjectRef> planned) {
        this.inputs = reader.inputs();
        this.snapshot = inputs.snapshot();
        this.namespaceExists = reader.namespaceExists();
        this.job = job;
        this.ignored = ignored;
        this.planned = planned.stream().collect(Collectors.toMap(ObjectRef::name, service -> service));
    }

    /** Also looks behind the Services that an earlier run addressed, whether or not this Job still names them. */
    Target read(Supplier<KnownInstallation> earlier) {
        NamespaceObjects home = objectsOf(job.namespace());
        readConfig(Workload.of(job));
        ServiceName.forEachIn(Generated.immutableFields(job), job.namespace(), this::mention);
        followAddresses();
        // Asked for only now, since the JobRun is being read side by side.
        earlier.get().addressed().forEach(host -> mention(ServiceName.of(host, job.namespace())));
        followAddresses();
        List<ObjectRef> claims = listed(home.claims(), "volume claims");
        List<ObjectRef> services = listed(home.services().map(Map::values), "Services").stream()
                .map(NamespaceObjects.Service::ref)
                .toList();

        Set<String> mounted = Volumes.claims(job.podSpec(), true).collect(Collectors.toSet());
        List<ObjectRef> own = Stream.concat(
                        counted(claims).stream().filter(claim -> mounted.contains(claim.name())),
                        addressed.values().stream().flatMap(backend -> backend.claims().stream()))
                .distinct()
                .toList();
        List<ObjectRef> secrets = earlier.get().makesSecrets() ? listed(home.secrets(), "Secrets") : List.of();
        return new Target(unreadable.stream().findFirst(), home.claims(), own, services, secrets, addressed);
    }

    /** To read what stands behind a Service can bring up more names. */
    private void followAddresses() {
        while (!followed.containsAll(mentioned)) {
            if (mentioned.size() > MOST_SERVICES) {
                unreadable.add("It addresses more than " + MOST_SERVICES + " Services, which is too many to compare.");
                break;
            }
            Map<String, Supplier<Optional<Backend>>> reads = new TreeMap<>();
            List.copyOf(mentioned).stream()
                    .filter(followed::add)
                    .collect(Collectors.groupingBy(
                            host -> ServiceName.of(host, job.namespace()).namespace()))
                    .forEach((namespace, hosts) -> reads.putAll(backends(namespace, hosts)));
            reads.forEach((host, read) -> read.get().ifPresent(backend -> addressed.put(host, backend)));
        }
    }

    /** Notes the name if it is that of a Service. */
    private void mention(ServiceName service) {
        boolean local = service.namespace().equals(job.namespace());
        if (service.namespace().isEmpty()
                || (!local && !namespaceExists.test(service.namespace()))
                || service.equals(ServiceName.API_SERVER)) {
            return;
        }
        if (namespaces.size() > MOST_SERVICES) {
            unreadable.add("It names more than " + MOST_SERVICES + " namespaces, which is too many to compare.");
            return;
        }
        String host = service.seenFrom(job.namespace());
        Optional<Map<String, NamespaceObjects.Service>> all =
                objectsOf(service.namespace()).services();
        boolean exists =
                all.filter(found -> found.containsKey(service.name())).isPresent() || planned.containsKey(host);
        if (exists && !ignored.coversSource("service/" + host)) {
            mentioned.add(host);
        } else if (all.isEmpty() && !local && unreadable.isEmpty() && !ignored.coversSource("service/" + host)) {
            unreadable.add("Rejob may not look for the Service " + Text.clip(host, 127) + ", which it may address.");
        }
    }

    /** Notes the names in what the pods read, and gives a digest of each source that is not ignored. */
    private Map<String, String> readConfig(Workload workload) {
        Map<String, Supplier<String>> reads = new TreeMap<>();
        workload.uses()
                .forEach((source, use) -> reads.put(
                        source.toString(),
                        contents.computeIfAbsent(
                                Map.entry(source, use),
                                unread -> snapshot.cluster().readAhead(() -> content(source, use)))));
        Map<String, String> digests = new TreeMap<>();
        reads.forEach((source, read) -> digests.put(source, read.get()));
        digests.keySet().removeIf(ignored::coversSource);
        return digests;
    }

    private String content(ConfigSource source, Use use) {
        Consumer<String> search = text -> ServiceName.forEachIn(text, source.namespace(), this::mention);
        try {
            return inputs.read(source, use, ignored, search).digest();
        } catch (ForbiddenException noRight) {
            if (!ignored.coversSource(source.toString())) {
                unreadable.add(
                        "Rejob may not read " + Text.clip(source.toString(), 100) + ", which may hold an address.");
            }
            return RunInputs.UNKNOWN;
        }
    }

    /** Begins to read them side by side, with one list of each kind of workload for all. */
    private Map<String, Supplier<Optional<Backend>>> backends(String namespace, List<String> hosts) {
        List<NamespaceObjects.Service> stored =
                hosts.stream().flatMap(host -> service(host).stream()).toList();
        Supplier<Stream<Workload>> workloads = objectsOf(namespace).workloadsBehind(stored);
        return hosts.stream()
                .collect(Collectors.toMap(
                        host -> host, host -> snapshot.cluster().readAhead(() -> backend(host, workloads))));
    }

    private Optional<NamespaceObjects.Service> service(String host) {
        ServiceName name = ServiceName.of(host, job.namespace());
        return objectsOf(name.namespace()).services().map(all -> all.get(name.name()));
    }

    private Optional<Backend> backend(String host, Supplier<Stream<Workload>> workloads) {
        ServiceName name = ServiceName.of(host, job.namespace());
        Optional<NamespaceObjects.Service> stored = service(host);
        if (stored.isEmpty()) {
            return Optional.ofNullable(planned.get(host))
                    .map(service -> new Backend(service.uid(), "", "", "", List.of(), List.of(), List.of(), Set.of()));
        }
        ServiceName.forEachIn(stored.get().externalName(), name.namespace(), this::mention);
        List<ObjectRef> claims = counted(listed(objectsOf(name.namespace()).claims(), "volume claims"));
        try {
            Backend backend = new BackendReader(
                            snapshot, inputs.key(), name.namespace(), stored.get(), claims, workloads, this::follow)
                    .read();
            return Optional.of(name.namespace().equals(job.namespace()) ? backend : backend.elsewhere(host));
        } catch (ForbiddenException noRight) {
            unreadable.add("Rejob may not see what stands behind the Service " + host + ".");
            return Optional.empty();
        }
    }

    private Map<String, String> follow(Workload workload) {
        ServiceName.forEachIn(
                workload.json().at("/spec/template/spec"), workload.target().namespace(), this::mention);
        return readConfig(workload);
    }

    private List<ObjectRef> counted(List<ObjectRef> claims) {
        return Target.without(ignored, "claim/", claims);
    }

    private <T> List<T> listed(Optional<? extends Collection<T>> objects, String kind) {
        if (objects.isEmpty()) {
            unreadable.add("Rejob may not list the " + kind + " of its namespace, or there are too many.");
        }
        return objects.isEmpty() ? List.of() : List.copyOf(objects.get());
    }

    private NamespaceObjects objectsOf(String namespace) {
        return namespaces.computeIfAbsent(namespace, unread -> new NamespaceObjects(snapshot, namespace, inputs.key()));
    }
}

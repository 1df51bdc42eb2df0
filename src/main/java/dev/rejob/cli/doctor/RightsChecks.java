package dev.rejob.cli.doctor;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.watch.WorkloadName;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Right;
import dev.rejob.runs.WatchMarker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether Rejob's service account may do what the chart grants it. */
record RightsChecks(Installed installed, Probes probes) {
    private static final String EVERYWHERE = "";

    List<Diagnosis> run() {
        Requester rejob = Requester.serviceAccount(installed.namespace(), "rejob");
        String account = rejob.name();
        if (!installed.session().may("create", ApiResource.ACCESS_REVIEWS, EVERYWHERE)) {
            return List.of(Topic.RIGHTS.forbidden("ask what " + account + " may do"));
        }
        List<Right> needed = needed();
        Map<String, String> missing = needed.stream()
                .filter(right -> !right.heldBy(rejob, installed.session().cluster(), Session.deadline()))
                .collect(Collectors.groupingBy(
                        RightsChecks::object,
                        LinkedHashMap::new,
                        Collectors.mapping(Right::verb, Collectors.joining(", "))));
        List<Diagnosis> found = new ArrayList<>();
        missing.forEach((object, verbs) -> found.add(
                Topic.RIGHTS.failed("Rejob's account may not " + verbs + " " + object + ".", Installed.REINSTALL)));
        if (missing.isEmpty()) {
            found.add(Topic.RIGHTS.ok(account + " has the " + needed.size() + " rights that were asked about."));
        }
        if (installed.installation().readOnly()) {
            found.add(Topic.RIGHTS.ok("Rejob is read-only, so it replaces and skips no Job."));
        } else if (!installed.installation().mayWrite(probes.namespace())) {
            found.add(Topic.RIGHTS.warning(
                    "Rejob may not write Jobs in namespace " + probes.namespace() + ", so it replaces none there.",
                    "If it should, add the namespace to the chart value namespaces."));
        }
        return found;
    }

    private List<Right> needed() {
        List<Right> rights = new ArrayList<>();
        add(rights, "list", ApiResource.PODS, EVERYWHERE);
        add(rights, "get list watch", ApiResource.NAMESPACES, EVERYWHERE);
        add(rights, "create", ApiResource.EVENTS, EVERYWHERE);
        add(rights, "list watch", ApiResource.WEBHOOKS, EVERYWHERE);
        add(rights, "get list create patch delete", ApiResource.SECRETS, installed.namespace());
        rights.add(new Right("get", ApiResource.WEBHOOKS, EVERYWHERE, Installation.REGISTRATION));
        // The rest depends on the chart's values.
        if (!installed.configuration().ok()) {
            return rights;
        }
        if (installed.data("client-ca.crt").isEmpty()
                || installed.registration().hasPathSecret()) {
            rights.add(new Right("patch", ApiResource.WEBHOOKS, EVERYWHERE, Installation.REGISTRATION));
        }
        Installation installation = installed.installation();
        if (installation.readOnly()) {
            return rights;
        }
        add(rights, "get list watch", ApiResource.JOBS, EVERYWHERE);
        add(rights, "create", ApiResource.ACCESS_REVIEWS, EVERYWHERE);
        add(rights, "get list watch create update delete", ApiResource.JOB_RUNS, EVERYWHERE);
        add(rights, "list", ApiResource.QUOTAS, EVERYWHERE);
        add(rights, "create", ApiResource.JOBS, installed.namespace());
        rights.add(new Right("patch", ApiResource.JOBS.part("status"), installed.namespace(), WatchMarker.NAME));
        for (String namespace :
                installation.writable().isEmpty() ? Set.of(EVERYWHERE) : new TreeSet<>(installation.writable())) {
            add(rights, "create update patch delete", ApiResource.JOBS, namespace);
            add(rights, "patch", ApiResource.JOBS.part("status"), namespace);
            add(rights, "list", ApiResource.CLAIMS, namespace);
            add(rights, "list", ApiResource.SERVICES, namespace);
            add(rights, "list", ApiResource.ENDPOINT_SLICES, namespace);
            WorkloadName.Kind.LASTING.forEach(kind -> add(rights, "list", ApiResource.of(kind), namespace));
            add(rights, "delete", ApiResource.PODS, namespace);
            if (installation.readsInputs()) {
                add(rights, "get list", ApiResource.CONFIG_MAPS, namespace);
                add(rights, "get list", ApiResource.SECRETS, namespace);
            }
            if (installation.watching() != Installation.Watching.OFF) {
                add(rights, "get list watch", ApiResource.CONFIG_MAPS, namespace);
                WorkloadName.Kind.LASTING.forEach(kind -> add(rights, "watch patch", ApiResource.of(kind), namespace));
            }
            if (installation.watching() == Installation.Watching.WITH_SECRETS) {
                add(rights, "get list watch", ApiResource.SECRETS, namespace);
            }
        }
        return rights.stream().distinct().toList();
    }

    private static void add(List<Right> rights, String verbs, ApiResource resource, String namespace) {
        Stream.of(verbs.split(" ")).forEach(verb -> rights.add(new Right(verb, resource, namespace, "")));
    }

    private static String object(Right right) {
        return right.resource()
                + (right.name().isEmpty() ? "" : " " + right.name())
                + (right.namespace().isEmpty() ? "" : " in " + right.namespace());
    }
}

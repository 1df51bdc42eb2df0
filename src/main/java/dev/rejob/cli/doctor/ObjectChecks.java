package dev.rejob.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.access.Installation;
import dev.rejob.cli.doctor.Diagnosis.Topic;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the chart's objects are there, and as the chart made them where that matters. */
record ObjectChecks(Installed installed, Probes probes) {
    static Diagnosis unregistered(Installed installed) {
        boolean guarded = installed
                .session()
                .read(ApiResource.POLICY_BINDINGS.one("rejob-guard-once"))
                .ok();
        return Topic.REGISTRATION.failed(
                "There is no MutatingWebhookConfiguration " + Installation.REGISTRATION
                        + ", so Rejob is not installed, or is turned off."
                        + (guarded ? " Its binding rejob-guard-once is left, and refuses every run-once Job." : ""),
                "Install the chart."
                        + (guarded
                                ? " To leave Rejob off:  kubectl delete validatingadmissionpolicybinding rejob-guard-once"
                                : ""));
    }

    List<Diagnosis> run() {
        List<Diagnosis> found = new ArrayList<>(entries(installed.registration()));
        found.add(pods());
        found.addAll(guards());
        found.add(memory());
        found.add(admissionPolicy(
                Topic.RIGHTS,
                "rejob-own-account",
                "Rejob's account can write in namespaces that it does not cover, and redirect its registration"));
        return found;
    }

    private static List<Diagnosis> entries(Registration registration) {
        if (!registration.readable()) {
            return List.of(Topic.REGISTRATION.forbidden("read the MutatingWebhookConfiguration "
                    + Installation.REGISTRATION + ", nor so its CA, its guards and the rules that it knows"));
        }
        List<Diagnosis> found = Registration.DECIDING.stream()
                .flatMap(name ->
                        fault(registration, name).map(fault -> "The entry " + name + " " + fault + ".").stream())
                .map(text -> Topic.REGISTRATION.failed(text, Installed.REINSTALL))
                .toList();
        return found.isEmpty()
                ? List.of(Topic.REGISTRATION.ok(
                        Installation.REGISTRATION + " has " + String.join(", ", Registration.DECIDING) + "."))
                : found;
    }

    private static Optional<String> fault(Registration registration, String name) {
        Optional<JsonNode> entry = registration.entry(name);
        if (entry.isEmpty()) {
            return Optional.of("is missing");
        }
        String operation =
                switch (name) {
                    case Registration.UPDATES -> "UPDATE";
                    case Registration.LABELLED_DELETES -> "DELETE";
                    default -> "CREATE";
                };
        if (Json.items(entry.get().path("rules"))
                .noneMatch(
                        rule -> lists(rule.path("operations"), operation) && lists(rule.path("resources"), "jobs"))) {
            return Optional.of("is not called for the " + operation + " of a Job");
        }
        if (registration.hasPathSecret()
                && Json.text(entry.get().path("failurePolicy")).equals("Fail")) {
            return Optional.of("has failurePolicy Fail, under which an outage shows the path secret to clients");
        }
        boolean apart = registration.entry(Registration.UPDATES).isPresent() && !registration.callsLikeUpdates(name);
        return apart ? Optional.of("has another address, path or CA than " + Registration.UPDATES) : Optional.empty();
    }

    private static boolean lists(JsonNode list, String word) {
        return Json.strings(list).stream().anyMatch(item -> item.equals(word) || item.equals("*"));
    }

    private Diagnosis pods() {
        Reply deployment = installed.deployment();
        if (!deployment.ok() && installed.registration().external()) {
            return Topic.PODS.ok("There are none to check: the API server calls Rejob by URL.");
        }
        String name = "Deployment " + installed.namespace() + "/rejob";
        if (!deployment.ok()) {
            return deployment.notFound()
                    ? Topic.PODS.failed(
                            "There is no " + name + ".",
                            Installed.REINSTALL + " If Rejob is elsewhere, give --rejob-namespace.")
                    : Topic.PODS.forbidden("read " + name);
        }
        int wanted = deployment.body().at("/spec/replicas").asInt(1);
        int ready = deployment.body().at("/status/readyReplicas").asInt();
        String text = "%s has %d of %s ready.".formatted(name, ready, Text.count(wanted, "pod"));
        if (ready > 0 && ready >= wanted) {
            return Topic.PODS.ok(text);
        }
        String remedy = "See why:  " + installed.kubectl("describe deployments,pods -l app.kubernetes.io/name=rejob");
        return ready == 0 ? Topic.PODS.failed(text, remedy) : Topic.PODS.warning(text, remedy);
    }

    private List<Diagnosis> guards() {
        Optional<Boolean> audit = probes.audit(installed);
        if (audit.isEmpty()) {
            return List.of(Topic.GUARDS.forbidden("read whether Rejob is in audit, which has no guards"));
        }
        if (audit.get()) {
            return List.of(Topic.GUARDS.ok("In audit, none refuses anything."));
        }
        List<Diagnosis> found = new ArrayList<>();
        if (installed.registration().readable()) {
            found.add(guardEntries(installed.registration()));
        }
        found.add(admissionPolicy(Topic.GUARDS, "rejob-guard-delete", "guard-delete has no effect"));
        found.add(admissionPolicy(Topic.GUARDS, "rejob-guard-once", "a run-once Job can run again during an outage"));
        return found;
    }

    private static Diagnosis guardEntries(Registration registration) {
        List<String> expected = List.of(
                Registration.GUARD,
                "guard-namespaces.rejob.dev",
                "guard-once-namespaces.rejob.dev",
                "guard-tokens.rejob.dev");
        List<String> lacking = expected.stream()
                .filter(name -> registration
                        .entry(name)
                        .filter(entry -> Json.text(entry.path("failurePolicy")).equals("Fail"))
                        .isEmpty())
                .toList();
        return lacking.isEmpty()
                ? Topic.GUARDS.ok("The registration has its " + expected.size() + " guard entries.")
                : Topic.GUARDS.failed(
                        "Missing, or without failurePolicy Fail: " + String.join(", ", lacking)
                                + ". During an outage, a force option can delete a Job that is to be kept.",
                        Installed.REINSTALL);
    }

    private Diagnosis admissionPolicy(Topic topic, String name, String consequence) {
        Reply policy = installed.session().read(ApiResource.ADMISSION_POLICIES.one(name));
        Reply binding = installed.session().read(ApiResource.POLICY_BINDINGS.one(name));
        String what = "The admission policy " + name;
        if (policy.notFound()
                || binding.notFound()
                || (binding.ok() && !lists(binding.body().at("/spec/validationActions"), "Deny"))) {
            return topic.failed(
                    what + (policy.notFound() ? " is missing" : " has no binding that denies") + ", so " + consequence
                            + ".",
                    Installed.REINSTALL);
        }
        return policy.ok() && binding.ok()
                ? topic.ok(what + " is in force.")
                : topic.forbidden("read the admission policy " + name + " and its binding");
    }

    private Diagnosis memory() {
        Reply served = installed.session().read(ApiResource.JOB_RUNS.discovery());
        if (served.code() == 403) {
            return Topic.MEMORY.forbidden("discover the cluster's resources");
        }
        if (Json.items(served.body().path("resources"))
                .anyMatch(resource -> Json.text(resource.path("name")).equals("jobruns"))) {
            return Topic.MEMORY.ok("The API server serves JobRuns.");
        }
        return Topic.MEMORY.failed(
                "The resource jobruns.rejob.dev is missing, so no run is remembered.", Installed.REINSTALL);
    }
}

package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the hooks whose command, or whose script in a ConfigMap of the deploy, deletes Jobs as kubectl would. */
record DeletingHooks(Configuration deploy, DeployMethod method, Delivery delivery) {
    private static final Pattern DELETES_JOBS = Pattern.compile("\\bdelete\\s[^\\n;|&]{0,200}?\\bjobs?\\b");

    /** The first of them that runs before the tool sends this Job. */
    Optional<Manifest> before(Manifest job) {
        WriteOrder order = new WriteOrder(delivery.tool(), method, method.command(), deploy.manifests());
        return deploy.manifests().stream()
                .filter(other -> other.isJob() || other.kind().equals("Pod"))
                .filter(other ->
                        !other.equals(job) && delivery.hook(other.json()).isPresent())
                .filter(hook -> order.startsBefore(hook, job))
                .filter(hook -> scripts(asJob(hook))
                        .anyMatch(script -> DELETES_JOBS.matcher(script).find()))
                .findFirst();
    }

    private Job asJob(Manifest hook) {
        JsonNode pod = hook.json().at(hook.isJob() ? "/spec/template/spec" : "/spec");
        return new Job(Json.object()).edit(job -> {
            job.putObject("metadata").put("namespace", hook.namespaceOr(deploy.defaultNamespace()));
            Json.objectAt(job, "spec", "template").set("spec", pod);
        });
    }

    private Stream<String> scripts(Job hook) {
        Stream<String> commands = hook.containers()
                .map(container -> Stream.of("command", "args")
                        .flatMap(field -> Json.strings(container.path(field)).stream())
                        .collect(Collectors.joining(" ")));
        Stream<String> files = Configuration.workload(hook).uses().keySet().stream()
                .flatMap(source -> deploy.find(source).stream())
                .flatMap(config -> Json.stringMap(config.json().path("data")).values().stream());
        return Stream.concat(commands, files);
    }
}

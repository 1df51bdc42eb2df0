package dev.rejob.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Jobs and pods whose command, or whose script in a ConfigMap of the deploy, deletes Jobs as kubectl would. */
record DeletingHooks(List<Manifest> hooks) {
    private static final Pattern DELETES_JOBS = Pattern.compile("\\bdelete\\s[^\\n;|&]{0,200}?\\bjobs?\\b");

    static DeletingHooks among(ManifestSet deploy) {
        return new DeletingHooks(Stream.of("Job", "Pod")
                .flatMap(kind -> deploy.ofKind(kind).stream())
                .filter(hook -> Hook.on(hook.json()).isPresent() && deletesJobs(hook, deploy))
                .toList());
    }

    /** The first of them that runs before the tool sends this Job. */
    Optional<Manifest> before(JobInDeploy in) {
        return hooks.stream()
                .filter(hook -> in.delivery().hook(hook.json()).isPresent() && new WriteOrder(in).startsFirst(hook))
                .findFirst();
    }

    private static boolean deletesJobs(Manifest hook, ManifestSet deploy) {
        ObjectNode json = hook.json();
        if (!hook.isJob()) {
            JsonNode pod = json.path("spec");
            json.putObject("spec").putObject("template").set("spec", pod);
        }
        Stream<String> commands = new Job(json)
                .containers()
                .map(container -> String.join(" ", Json.strings(container.path("command"))) + " "
                        + String.join(" ", Json.strings(container.path("args"))));
        Stream<String> scripts = Manifest.of("", json).uses().keySet().stream()
                .flatMap(source -> deploy.find(source).stream())
                .flatMap(config -> Json.stringMap(config.json().path("data")).values().stream());
        return Stream.concat(commands, scripts).anyMatch(DELETES_JOBS.asPredicate());
    }
}

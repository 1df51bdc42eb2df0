package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.DeployMethod;
import dev.rejob.cli.check.DeployTool;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.Manifests;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a Helm command would deploy, by Helm's own dry run.
 *
 * @param manifests the release's objects and its hooks
 * @param objection Helm's own words, if it already knows that the deploy would fail
 */
public record HelmPlan(String namespace, List<Manifest> manifests, DeployMethod method, Optional<String> objection) {

    /** The failures of a dry run that are about the cluster, and so are verdicts and not bad input. */
    private static final Pattern VERDICT = Pattern.compile(
            "another operation .* is in progress|has no deployed releases|cannot re-?use a name that is still in use|invalid ownership metadata");

    /** Helm declined even to plan, as it would decline to deploy. */
    public static final class Declined extends Exception {
        Declined(String words) {
            super(words);
        }
    }

    public static HelmPlan of(String program, HelmArguments arguments, InputStream in) throws InputException, Declined {
        HelmProgram helm = new HelmProgram(
                program,
                arguments.readsStandardInput()
                        ? InputFile.of("standard input", in).text().getBytes(UTF_8)
                        : new byte[0]);
        HelmProgram.Ran ran = helm.run(arguments.dryRun());
        Optional<String> objection = ran.exit() == 0 ? Optional.empty() : Optional.of(ran.error());
        if (objection
                .filter(words -> words.contains("invalid ownership metadata"))
                .isPresent()) {
            // The rest of the plan is still worth having.
            ran = helm.run(arguments.dryRun("--take-ownership"));
        }
        if (ran.exit() != 0) {
            if (VERDICT.matcher(objection.orElseThrow()).find()) {
                throw new Declined(objection.get());
            }
            throw new InputException("helm", objection.get());
        }
        JsonNode release = json(ran.out(), "{\"name\"");
        String name = Json.text(release.path("name"));
        String namespace = Json.text(release.path("namespace"));
        boolean install = Json.text(release.at("/info/status")).equals("pending-install");
        boolean helm4 = release.has("apply_method");
        List<Manifest> manifests = new ArrayList<>(manifests("release " + name, Json.text(release.path("manifest"))));
        manifests.addAll(hooks(release));
        JsonNode last =
                install ? Json.object() : json(output(helm, arguments.reading("status", name, "--output=json")), "{");
        return new HelmPlan(
                namespace,
                manifests,
                new DeployMethod(
                        Optional.of(
                                Json.text(release.path("apply_method")).equals("ssa")
                                        ? DeployTool.HELM_SERVER_SIDE
                                        : DeployTool.HELM),
                        arguments.deployFlags(helm4),
                        name,
                        Optional.of(new DeployMethod.Revision(
                                release.path("version").asInt(),
                                install,
                                helm4,
                                install ? List.of() : previous(helm, arguments, name, last),
                                hooks(last)))),
                objection);
    }

    private static List<Manifest> hooks(JsonNode release) throws InputException {
        List<Manifest> hooks = new ArrayList<>();
        for (JsonNode hook : release.path("hooks")) {
            hooks.addAll(manifests(Json.text(hook.path("path")), Json.text(hook.path("manifest"))));
        }
        return hooks;
    }

    /** An upgrade starts from the last revision that was deployed, and only without one from a failed one. */
    private static List<Manifest> previous(HelmProgram helm, HelmArguments arguments, String name, JsonNode last)
            throws InputException {
        String manifest = Json.text(last.path("manifest"));
        if (!Json.text(last.at("/info/status")).equals("deployed")) {
            Optional<Integer> deployed = Json.items(json(
                            output(helm, arguments.reading("history", name, "--max=100000", "--output=json")), "["))
                    .filter(revision -> Json.text(revision.path("status")).equals("deployed"))
                    .map(revision -> revision.path("revision").asInt())
                    .max(Comparator.naturalOrder());
            if (deployed.isPresent()) {
                manifest = output(helm, arguments.reading("get", "manifest", name, "--revision=" + deployed.get()));
            }
        }
        return manifests("the deployed release " + name, manifest);
    }

    private static String output(HelmProgram helm, List<String> arguments) throws InputException {
        HelmProgram.Ran ran = helm.run(arguments);
        if (ran.exit() != 0) {
            throw new InputException("helm " + arguments.get(0), ran.error());
        }
        return ran.out();
    }

    /** Helm prints what it pulls and updates ahead of the document, which is one line. */
    private static JsonNode json(String output, String start) throws InputException {
        return output.lines()
                .filter(line -> line.startsWith(start))
                .map(Json::parse)
                .filter(JsonNode::isContainerNode)
                .findFirst()
                .orElseThrow(() -> new InputException("helm", "printed no release. Rejob needs Helm 3.13 or later."));
    }

    private static List<Manifest> manifests(String name, String text) throws InputException {
        boolean empty = text.lines().allMatch(line -> line.isBlank() || line.startsWith("#") || line.equals("---"));
        return empty ? List.of() : Manifests.read(InputFile.of(name, text));
    }

    public String describe() {
        DeployMethod.Revision revision = method.revision().orElseThrow();
        return "This is the plan for revision %d of release %s, %s."
                .formatted(
                        revision.number(),
                        Text.plain(method.release()),
                        revision.install() ? "an install" : "an upgrade");
    }
}

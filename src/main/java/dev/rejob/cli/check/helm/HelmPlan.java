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
import dev.rejob.core.run.HelmCommandKind;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a Helm command would deploy: by Helm's own dry run, or for a rollback or an uninstall, by the stored revisions.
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
        return switch (arguments.command()) {
            case INSTALL, UPGRADE -> byDryRun(helm, arguments);
            case ROLLBACK, UNINSTALL -> byHistory(helm, arguments);
        };
    }

    /** Helm's dry runs of these two print no plan. */
    private static HelmPlan byHistory(HelmProgram helm, HelmArguments arguments) throws InputException, Declined {
        boolean rollback = arguments.command() == HelmCommandKind.ROLLBACK;
        List<String> operands = arguments.operands();
        if (operands.isEmpty()
                || operands.size() > (rollback ? 2 : 1)
                || (operands.size() == 2 && !operands.get(1).matches("[0-9]{1,9}"))) {
            throw new InputException(
                    "helm",
                    rollback
                            ? "rollback takes RELEASE and, optionally, the number of a revision."
                            : "give one release to uninstall.");
        }
        String name = operands.get(0);
        JsonNode last = stored(helm, arguments, name, 0);
        int number = last.path("version").asInt();
        JsonNode target = last;
        if (rollback) {
            int asked = operands.size() == 2 ? Integer.parseInt(operands.get(1)) : 0;
            if (asked == 0 && number == 1) {
                throw new Declined("release has no 0 version");
            }
            target = stored(helm, arguments, name, asked == 0 ? number - 1 : asked);
        }
        // To uninstall a release again only purges its history.
        boolean purge = !rollback && Json.text(last.at("/info/status")).equals("uninstalled");
        List<Manifest> manifests = new ArrayList<>(rollback ? objects(target) : List.of());
        manifests.addAll(purge ? List.of() : hooks(target));
        boolean helm4 = !output(helm, List.of("version", "--short")).startsWith("v3");
        String serverSide = arguments.value("server-side").orElse("auto");
        boolean applies = helm4
                && (serverSide.equals("auto")
                        ? Json.text(target.path("apply_method")).equals("ssa")
                        : serverSide.equals("true"));
        return new HelmPlan(
                Json.text(last.path("namespace")),
                manifests,
                new DeployMethod(
                        Optional.of(applies ? DeployTool.HELM_SERVER_SIDE : DeployTool.HELM),
                        arguments.deployFlags(helm4),
                        name,
                        Optional.of(new DeployMethod.Revision(
                                rollback ? number + 1 : number,
                                arguments.command(),
                                helm4,
                                purge ? List.of() : objects(last),
                                hooks(last)))),
                Optional.empty());
    }

    /** Revision 0 is the latest. */
    private static JsonNode stored(HelmProgram helm, HelmArguments arguments, String name, int revision)
            throws InputException, Declined {
        HelmProgram.Ran ran = helm.run(arguments.reading("status", name, "--revision=" + revision, "--output=json"));
        if (ran.exit() != 0 && ran.error().contains("release: not found")) {
            throw new Declined(ran.error());
        }
        if (ran.exit() != 0) {
            throw new InputException("helm status", ran.error());
        }
        return json(ran.out(), "{");
    }

    private static HelmPlan byDryRun(HelmProgram helm, HelmArguments arguments) throws InputException, Declined {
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
        List<Manifest> manifests = new ArrayList<>(objects(release));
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
                                install ? HelmCommandKind.INSTALL : HelmCommandKind.UPGRADE,
                                helm4,
                                install ? List.of() : previous(helm, arguments, name, last),
                                hooks(last)))),
                objection);
    }

    /** The objects in Helm's record of a revision, without its hooks. */
    static List<Manifest> objects(JsonNode release) throws InputException {
        return manifests("release " + Json.text(release.path("name")), Json.text(release.path("manifest")));
    }

    static List<Manifest> hooks(JsonNode release) throws InputException {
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

    static List<Manifest> manifests(String name, String text) throws InputException {
        boolean empty = text.lines().allMatch(line -> line.isBlank() || line.startsWith("#") || line.equals("---"));
        return empty ? List.of() : Manifests.read(InputFile.of(name, text));
    }

    public String describe() {
        DeployMethod.Revision revision = method.revision().orElseThrow();
        return "This is the plan for revision %d of release %s, %s."
                .formatted(
                        revision.number(),
                        Text.plain(method.release()),
                        (revision.command() == HelmCommandKind.ROLLBACK ? "a " : "an ")
                                + revision.command().name().toLowerCase(Locale.ROOT));
    }
}

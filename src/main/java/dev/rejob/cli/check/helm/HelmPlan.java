package dev.rejob.cli.check.helm;

import dev.rejob.cli.access.Program;
import dev.rejob.cli.check.DeployMethod;
import dev.rejob.cli.check.DeployMethod.Revision;
import dev.rejob.cli.check.DeployTool;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.output.Refusal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.HelmCommandKind;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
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

    /** A line of {@code helm history}. */
    private record Past(int revision, String status) {}

    /** Throws a {@link Refusal} if Helm declines even to plan, as it would decline to deploy. */
    static HelmPlan of(String program, HelmArguments arguments, InputStream in) throws InputException {
        String input = arguments.readsStandardInput()
                ? InputFile.of("standard input", in).text()
                : "";
        HelmProgram helm = new HelmProgram(program, input);
        return switch (arguments.command()) {
            case INSTALL, UPGRADE -> byDryRun(helm, arguments);
            case ROLLBACK, UNINSTALL -> byHistory(helm, arguments);
        };
    }

    static Refusal declined(String words) {
        return new Refusal("The deploy would fail before it reaches a Job. Helm says: " + words);
    }

    /** Helm's dry runs of these two print no plan. */
    private static HelmPlan byHistory(HelmProgram helm, HelmArguments arguments) throws InputException {
        boolean rollback = arguments.command() == HelmCommandKind.ROLLBACK;
        List<String> operands = arguments.operands();
        if (!String.join(" ", operands).matches(rollback ? "\\S+( [0-9]{1,9})?" : "\\S+")) {
            throw new InputException(
                    "helm",
                    rollback
                            ? "rollback takes RELEASE and, optionally, the number of a revision."
                            : "give one release to uninstall.");
        }
        HelmRecord last = stored(helm, arguments, operands.get(0), 0);
        int asked = operands.size() == 2 ? Integer.parseInt(operands.get(1)) : 0;
        if (rollback && asked == 0 && last.version() == 1) {
            throw declined("release has no 0 version");
        }
        HelmRecord target =
                rollback ? stored(helm, arguments, last.name(), asked == 0 ? last.version() - 1 : asked) : last;
        // To uninstall a release again only purges its history.
        boolean purge = !rollback && last.hasStatus("uninstalled");
        boolean helm4 = !helm.output(List.of("version", "--short")).startsWith("v3");
        String serverSide = arguments.value("server-side").orElse("auto");
        boolean applies = helm4 && (serverSide.equals("auto") ? target.appliedServerSide() : serverSide.equals("true"));
        ManifestSet previous = purge ? ManifestSet.NONE : last.objects();
        int number = last.version() + (rollback ? 1 : 0);
        var revision = new Revision(number, arguments.command(), helm4, previous, last.hookObjects());
        List<Manifest> sent = rollback
                ? target.everything()
                : purge ? List.of() : last.hookObjects().all();
        return new HelmPlan(last.namespace(), sent, method(arguments, last, applies, revision), Optional.empty());
    }

    private static HelmPlan byDryRun(HelmProgram helm, HelmArguments arguments) throws InputException {
        Program ran = helm.run(arguments.dryRun());
        Optional<String> objection = ran.exit() == 0 ? Optional.empty() : Optional.of(HelmProgram.error(ran));
        if (objection.orElse("").contains("invalid ownership metadata")) {
            // The rest of the plan is still worth having.
            ran = helm.run(arguments.dryRun("--take-ownership"));
        }
        if (ran.exit() != 0) {
            if (VERDICT.matcher(objection.orElseThrow()).find()) {
                throw declined(objection.get());
            }
            throw new InputException("helm", objection.get());
        }
        HelmRecord next = HelmRecord.in(ran.text());
        boolean helm4 = next.applyMethod().isPresent();
        var revision = new Revision(next.version(), HelmCommandKind.INSTALL, helm4, ManifestSet.NONE, ManifestSet.NONE);
        if (!next.hasStatus("pending-install")) {
            HelmRecord last = stored(helm, arguments, next.name(), 0);
            ManifestSet previous = startingPoint(helm, arguments, last).objects();
            revision = new Revision(next.version(), HelmCommandKind.UPGRADE, helm4, previous, last.hookObjects());
        }
        DeployMethod method = method(arguments, next, next.appliedServerSide(), revision);
        return new HelmPlan(next.namespace(), next.everything(), method, objection);
    }

    private static DeployMethod method(
            HelmArguments arguments, HelmRecord release, boolean serverSide, Revision revision) {
        return new DeployMethod(
                Optional.of(serverSide ? DeployTool.HELM_SERVER_SIDE : DeployTool.HELM),
                arguments.deployFlags(revision.helm4()),
                release.name(),
                Optional.of(revision));
    }

    /** Revision 0 is the latest. */
    private static HelmRecord stored(HelmProgram helm, HelmArguments arguments, String name, int revision)
            throws InputException {
        return HelmRecord.in(helm.output(arguments.reading("status", name, "--revision=" + revision, "--output=json")));
    }

    /** An upgrade starts from the last revision that was deployed, and only without one from a failed one. */
    private static HelmRecord startingPoint(HelmProgram helm, HelmArguments arguments, HelmRecord last)
            throws InputException {
        if (last.hasStatus("deployed")) {
            return last;
        }
        String history = helm.output(arguments.reading("history", last.name(), "--max=100000", "--output=json"));
        OptionalInt deployed = Json.items(Json.parse(history))
                .flatMap(line -> Json.record(line, Past.class).stream())
                .filter(past -> past.status().equals("deployed"))
                .mapToInt(Past::revision)
                .max();
        return deployed.isPresent() ? stored(helm, arguments, last.name(), deployed.getAsInt()) : last;
    }

    public String describe() {
        Revision revision = method.revision().orElseThrow();
        return "This is the plan for revision %d of release %s, %s."
                .formatted(
                        revision.number(),
                        Text.plain(method.release()),
                        (revision.command() == HelmCommandKind.ROLLBACK ? "a " : "an ")
                                + revision.command().name().toLowerCase(Locale.ROOT));
    }
}

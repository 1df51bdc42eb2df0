package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.helm.StoredRelease;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Glob;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.SetUpNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The chart values that {@code rejob scan --suggest} prints. They do not depend on the installed policy, so a second scan
 * gives them whole again. A Job gets a rule only if its name or its containers' names say that it sets something up.
 * For another, the rule is in a comment, since nothing shows that it is safe to skip.
 */
final class Suggestion {
    /** Images that hold a tool or a database's client, and none of an application's work. Which build of them runs a script makes no difference. */
    private static final Pattern TOOLS =
            Pattern.compile("(.*/)?(busybox|alpine|bash|curl|netcat|kubectl|postgres|mysql|mariadb|mongo|redis|"
                    + "dockerize|kubernetes-entrypoint|(k8s-)?wait(-?for(-it)?|4x))");

    private static final int WIDTH = 110;

    private final Map<String, String> rules = new TreeMap<>();
    private final Map<String, Set<String>> names = new HashMap<>();
    private final Set<String> untried = new TreeSet<>();
    private final List<ReleaseJob> stored = new ArrayList<>();
    private final List<Job> unreleased = new ArrayList<>();

    void add(StoredRelease release, List<ReleaseJob> jobs) {
        stored.addAll(jobs);
        jobs.forEach(known -> note(known.job()));
        if (!release.renderedTwice() && jobs.stream().anyMatch(known -> setsUp(known.job()) && !known.installOnly())) {
            untried.add(release.owner().namespace() + "/" + release.owner().release());
        }
    }

    /** Adds a live Job that no stored release has. */
    void add(Job live) {
        note(live);
        if (eligible(live)
                && SetUpNames.include(live.baseName())
                && !new Deployer(live).versionedName()
                && !toolImages(live).isEmpty()) {
            unreleased.add(live);
        }
    }

    String yaml(boolean keepOwnRules) {
        stored.stream()
                .filter(known -> eligible(known.job()) && (setsUp(known.job()) || known.createdAgain()))
                .forEach(this::suggest);
        unreleased.forEach(job ->
                suggest(new ReleaseJob(job, new HelmOwner("", ""), Optional.empty(), false, List.of(), List.of())));
        StringBuilder yaml = new StringBuilder(
                comment("Values for Rejob's chart. Read each comment, then try them with audit: true."));
        if (keepOwnRules) {
            yaml.append(comment(
                    "The installed policy is not repeated here. Keep its defaults, and its rules above these."));
        }
        if (!untried.isEmpty()) {
            yaml.append(comment(
                    "What changes on every render shows only after an upgrade that changes nothing. These releases have had none lately: "
                            + String.join(", ", untried) + "."));
        }
        boolean anyRule =
                rules.values().stream().anyMatch(rule -> rule.lines().anyMatch(line -> line.startsWith("- ")));
        yaml.append("policy:\n  defaults: {run: when-changed}\n  rules:").append(anyRule ? "\n" : " []\n");
        rules.values().forEach(rule -> yaml.append(rule.indent(4)));
        return yaml.toString();
    }

    private void suggest(ReleaseJob known) {
        Job job = known.job();
        String key = known.family().map(ReleaseJob.Family::key).orElse(job.baseName());
        String pattern = known.family()
                .map(family -> family.names().pattern())
                .orElse(job.baseName().equals(job.name()) ? job.name() : job.baseName() + "*");
        String id = job.namespace() + "." + key;
        String head = "- name: %s%n  match: {kinds: [Job], namespaces: [%s], names: [%s]}%n"
                .formatted(
                        quoted(
                                id.length() <= 63
                                        ? id
                                        : id.substring(0, 54) + "."
                                                + Digest.of(id).substring(0, 8)),
                        quoted(job.namespace()),
                        quoted(pattern));
        Optional<String> stranger = names.getOrDefault(job.namespace(), Set.of()).stream()
                .filter(name -> !name.equals(job.baseName()) && new Glob(pattern).matches(name))
                .findFirst();
        if (stranger.isPresent()) {
            rules.put(
                    id,
                    comment("No rule for " + id + ": the pattern " + pattern + " would match Job " + stranger.get()
                            + " too."));
        } else if (known.installOnly()) {
            rules.put(
                    id,
                    comment(
                                    "Only an install creates " + key
                                            + ". If a second run would do harm, this keeps a rollback or a reinstall from repeating it.")
                            + commentedOut(head + "  run: once\n"));
        } else if (!known.unstable().isEmpty()) {
            rules.put(
                    id,
                    comment("No rule for " + id + ": every render changes " + String.join(", ", known.unstable())
                            + ", so it runs every time."));
        } else {
            skipping(known, key, head).ifPresent(rule -> rules.put(id, rule));
        }
    }

    private static Optional<String> skipping(ReleaseJob known, String key, String head) {
        List<String> why = new ArrayList<>();
        StringBuilder rule = new StringBuilder(head);
        boolean proposal = !setsUp(known.job());
        boolean needsPicking = !SetUpNames.include(known.job().baseName());
        if (needsPicking) {
            why.add(
                    proposal
                            ? "Nothing says what " + key
                                    + " does. Use this rule if it has work only when its own spec or configuration has changed."
                            : "The containers of " + key
                                    + " are named for setting something up. A run key lets it be skipped.");
        }
        if (known.family().isPresent()) {
            why.add("Each revision gives " + key + " another name.");
        }
        // A key picks the Job as "run" would, but leaves a namespace's own choice in force.
        if (needsPicking || known.family().isPresent()) {
            rule.append("  runKey: ").append(quoted(key)).append('\n');
        }
        List<String> tools = toolImages(known.job());
        if (!known.noise().isEmpty()) {
            why.add("Every render changes " + String.join(", ", known.noise()) + ".");
        }
        if (known.noise().stream().anyMatch(item -> !item.contains(":"))) {
            why.add("Take out a key whose new value the Job must pass on, as when it sets a password.");
        }
        if (!tools.isEmpty()) {
            why.add("The tag of " + String.join(", ", tools).replace("image/", "")
                    + " can move, but that is only a tool.");
        }
        List<String> ignored = Stream.concat(known.noise().stream(), tools.stream())
                .map(Suggestion::quoted)
                .toList();
        if (!ignored.isEmpty()) {
            rule.append("  ignoreChanges: [").append(String.join(", ", ignored)).append("]\n");
        }
        return why.isEmpty()
                ? Optional.empty()
                : Optional.of(comment(String.join(" ", why)) + (proposal ? commentedOut(rule.toString()) : rule));
    }

    private void note(Job job) {
        names.computeIfAbsent(job.namespace(), first -> new HashSet<>()).add(job.baseName());
    }

    /** Whether nothing speaks against skipping it. */
    private static boolean eligible(Job job) {
        return job.controller().isEmpty()
                && !HookEvents.in(job.annotations()).onlyOutsideDeploys()
                && !SetUpNames.destroys(job.baseName())
                && !RecurringWork.isNamedBy(job.baseName());
    }

    /** An init container is left out, since it sets up the pod. */
    private static boolean setsUp(Job job) {
        return eligible(job)
                && (SetUpNames.include(job.baseName())
                        || Json.items(job.podSpec().path("containers"))
                                .allMatch(container -> SetUpNames.include(Json.text(container.path("name")))));
    }

    private static List<String> toolImages(Job job) {
        return ImageName.movingIn(job, IgnoreChanges.NONE)
                .map(image -> ImageName.of(image).untagged())
                .filter(TOOLS.asMatchPredicate())
                .map(name -> "image/" + name)
                .distinct()
                .toList();
    }

    private static String quoted(String text) {
        return Text.plain(TextNode.valueOf(text).toString());
    }

    private static String commentedOut(String rule) {
        return rule.replaceAll("(?m)^", "# ");
    }

    private static String comment(String text) {
        return Text.plain(text).replaceAll("(.{1," + WIDTH + "}|\\S+)(?: +|$)", "# $1\n");
    }
}

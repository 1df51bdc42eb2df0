package dev.rejob.cli.scan;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.manifest.Deployer;
import dev.rejob.core.diff.ImageName;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.HookEvents;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Glob;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.InvalidValueException;
import dev.rejob.core.policy.Keys;
import dev.rejob.core.policy.NameWords;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.SetUpNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The rule that would let one Job be skipped, with what it saves and what its reader vouches for. It never takes a Service,
 * a claim or a volume out of the proof.
 *
 * @param mayBeUndone this Job or another of its release {@link #mayUndoWork may undo work}
 */
record Proposal(ReleaseJob known, boolean mayBeUndone) {
    /** Images that hold a tool or a database's client, and none of an application's work. */
    private static final Pattern TOOLS =
            Pattern.compile("(.*/)?(busybox|alpine|bash|curl|netcat|kubectl|postgres|mysql|mariadb|mongo|redis|"
                    + "dockerize|kubernetes-entrypoint|(k8s-)?wait(-?for(-it)?|4x))");

    /** Work that only goes forward. Seeds and configuration are left out: going back to earlier ones takes a run. */
    private static final NameWords MIGRATES =
            NameWords.of(".*migrat.*", "db ?sync", "flyway", "liquibase", "alembic", "db ?upgrade", "upgrade ?db");

    /** Work that is needed again although nothing in the Job has changed, as for a cluster that has gained a member. */
    private static final NameWords RECURS = NameWords.of(
            ".*backups?",
            "dump",
            "snapshots?",
            "tests?",
            "smoke.*",
            "check.*",
            "verify",
            "validat.*",
            "cert.*",
            "tls",
            "ssl",
            "ca",
            "cabundle",
            "tokens?",
            "acls?",
            "cluster",
            "replica.*",
            "webhooks?",
            "admission",
            "patch",
            "crds?",
            "cache",
            "rotat.*",
            "renew.*",
            "restart",
            "notif.*",
            "reports?",
            "wait");

    /** Whether a chart's author may have meant it to take a migration back. */
    static boolean mayUndoWork(Job job) {
        HookEvents hook = HookEvents.in(job.annotations());
        return hook.events().stream().anyMatch(event -> event.endsWith("-rollback"))
                || (SetUpNames.destroys(job.baseName()) && !hook.onlyOutsideDeploys());
    }

    Job job() {
        return known.job();
    }

    String id() {
        return job().namespace() + "." + key();
    }

    /** Whether nothing speaks against skipping the Job, and a deploy can run it needlessly. */
    boolean worthMaking() {
        String name = job().baseName();
        boolean suitable = job().controller().isEmpty()
                && !HookEvents.in(job().annotations()).onlyOutsideDeploys()
                && !SetUpNames.destroys(name)
                && !RECURS.anyIn(name)
                && job().annotation(Keys.RUN)
                        .map(run -> run.strip().equals(RunMode.WHEN_CHANGED.toString()))
                        .orElse(true);
        // Outside a release, a Job may be one of a queue, or typed once by hand. So only a set-up Job counts there.
        return suitable && (setsUp() || (released() && known.createdAgain()));
    }

    /** An init container is left out, since it sets up the pod. */
    boolean setsUp() {
        return SetUpNames.include(job().baseName())
                || Json.items(job().podSpec().path("containers"))
                        .map(container -> Json.text(container.path("name")))
                        .allMatch(name -> SetUpNames.include(name) && !RECURS.anyIn(name));
    }

    /** Why no rule would do, given the names of the namespace's Jobs. */
    Optional<String> obstacle(Set<String> names) {
        Optional<String> stranger = names.stream()
                .filter(name -> !name.equals(job().baseName()) && new Glob(pattern()).matches(name))
                .sorted()
                .findFirst();
        if (stranger.isPresent()) {
            return Optional.of("The pattern " + pattern() + " would match Job " + stranger.get() + " too.");
        }
        if (known.installOnly()) {
            return Optional.of("Only an install creates it. If a second run would do harm, consider run: once.");
        }
        if (!released() && new Deployer(job()).versionedName()) {
            return Optional.of("Its name seems to carry a revision. Give it the annotation " + Keys.RUN_KEY + ".");
        }
        if (!job().baseName().equals(job().name())
                && !HookEvents.in(job().annotations()).any()) {
            return Optional.of("Its name is generated, so each such Job may have work of its own.");
        }
        try {
            SkipOutlook outlook =
                    SkipOutlook.ofWork(job(), IgnoreChanges.parse(String.join(",", ignored())), Optional.of(known));
            return outlook.skippable() ? Optional.empty() : Optional.of(outlook.explanation());
        } catch (InvalidValueException e) {
            return Optional.of("Every render changes something that ignore-changes cannot name.");
        }
    }

    /** Two sentences: what the rule saves, and what its reader vouches for. */
    List<String> terms() {
        List<String> occasions = new ArrayList<>(List.of(occasion()));
        List<String> claims = new ArrayList<>(List.of("that a second run of the same work would change nothing"));
        if (known.family().isPresent()) {
            claims.add("that nothing waits for a run of its own revision");
        }
        if (cosmetic()) {
            occasions.add("when only a version label or a timestamp changes");
            claims.add("that it does not act on its version labels");
        }
        if (!noise().isEmpty()) {
            claims.add("that it need not pass on a new value of " + String.join(", ", noise())
                    + ", which every render changes, as it would if it set a password");
        }
        if (!tools().isEmpty()) {
            claims.add("that any build of " + String.join(", ", tools()) + " will do, since the tag can move");
        }
        if (keepsOnRevert()) {
            occasions.add("when a deploy goes back to an earlier version");
            claims.add("that an earlier version works on the newer schema");
        }
        return List.of(
                "Saves a run of " + key() + " " + String.join(", and ", occasions) + ".",
                "You vouch " + String.join("; ", claims) + ".");
    }

    private String occasion() {
        if (known.family().isPresent()) {
            return "when a revision only gives it another name";
        }
        if (HookEvents.in(job().annotations()).any()) {
            return "on each deploy that leaves this hook unchanged";
        }
        return job().spec().hasNonNull("ttlSecondsAfterFinished")
                ? "when a deploy finds that its TTL has removed it"
                : "when it is deleted and deployed again unchanged";
    }

    /** An item of {@code policy.rules}. */
    String rule() {
        String name = id().length() <= 63
                ? id()
                : id().substring(0, 54) + "." + Digest.of(id()).substring(0, 8);
        StringBuilder rule = new StringBuilder(
                "- name: %s\n  match: {kinds: [Job], namespaces: [%s], names: [%s]}\n  run: when-changed\n"
                        .formatted(quoted(name), quoted(job().namespace()), quoted(pattern())));
        if (known.family().isPresent()) {
            rule.append("  runKey: ").append(quoted(key())).append('\n');
        }
        if (!ignored().isEmpty()) {
            rule.append(ignored().stream()
                    .map(Proposal::quoted)
                    .collect(Collectors.joining(", ", "  ignoreChanges: [", "]\n")));
        }
        return rule.append(keepsOnRevert() ? "  onRevert: keep\n" : "").toString();
    }

    private boolean released() {
        return !known.release().release().isEmpty();
    }

    private String key() {
        return known.family().map(ReleaseJob.Family::key).orElse(job().baseName());
    }

    private String pattern() {
        return known.family()
                .map(family -> family.names().pattern())
                .orElse(job().baseName().equals(job().name()) ? job().name() : job().baseName() + "*");
    }

    private List<String> ignored() {
        List<String> items = new ArrayList<>(cosmetic() ? List.of("cosmetic") : List.of());
        items.addAll(noise());
        tools().forEach(image -> items.add("image/" + image));
        return items;
    }

    private boolean cosmetic() {
        return Risk.changesWithEachRelease(job(), IgnoreChanges.NONE);
    }

    /** What every render changes, and {@code cosmetic} does not cover. */
    private List<String> noise() {
        return known.noise().stream()
                .filter(item -> !SkipOutlook.covers(IgnoreChanges.COSMETIC, item, job()))
                .toList();
    }

    private List<String> tools() {
        return ImageName.movingIn(job(), IgnoreChanges.NONE)
                .map(image -> ImageName.of(image).untagged())
                .filter(TOOLS.asMatchPredicate())
                .distinct()
                .toList();
    }

    private boolean keepsOnRevert() {
        return MIGRATES.anyIn(job().baseName()) && !mayBeUndone;
    }

    private static String quoted(String text) {
        return Text.plain(TextNode.valueOf(text).toString());
    }
}

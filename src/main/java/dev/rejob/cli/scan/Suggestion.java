package dev.rejob.cli.scan;

import dev.rejob.cli.check.helm.ReleaseJob;
import dev.rejob.cli.check.helm.StoredRelease;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The chart values that {@code rejob scan --suggest} prints. Only the blanket is live. A skip needs a person's word, so each
 * rule is behind "# ", and prose is behind "## ", where it stays a comment when the rules' marks are removed. The values do
 * not depend on the installed policy, so a second scan gives them whole again.
 */
final class Suggestion {
    private static final int WIDTH = 110;

    private final Map<String, Proposal> proposals = new TreeMap<>();
    private final Map<String, Set<String>> names = new HashMap<>();
    private final Set<String> untried = new TreeSet<>();
    private final Set<String> keyed = new TreeSet<>();

    void add(StoredRelease release, List<ReleaseJob> jobs) {
        boolean undoes = jobs.stream().map(ReleaseJob::job).anyMatch(Proposal::mayUndoWork);
        for (ReleaseJob known : jobs) {
            note(known.job());
            Proposal proposal = new Proposal(known, undoes);
            if (proposal.worthMaking()) {
                proposals.put(proposal.id(), proposal);
                if (!release.renderedTwice() && proposal.setsUp() && !known.installOnly()) {
                    untried.add(
                            release.owner().namespace() + "/" + release.owner().release());
                }
            }
        }
    }

    /** Adds a live Job that no stored release has. */
    void add(Job live) {
        note(live);
        Proposal proposal = new Proposal(
                new ReleaseJob(live, new HelmOwner("", ""), Optional.empty(), false, List.of(), List.of()),
                Proposal.mayUndoWork(live));
        if (proposal.worthMaking()) {
            proposals.putIfAbsent(proposal.id(), proposal);
        }
    }

    String yaml(boolean keepOwnRules) {
        List<String> head = new ArrayList<>(
                List.of(
                        "Values for Rejob's chart. As they stand, a changed set-up Job is replaced, and no Job is named for skipping. To accept a rule, remove the \"# \" before each of its lines.",
                        "With any rule you vouch that its Job has nothing to do while its spec, its configuration and what it talks to in its namespace stay the same. Rejob cannot see data that changes outside the cluster, or scripts that the Job downloads. A skipped Job has no log."));
        if (keepOwnRules) {
            head.add("The installed policy is not repeated here. Keep its defaults, and its rules above these.");
        }
        if (!keyed.isEmpty()) {
            head.add("These Jobs are named already by a run key of their own, so the default lets them be skipped: "
                    + String.join(", ", keyed) + ".");
        }
        if (!untried.isEmpty()) {
            head.add(
                    "What changes on every render shows only after an upgrade that changes nothing. These releases have had none lately: "
                            + String.join(", ", untried) + ".");
        }
        // Not "rules: []", which no rule could follow.
        return prose(head) + "policy:\n  defaults: {run: when-changed}\n  rules:\n" + section("Set-up Jobs", true)
                + section(
                        "Other Jobs. Nothing says what these do, so read each one before you accept its rule.", false);
    }

    private String section(String heading, boolean setUp) {
        List<String> entries = proposals.values().stream()
                .filter(proposal -> proposal.setsUp() == setUp)
                .map(this::entry)
                .toList();
        return entries.isEmpty()
                ? ""
                : (prose("== " + heading) + "\n" + String.join("\n", entries)).replaceAll("(?m)^#", "    #") + "\n";
    }

    private String entry(Proposal proposal) {
        return proposal.obstacle(names.getOrDefault(proposal.job().namespace(), Set.of()))
                .map(reason -> prose("No rule for " + proposal.id() + ". " + reason))
                .orElseGet(() -> prose(proposal.terms()) + proposal.rule().replaceAll("(?m)^", "# "));
    }

    private void note(Job job) {
        names.computeIfAbsent(job.namespace(), first -> new HashSet<>()).add(job.baseName());
        if (job.annotation(Keys.RUN).isEmpty()) {
            job.annotation(Keys.RUN_KEY).ifPresent(key -> keyed.add(job.namespace() + "/" + Text.clip(key, 100)));
        }
    }

    private static String prose(List<String> paragraphs) {
        return paragraphs.stream().map(Suggestion::prose).collect(Collectors.joining());
    }

    private static String prose(String text) {
        return Text.plain(text).replaceAll("(.{1," + WIDTH + "}|\\S+)(?: +|$)", "## $1\n");
    }
}

package dev.rejob.core.policy;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells by its name whether a Job migrates or sets something up. The manual has the same table of words. */
public final class SetUpNames {
    private static final String MAKE = "(create|make|prepare|upgrade)";
    private static final String STORE = "(db|(database|bucket|topic|user)s?)";

    private static final Pattern SETS_UP = words(
            ".*migrat.*",
            "schemas?",
            "(db)?init(db|iali[sz].*)?",
            "setup",
            "set up",
            "bootstrap.*",
            "seed(s|er|ing)?",
            "provision(ing)?",
            "db ?sync",
            "flyway",
            "liquibase",
            "alembic",
            MAKE + " ?" + STORE,
            STORE + " ?" + MAKE);

    /** Work that is needed again although nothing in the Job has changed, as for a cluster that has gained a member. */
    private static final Pattern RECURS = words(
            ".*backups?",
            "dump",
            "snapshots?",
            "restore",
            "tests?",
            "smoke.*",
            "check.*",
            "verify",
            "validat.*",
            "clean.*",
            "purge",
            "prune",
            "delete",
            "remove",
            "drop",
            "reset",
            "uninstall",
            "teardown",
            "rollback",
            "down",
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
            "refresh",
            "rotat.*",
            "renew.*",
            "restart",
            "notif.*",
            "reports?",
            "wait");

    private SetUpNames() {}

    public static boolean include(String name) {
        // These say when a Job runs, or name a product, and not what the Job does.
        return says(name.replaceAll("(pre|post)-upgrade|schema-registry", "x"), SETS_UP) && !recurs(name);
    }

    /** Whether the name speaks of work that is needed again. */
    public static boolean recurs(String name) {
        return says(name, RECURS);
    }

    /** A word of the table is one part of the name, or two that follow each other. */
    private static boolean says(String name, Pattern words) {
        List<String> parts = Stream.of(name.split("[.-]"))
                .map(part -> part.replaceFirst("\\d+$", ""))
                .toList();
        return IntStream.range(0, parts.size())
                .boxed()
                .flatMap(i -> Stream.of(parts.get(i), String.join(" ", parts.subList(Math.max(0, i - 1), i + 1))))
                .anyMatch(words.asMatchPredicate());
    }

    private static Pattern words(String... patterns) {
        return Pattern.compile(String.join("|", patterns));
    }
}

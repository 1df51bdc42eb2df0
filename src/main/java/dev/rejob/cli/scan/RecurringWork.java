package dev.rejob.cli.scan;

import dev.rejob.core.policy.NameWords;

/** Work that is needed again although nothing in the Job has changed, as for a cluster that has gained a member. */
final class RecurringWork {
    private static final NameWords WORDS = NameWords.of(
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

    private RecurringWork() {}

    static boolean isNamedBy(String name) {
        return WORDS.anyIn(name);
    }
}

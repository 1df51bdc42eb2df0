package dev.rejob.core.policy;

/**
 * Tells by its name whether a Job migrates or sets something up, so that a blanket may replace it when it has changed. The
 * manual has the same table of words.
 */
public final class SetUpNames {
    private static final String MAKE = "(create|make|prepare|upgrade)";
    private static final String STORE = "(db|(database|bucket|topic|user)s?)";

    private static final NameWords SETS_UP = NameWords.of(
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

    /** The migration commands "fresh" and "refresh" empty the database first. */
    private static final String DESTROY =
            "(restore|recovery?|drop|purge|prune|delete|remove|destroy|erase|wipe|truncate"
                    + "|flush|clear|clean(up|er)?|reset|recreate|(re)?fresh|uninstall|teardown|roll ?back|revert|undo|down(grade)?)";

    /** Also when it is written as one word with what it acts on, as in "dropdb" and "schemareset". */
    private static final String DATA = "(db|data(base)?|tables?|schemas?|migrat(e|ions?))?";

    private static final NameWords DESTROYS = NameWords.of(DATA + DESTROY + DATA);

    private SetUpNames() {}

    public static boolean include(String name) {
        // These say when a Job runs, or name a product, and not what the Job does.
        return SETS_UP.anyIn(name.replaceAll("(pre|post)-upgrade|schema-registry", "x")) && !destroys(name);
    }

    /** Whether the name says that the Job destroys or restores data. */
    public static boolean destroys(String name) {
        return DESTROYS.anyIn(name);
    }
}

package dev.rejob.proof.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/**
 * What has happened in a namespace, and the deploy that is then checked and made.
 *
 * @param name of the release
 * @param labels of the namespace
 * @param fates of the Jobs in the history, by their names. All others succeed.
 * @param flags for the deploy, and its check
 */
record DeployPair(
        String name,
        Pipeline pipeline,
        Checker checker,
        Map<String, String> labels,
        List<Step> history,
        Map<String, Fate> fates,
        List<String> flags,
        List<ObjectNode> manifests) {

    static final String RULES = """
            - {name: pairs-recreate, match: {names: ["pair*-recreate*"]}, onChange: recreate}
            - {name: pairs-keep, match: {names: ["pair*-keep*"]}, onChange: keep, enforce: true}
            """;

    /** In a Job's name. */
    static final String REVISION = "{{ .Release.Revision }}";

    enum Checker {
        REJOB_HELM,
        CHECK_TOLD,
        CHECK_GUESSING
    }

    enum Fate {
        SUCCEEDS,
        FAILS,
        RUNS_ON,
        STICKS;

        boolean ends() {
            return this == SUCCEEDS || this == FAILS;
        }
    }

    record Step(Kind kind, List<ObjectNode> objects) {
        enum Kind {
            /** By the pair's pipeline. */
            DEPLOY,
            /** By someone else. */
            APPLY,
            DELETE,
            HELM_ROLLBACK,
            HELM_TEST,
            HELM_UNINSTALL
        }
    }

    static DeployPair draw(long seed, int number) {
        Dice dice = new Dice(seed * 1_000_003 + number);
        String name = "pair" + number;
        return number % 2 == 0 ? new ToolPairs(dice, name).pair(number) : new MemoryPairs(dice, name).pair();
    }

    /** Takes a setting such as {@code run=once}, or an empty text for none. */
    static void set(ObjectNode job, String setting) {
        if (!setting.isEmpty()) {
            String[] parts = setting.split("=", 2);
            job.withObject("/metadata/annotations").put("rejob.dev/" + parts[0], parts[1]);
        }
    }
}

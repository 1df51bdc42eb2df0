package dev.rejob.core.policy;

import java.util.List;
import java.util.Map;

/** Who asks for an update, as the API server authenticated them. */
public record Requester(String name, String uid, List<String> groups, Map<String, List<String>> extra) {
    /** Stands in where there is no request. No rule that names users or groups matches it. */
    public static final Requester NOBODY = new Requester("", "", List.of(), Map.of());

    public Requester {
        groups = List.copyOf(groups);
        extra = Map.copyOf(extra);
    }

    public static Requester serviceAccount(String namespace, String name) {
        return new Requester(
                "system:serviceaccount:" + namespace + ":" + name,
                "",
                List.of("system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + namespace),
                Map.of());
    }
}

package dev.rejob.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rejob.config.yaml.InputException;
import dev.rejob.core.policy.Requester;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.Config;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Whom to act as. If any part of that were dropped, a command would run with other rights than kubectl's. */
final class Impersonation {
    private Impersonation() {}

    /** As in kubectl, each option replaces its own field of the kubeconfig's user and leaves the others. */
    static void apply(Config config, AuthInfo user, Requester options) throws InputException {
        String name = options.name().isEmpty() ? Objects.requireNonNullElse(user.getAs(), "") : options.name();
        String uid = options.uid().isEmpty() ? Objects.requireNonNullElse(user.getAsUid(), "") : options.uid();
        List<String> groups = options.groups().isEmpty()
                ? Objects.requireNonNullElse(user.getAsGroups(), List.of())
                : options.groups();
        Map<String, List<String>> extra = new HashMap<>();
        if (user.getAsUserExtra() != null) {
            user.getAsUserExtra().forEach((key, values) -> extra.put(headerName(key), values));
        }
        if (name.isEmpty()) {
            if (!uid.isEmpty() || !groups.isEmpty() || !extra.isEmpty()) {
                throw new InputException(
                        "impersonation",
                        "a group, a uid or an extra field needs a user too. Give --as, or \"as\" in the kubeconfig.");
            }
            return;
        }
        config.setImpersonateUsername(name);
        config.setImpersonateGroups(groups.toArray(String[]::new));
        config.setImpersonateExtras(extra);
        if (!uid.isEmpty()) {
            config.setCustomHeaders(Map.of("Impersonate-Uid", uid));
        }
    }

    /** The API server undoes percent-encoding in the name of such a header, and takes "+" literally. */
    private static String headerName(String key) {
        return URLEncoder.encode(key, UTF_8).replace("+", "%20");
    }
}

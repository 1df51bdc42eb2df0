package dev.rejob.fuzz;

import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.policy.Subject;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;

/** Any bytes give a usable policy or an {@link InputException} with a short message of one line. */
public final class PolicyTarget {
    private static final Subject SUBJECT = new Subject(
            Subject.JOB,
            "shop",
            "shop-init",
            Map.of("app", "shop"),
            Map.of("meta.helm.sh/release-name", "shop"),
            Map.of(),
            new Requester("ci", "", List.of("deployers"), Map.of()));

    private PolicyTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        try {
            InputFile source = InputFile.of("policy.yaml", new ByteArrayInputStream(bytes));
            // Manifests come through the same reader, in the other dialect.
            source.documents(KeyRules.KUBECTL).forEach(InputNode::toJson);
            Policy policy = PolicyParser.parse(source);
            policy.resolve(SUBJECT);
            policy.trial(SUBJECT);
        } catch (InputException e) {
            if (e.getMessage().length() > 400 || e.getMessage().lines().count() != 1) {
                throw new AssertionError("not one short line: " + e.getMessage());
            }
        }
    }
}

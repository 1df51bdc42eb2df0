package dev.rejob.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Trees;
import dev.rejob.sandbox.Wait;

/** A ValidatingAdmissionPolicy on the Jobs of one namespace. */
public final class AdmissionPolicy {
    public static final String MESSAGE = "not on this cluster";

    private AdmissionPolicy() {}

    /** Allows only the creates for which the expression holds. Returns once that client's create of that Job is denied. */
    static void onCreate(Site site, String expression, Namespace client, JobBuilder denied) {
        onCreate(site.namespace, expression, client, denied);
    }

    public static void onCreate(Namespace namespace, String expression, Namespace client, JobBuilder denied) {
        onCreate(namespace, expression, "'" + MESSAGE + "'", client, denied);
    }

    /** Denies every create, with the message that this CEL gives. */
    public static void denyCreates(Namespace namespace, String messageExpression) {
        onCreate(
                namespace,
                "false",
                messageExpression,
                namespace,
                JobBuilder.job().metadata("{name: probe}"));
    }

    static void onCreate(
            Namespace namespace, String expression, String messageExpression, Namespace client, JobBuilder denied) {
        String name = namespace.name();
        ObjectNode policy = Trees.yaml("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: %s}
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                    resourceRules: [{apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}]
                """.formatted(name, name));
        policy.withArray("/spec/validations")
                .addObject()
                .put("expression", expression)
                .put("messageExpression", messageExpression);
        namespace.cluster().apply(policy);
        namespace.cluster().apply(Trees.yaml("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %s}
                spec: {policyName: %s, validationActions: [Deny]}
                """.formatted(name, name)));
        Wait.until(
                "the policy to count",
                () -> client.api()
                        .post(client.jobsPath() + "?dryRun=All", denied.json())
                        .text()
                        .contains("ValidatingAdmissionPolicy '" + name));
    }
}

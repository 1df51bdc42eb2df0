package dev.rejob.cli.check;

import dev.rejob.core.policy.InvalidValueException;
import dev.rejob.core.policy.Spelling;
import java.util.List;
import picocli.CommandLine;

/** A program that deploys Jobs. They differ in the requests that they send, and in the annotations that they obey. */
public enum DeployTool {
    KUBECTL("kubectl", "kubectl apply", "kubectl-client-side-apply"),
    KUBECTL_SERVER_SIDE("kubectl-server-side", "kubectl apply --server-side", "kubectl"),
    /** Helm 3, or Helm 4 for a release that it does not apply server-side. */
    HELM("helm", "Helm", "helm"),
    HELM_SERVER_SIDE("helm-server-side", "Helm 4", "helm"),
    ARGO_CD("argocd", "Argo CD", "argocd-controller"),
    FLUX("flux", "Flux", "kustomize-controller");

    private final String word;
    private final String title;
    private final String manager;

    DeployTool(String word, String title, String manager) {
        this.word = word;
        this.title = title;
        this.manager = manager;
    }

    String title() {
        return title;
    }

    /** Its name in {@code managedFields}. */
    String manager() {
        return manager;
    }

    public boolean helm() {
        return this == HELM || this == HELM_SERVER_SIDE;
    }

    boolean kubectl() {
        return this == KUBECTL || this == KUBECTL_SERVER_SIDE;
    }

    boolean serverSide() {
        return this == KUBECTL_SERVER_SIDE || this == HELM_SERVER_SIDE || this == FLUX;
    }

    /** As {@code --tool} takes it. */
    @Override
    public String toString() {
        return word;
    }

    /** picocli's own conversion would offer the Java names too. */
    static final class Word implements CommandLine.ITypeConverter<DeployTool> {
        @Override
        public DeployTool convert(String typed) {
            try {
                return Spelling.choose(typed, List.of(values()));
            } catch (InvalidValueException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }
}

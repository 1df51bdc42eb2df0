package dev.rejob.cli.access;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Spelling;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecEnvVar;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Runs a kubeconfig's {@code exec} program as client-go does. fabric8 would run it through a shell, mix its standard
 * error into the answer, and go on without credentials if that fails.
 *
 * @param exec that section of the kubeconfig
 * @param folder of the kubeconfig, against which a command with a slash is resolved
 * @param cluster what the program is told if it asks for it
 */
record CredentialPlugin(ExecConfig exec, Path folder, ObjectNode cluster) {
    private static final Set<String> VERSIONS =
            Set.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");

    /** A token, a certificate with its key in PEM, or both. What is missing is empty. */
    record Credential(String token, String certificate, String key, Instant expiry) {
        @Override
        public String toString() {
            return "a credential until " + expiry;
        }
    }

    /** The message never has the program's output, which may be a token. */
    static final class Failure extends RuntimeException {
        private Failure(String message) {
            super(message);
        }
    }

    /** What the program prints. */
    private record ExecCredential(String apiVersion, Optional<Status> status) {}

    private record Status(
            Optional<String> token,
            Optional<String> clientCertificateData,
            Optional<String> clientKeyData,
            Optional<String> expirationTimestamp) {}

    Credential run() {
        String version = requireNonNullElse(exec.getApiVersion(), "");
        if (!VERSIONS.contains(version)) {
            throw failure(
                    "has apiVersion " + Spelling.quote(version) + ". Use client.authentication.k8s.io/v1 or v1beta1.");
        }
        Program ran;
        try {
            ran = Program.run(command(version, interactive()), new byte[0]);
        } catch (IllegalArgumentException e) {
            throw failure("has an env entry that is not valid.");
        } catch (IOException e) {
            String hint = requireNonNullElse(exec.getInstallHint(), "").replaceAll("\\s+", " ");
            throw failure(("was not found, or is not executable. " + hint).strip());
        }
        if (ran.exit() != 0) {
            throw failure("failed with exit status " + ran.exit() + ".");
        }
        ExecCredential answer = answer(ran.text())
                .orElseThrow(() -> failure("printed something other than an ExecCredential on standard output."));
        if (!answer.apiVersion().equals(version)) {
            throw failure("did not answer in version " + version + ", which the kubeconfig asks for.");
        }
        return credential(answer.status());
    }

    private ProcessBuilder command(String version, boolean interactive) {
        String command = toString();
        List<String> words = new ArrayList<>(requireNonNullElse(exec.getArgs(), List.of()));
        words.add(0, command.contains(File.separator) ? folder.resolve(command).toString() : command);
        ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", version);
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            spec.set("cluster", cluster);
        }
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectError(Redirect.INHERIT)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
        for (ExecEnvVar variable : requireNonNullElse(exec.getEnv(), List.<ExecEnvVar>of())) {
            builder.environment()
                    .put(requireNonNullElse(variable.getName(), ""), requireNonNullElse(variable.getValue(), ""));
        }
        builder.environment().put("KUBERNETES_EXEC_INFO", info.toString());
        return builder;
    }

    private boolean interactive() {
        String mode = requireNonNullElse(exec.getInteractiveMode(), "");
        return switch (mode) {
            case "Never" -> false;
            case "", "IfAvailable" -> TerminalDevice.isInput();
            case "Always" -> {
                if (!TerminalDevice.isInput()) {
                    throw failure("has interactiveMode Always, and standard input is not a terminal.");
                }
                yield true;
            }
            default ->
                throw failure("has interactiveMode " + Spelling.quote(mode) + ". Use Never, IfAvailable or Always.");
        };
    }

    private Credential credential(Optional<Status> status) {
        String token = status.flatMap(Status::token).orElse("");
        String certificate = status.flatMap(Status::clientCertificateData).orElse("");
        String key = status.flatMap(Status::clientKeyData).orElse("");
        if (certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty())) {
            throw failure("gave neither a token nor a certificate with its key.");
        }
        if (token.chars().anyMatch(Character::isISOControl)) {
            throw failure("gave a token with a line break or another control character.");
        }
        String expiry = status.flatMap(Status::expirationTimestamp).orElse("");
        try {
            Instant end = expiry.isEmpty()
                    ? Instant.MAX
                    : OffsetDateTime.parse(expiry).toInstant();
            return new Credential(token, certificate, key, end);
        } catch (DateTimeParseException e) {
            throw failure("gave an expirationTimestamp that is not an RFC 3339 time.");
        }
    }

    /** client-go takes YAML too. */
    private static Optional<ExecCredential> answer(String output) {
        try {
            return new InputFile("output", output)
                    .documents(KeyRules.KUBECTL).stream()
                            .findFirst()
                            .flatMap(document -> Json.record(document.toJson(), ExecCredential.class));
        } catch (InputException e) {
            return Optional.empty();
        }
    }

    Failure failure(String what) {
        return new Failure("the credential plugin \"" + this + "\" " + what);
    }

    /** Gives the command alone, since its arguments and env may hold secrets. */
    @Override
    public String toString() {
        return requireNonNullElse(exec.getCommand(), "");
    }
}

package dev.rejob.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Spelling;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Runs a kubeconfig's {@code exec} program as client-go does. fabric8 would run it through a shell, mix its standard
 * error into the answer, and go on without credentials if that fails.
 *
 * @param exec that section of the kubeconfig
 * @param folder of the kubeconfig, against which a command with a slash is resolved
 * @param cluster what the program is told if it asks for it
 */
record CredentialPlugin(JsonNode exec, Path folder, ObjectNode cluster) {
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

    Credential run() {
        String version = Json.text(exec.path("apiVersion"));
        if (!VERSIONS.contains(version)) {
            throw failure(
                    "has apiVersion " + Spelling.quote(version) + ". Use client.authentication.k8s.io/v1 or v1beta1.");
        }
        boolean interactive = interactive();
        Process process = start(version, interactive);
        try (InputStream out = process.getInputStream()) {
            if (!interactive) {
                process.getOutputStream().close();
            }
            String answer = new String(out.readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw failure("failed with exit status " + process.exitValue() + ".");
            }
            return credential(answer, version);
        } catch (IOException e) {
            throw failure("could not be read: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted.");
        } finally {
            process.destroy();
        }
    }

    private Process start(String version, boolean interactive) {
        String command = Json.text(exec.path("command"));
        List<String> words = new ArrayList<>();
        words.add(command.contains(File.separator) ? folder.resolve(command).toString() : command);
        Json.items(exec.path("args")).forEach(word -> words.add(word.asText()));
        ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", version);
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (exec.path("provideClusterInfo").asBoolean()) {
            spec.set("cluster", cluster);
        }
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectError(Redirect.INHERIT)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
        try {
            Json.items(exec.path("env"))
                    .forEach(variable -> builder.environment()
                            .put(Json.text(variable.path("name")), Json.text(variable.path("value"))));
            builder.environment().put("KUBERNETES_EXEC_INFO", info.toString());
            return builder.start();
        } catch (IllegalArgumentException e) {
            throw failure("has an env entry that is not valid.");
        } catch (IOException e) {
            String hint = Json.text(exec.path("installHint")).replaceAll("\\s+", " ");
            throw failure(("was not found, or is not executable. " + hint).strip());
        }
    }

    private boolean interactive() {
        String mode = Json.text(exec.path("interactiveMode"));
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

    private Credential credential(String answer, String version) {
        JsonNode document = document(answer);
        if (!Json.text(document.path("apiVersion")).equals(version)) {
            throw failure("did not answer in version " + version + ", which the kubeconfig asks for.");
        }
        JsonNode status = document.path("status");
        String token = Json.text(status.path("token"));
        String certificate = Json.text(status.path("clientCertificateData"));
        String key = Json.text(status.path("clientKeyData"));
        if (certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty())) {
            throw failure("gave neither a token nor a certificate with its key.");
        }
        if (token.chars().anyMatch(Character::isISOControl)) {
            throw failure("gave a token with a line break or another control character.");
        }
        String expiry = Json.text(status.path("expirationTimestamp"));
        try {
            return new Credential(
                    token,
                    certificate,
                    key,
                    expiry.isEmpty()
                            ? Instant.MAX
                            : OffsetDateTime.parse(expiry).toInstant());
        } catch (DateTimeParseException e) {
            throw failure("gave an expirationTimestamp that is not an RFC 3339 time.");
        }
    }

    private JsonNode document(String answer) {
        String fault = "printed something other than an ExecCredential on standard output.";
        try {
            return InputFile.of("output", answer).documents(KeyRules.KUBECTL).stream()
                    .findFirst()
                    .map(InputNode::toJson)
                    .filter(document -> document.has("apiVersion"))
                    .orElseThrow(() -> failure(fault));
        } catch (InputException e) {
            throw failure(fault);
        }
    }

    Failure failure(String what) {
        return new Failure("the credential plugin \"" + Json.text(exec.path("command")) + "\" " + what);
    }

    /** Gives the command alone, since its arguments and env may hold secrets. */
    @Override
    public String toString() {
        return Json.text(exec.path("command"));
    }
}

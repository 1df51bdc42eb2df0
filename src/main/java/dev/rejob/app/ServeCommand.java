package dev.rejob.app;

import dev.rejob.admission.webhook.tls.PemCertificates;
import dev.rejob.config.PolicyParser;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import io.quarkus.runtime.Quarkus;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Checks the options, so that a mistake gets one clear line, then starts Quarkus with them. */
@Command(name = "serve", description = "Run the webhook, the controller, or both.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class ServeCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    private final ServeOptions options = new ServeOptions();

    @Override
    public Integer call() throws InputException {
        checkOptions();
        if (options.policy.isPresent() && options.role.controller()) {
            PolicyParser.parse(InputFile.of(options.policy.get()));
        }
        Optional<String> unusable = !options.role.webhook()
                ? Optional.empty()
                : Stream.concat(options.tlsCert.stream(), options.clientCa.stream())
                        .flatMap(file -> PemCertificates.fault(file).stream())
                        .findFirst();
        if (unusable.isPresent()) {
            spec.commandLine().getErr().println("rejob: " + unusable.get());
            return ExitCode.SOFTWARE;
        }
        configureListeners();
        // Returns only when the process is told to stop, and exits by itself if it cannot start.
        Quarkus.run(spec.commandLine().getParseResult().originalArgs().stream()
                .skip(1)
                .toArray(String[]::new));
        return ExitCode.OK;
    }

    private void checkOptions() {
        Role role = options.role;
        boolean byCertificate = options.clientCa.isPresent();
        require(
                !role.webhook() || (options.tlsCert.isPresent() && options.tlsKey.isPresent()),
                "The webhook needs --tls-cert and --tls-key.");
        require(byCertificate == options.clientName.isPresent(), "--client-ca and --client-name go together.");
        require(
                !options.noPathSecret || role != Role.ALL || byCertificate,
                "With --no-path-secret, only a client certificate can verify a caller: give --client-ca.");
        require(
                options.swapLimit > 0 && options.historyLimit > 0,
                "--swap-limit and --history-limit must be at least 1.");
        Stream.of(options.tlsCert, options.tlsKey, options.clientCa, options.kubeconfig)
                .flatMap(Optional::stream)
                .forEach(file -> require(Files.isReadable(file), "Cannot read " + file + "."));
    }

    private void configureListeners() {
        // A second event loop answers while the first parses a large review. On one core they would only take turns.
        set("http.io-threads", Math.min(2, Runtime.getRuntime().availableProcessors()));
        set("management.host", options.bindAddress);
        set("management.port", options.managementPort);
        if (options.role == Role.CONTROLLER) {
            set("http.host", "127.0.0.1");
            set("http.port", options.controllerPort);
            return;
        }
        set("http.host", options.bindAddress);
        set("http.ssl-port", options.port);
        set("http.insecure-requests", "disabled");
        set("http.tls-configuration-name", "webhook");
        set("tls.webhook.key-store.pem.0.cert", options.tlsCert.orElseThrow());
        set("tls.webhook.key-store.pem.0.key", options.tlsKey.orElseThrow());
        options.clientCa.ifPresent(file -> set("tls.webhook.trust-store.pem.certs", file));
        // Vert.x passes the key through a store in memory, under a fixed password that is not worth stretching.
        System.setProperty("keystore.pkcs12.keyPbeIterationCount", "1");
    }

    private static void set(String property, Object value) {
        // Quarkus would expand "${...}" in a file's name.
        System.setProperty("quarkus." + property, value.toString().replace("${", "\\${"));
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }
}

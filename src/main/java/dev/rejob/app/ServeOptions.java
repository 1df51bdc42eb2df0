package dev.rejob.app;

import static java.util.stream.Collectors.toSet;

import dev.rejob.cli.access.Installation;
import dev.rejob.core.decision.SwapLimits;
import dev.rejob.core.policy.Durations;
import dev.rejob.runs.RunStore;
import io.smallrye.common.net.CidrAddress;
import io.smallrye.common.net.Inet;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code serve}, with their defaults. */
@Command(showDefaultValues = true)
final class ServeOptions {
    @Option(names = "--role", description = "webhook, controller or all.")
    Role role = Role.ALL;

    @Option(names = "--bind-address", paramLabel = "ADDRESS", description = "For HTTPS, probes and metrics.")
    String bindAddress = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "The webhook's HTTPS port.")
    int port = 8443;

    @Option(names = "--controller-port", paramLabel = "PORT", description = "The controller's, always on loopback.")
    int controllerPort = 8081;

    @Option(names = "--management-port", paramLabel = "PORT", description = "For /livez, /readyz and /metrics.")
    int managementPort = 9000;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "The serving certificate, in PEM. Reloaded.")
    Optional<Path> tlsCert = Optional.empty();

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key, in PEM.")
    Optional<Path> tlsKey = Optional.empty();

    @Option(names = "--client-ca", paramLabel = "FILE", description = "The CA of the API server's client certificate.")
    Optional<Path> clientCa = Optional.empty();

    @Option(names = "--client-name", paramLabel = "NAME", description = "That certificate's common name.")
    Optional<String> clientName = Optional.empty();

    @Option(
            names = "--link-file",
            paramLabel = "FILE",
            description = "Shared by the two roles alone. By default, one in the temporary folder.")
    Optional<Path> linkFile = Optional.empty();

    @Option(names = "--no-path-secret", description = "Accept the client certificate only.")
    boolean noPathSecret;

    @Option(
            names = "--secret-rotation",
            paramLabel = "TIME",
            description = "How long one path secret is used.",
            defaultValue = "24h")
    Duration secretRotation = Duration.ZERO;

    @Option(
            names = "--trusted-ranges",
            paramLabel = "CIDR",
            split = ",",
            description = "Addresses that count as the API server's, besides those that Rejob learns.")
    List<CidrAddress> trustedRanges = new ArrayList<>();

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Otherwise $KUBECONFIG, or the pod's account.")
    Optional<Path> kubeconfig = Optional.empty();

    @Option(names = "--namespace", paramLabel = "NAME", description = "Rejob's own, where it keeps its records.")
    String namespace = Installation.USUAL_NAMESPACE;

    @Option(names = "--registration", paramLabel = "NAME", description = "Rejob's MutatingWebhookConfiguration.")
    String registration = Installation.REGISTRATION;

    @Option(names = "--policy", paramLabel = "FILE", description = "The central policy. Reloaded.")
    Optional<Path> policy = Optional.empty();

    @Option(names = "--audit", description = "Say and record what would be done, and change nothing.")
    boolean audit;

    @Option(names = "--read-only", description = "Only explain, protect and keep. Write no Job, and remember no run.")
    boolean readOnly;

    @Option(
            names = "--wait-limit",
            paramLabel = "TIME",
            description = "How long a deploy waits for a running Job.",
            defaultValue = "2m")
    Duration waitLimit = Duration.ZERO;

    @Option(names = "--swap-limit", paramLabel = "N", description = "Most swaps of one Job within --swap-window.")
    int swapLimit = 20;

    @Option(names = "--swap-window", paramLabel = "TIME", description = "See --swap-limit.", defaultValue = "1h")
    Duration swapWindow = Duration.ZERO;

    @Option(names = "--history-limit", paramLabel = "N", description = "Finished records kept for each Job.")
    int historyLimit = 10;

    @Option(
            names = "--history-max-age",
            paramLabel = "TIME",
            description = "How long any record is kept.",
            defaultValue = "30d")
    Duration historyMaxAge = Duration.ZERO;

    @Option(names = "--write-namespaces", split = ",", description = "Where Rejob may write, if not anywhere.")
    private List<String> writeNamespaces = new ArrayList<>();

    @Option(names = "--excluded-namespaces", split = ",", description = "Besides kube-system and Rejob's own.")
    private List<String> excludedNamespaces = new ArrayList<>();

    @Option(names = "--cover-kube-system", description = "Act on Jobs in kube-system too.")
    private boolean coverKubeSystem;

    @Option(names = "--history-logs", description = "Keep the end of a failed run's log.")
    boolean historyLogs;

    @Option(
            names = "--hide-arguments",
            description = "Show no value of a command or an argument, even to the requester.")
    boolean hideArguments;

    @Option(names = "--config-watch", description = "Act on rejob.dev/watch-config.")
    boolean configWatch;

    @Option(names = "--config-watch-secrets", description = "Watch named Secrets too.")
    boolean configWatchSecrets;

    @Option(
            names = "--config-watch-settle",
            paramLabel = "TIME",
            description = "How long a change must stand.",
            defaultValue = "5s")
    Duration configWatchSettle = Duration.ZERO;

    private static Duration time(String text) {
        return Durations.parse(text)
                .filter(time -> !time.isZero())
                .orElseThrow(() -> new TypeConversionException("expected a time such as 30s, 2m, 24h or 30d"));
    }

    private static CidrAddress range(String text) {
        return Optional.ofNullable(Inet.parseCidrAddress(text))
                .orElseThrow(() -> new TypeConversionException("expected a range such as 10.0.0.0/28 or fd00::/64"));
    }

    static CommandLine parser(Object command) {
        return new CommandLine(command)
                .registerConverter(Duration.class, ServeOptions::time)
                .registerConverter(CidrAddress.class, ServeOptions::range)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setExpandAtFiles(false);
    }

    Path linkFile() {
        return linkFile.orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"), "rejob-link-" + controllerPort));
    }

    RunStore.Options forRuns() {
        return new RunStore.Options(
                namespace, excluded(), audit, readOnly, hideArguments, historyLogs, historyMaxAge, limits());
    }

    SwapLimits limits() {
        return new SwapLimits(waitLimit, swapLimit, swapWindow);
    }

    /** Empty for all. */
    List<String> writable() {
        return writeNamespaces.stream().filter(name -> !name.isEmpty()).toList();
    }

    Set<String> excluded() {
        Stream<String> always = coverKubeSystem ? Stream.of(namespace) : Stream.of("kube-system", namespace);
        return Stream.concat(excludedNamespaces.stream(), always).collect(toSet());
    }
}

package dev.rejob.sandbox;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code scripts/sandbox}. */
@CommandLine.Command(
        name = "scripts/sandbox",
        description = "Runs Rejob on a loopback control plane until it is stopped.")
public final class SandboxCommand implements Callable<Integer> {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Use the running loopback control plane that FILE names.")
    private Path kubeconfig;

    @Option(names = "--policy", paramLabel = "FILE", description = "The policy. Edits take effect without a restart.")
    private Path policy;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A chart value, as for Helm. May be repeated.")
    private List<String> values = new ArrayList<>();

    private volatile boolean stopping;

    public static void main(String[] arguments) {
        System.exit(Script.parser(new SandboxCommand())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(failure.getMessage());
                    return failure instanceof IllegalArgumentException ? 2 : 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() {
        Sandbox sandbox = options().install();
        Children.beforeExit(() -> {
            stopping = true;
            sandbox.close();
        });
        System.err.println("Starting Rejob");
        sandbox.start();
        try (var kubelet = new BusyKubelet(new Namespace(sandbox.cluster(), "default"))) {
            describe(sandbox);
            watch(sandbox);
        }
        return 0;
    }

    private SandboxBuilder options() {
        SandboxBuilder options = Sandbox.builder().set(values.toArray(String[]::new));
        if (policy != null) {
            if (!Files.isRegularFile(policy)) {
                throw new IllegalArgumentException("The policy file " + policy + " does not exist.");
            }
            options.policyFile(policy);
        }
        if (kubeconfig != null) {
            return options.on(KubeCluster.of(kubeconfig.toAbsolutePath()));
        }
        System.err.println("Starting a control plane");
        return options;
    }

    private static void describe(Sandbox sandbox) {
        System.out.printf("Webhook: %s/mutate%nPolicy:  %s%n", sandbox.webhookUrl(), sandbox.policyFile());
        for (Server server : sandbox.servers()) {
            System.out.printf(
                    "Process %d: metrics http://127.0.0.1:%d/metrics, log %s%n",
                    server.pid(), server.managementPort(), server.logFile());
        }
        System.out.printf(
                """

                No container runs. In the namespace default, a Job's pod ends at once, and fails if its image has "bad" in it.
                In another shell:
                  export KUBECONFIG=%s
                  export PATH=%s:%s:%s:$PATH

                Rejob is ready
                """,
                quoted(sandbox.cluster().kubeconfig()),
                quoted(Project.LAUNCHER.getParent()),
                quoted(Tool.KUBECTL.path().getParent()),
                quoted(Tool.HELM_3.path().getParent()));
    }

    /** A process that ends is reported and stays down, so that an outage can be tried out. */
    private void watch(Sandbox sandbox) {
        var running = new ArrayList<>(sandbox.servers());
        String published = Io.read(sandbox.policyFile());
        while (!stopping) {
            published = republish(sandbox, published);
            for (Server server : List.copyOf(running)) {
                if (!server.isAlive() && !stopping) {
                    running.remove(server);
                    System.err.printf("Process %d has ended; see %s%n", server.pid(), server.logFile());
                }
            }
            Wait.sleep(Duration.ofMillis(500));
        }
    }

    private static String republish(Sandbox sandbox, String published) {
        try {
            String text = Io.read(sandbox.policyFile());
            if (!text.equals(published)) {
                sandbox.publishPolicy();
                sandbox.register(text);
            }
            return text;
        } catch (UncheckedIOException | IllegalStateException e) {
            // An editor is replacing the file, or the API server is away. The next round tries again.
            return published;
        }
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }
}

package dev.rejob.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/**
 * A control plane with the chart's RBAC and admission objects, and Rejob's processes beside it. They run with the
 * arguments of the chart's containers; only addresses and paths differ.
 */
public final class Sandbox implements AutoCloseable {
    public static final String NAMESPACE = Chart.NAMESPACE;
    public static final String ACCOUNT = "system:serviceaccount:" + NAMESPACE + ":rejob";

    private static final Map<ControlPlane.Version, FutureTask<Sandbox>> SHARED = new ConcurrentHashMap<>();

    private final SandboxBuilder options;
    private final Path folder = Project.scratch("rejob");
    private final Authority authority = new Authority("rejob");
    private final List<Replica> replicas = new ArrayList<>();
    private final Chart chart;
    private final KubeCluster cluster;
    private final Path policyFile;
    private final List<ObjectNode> installed = new ArrayList<>();
    private Balancer balancer;

    Sandbox(SandboxBuilder options) {
        this.options = options;
        if (options.clientCertificate) {
            options.controlPlane.admissionClientCertificate();
        }
        cluster = options.cluster != null ? options.cluster : options.controlPlane.start();
        try {
            chart = render();
            policyFile = options.policyFile != null
                    ? options.policyFile
                    : Io.write(folder.resolve("policy.yaml"), options.policy != null ? options.policy : chart.policy());
            install();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public static SandboxBuilder builder() {
        return new SandboxBuilder();
    }

    /**
     * The default sandbox, one for the whole JVM. A test takes a namespace of its own, and never closes it. Other tests use
     * it meanwhile: a class that pauses, restarts or reconfigures any of it must be {@code @Isolated}.
     */
    public static Sandbox shared() {
        return shared(ControlPlane.Version.V1_34);
    }

    /** The same on a chosen version of Kubernetes. An older one gets both roles in one process. */
    public static Sandbox shared(ControlPlane.Version version) {
        FutureTask<Sandbox> start = SHARED.computeIfAbsent(
                version,
                unused -> new FutureTask<>(() -> {
                    Sandbox sandbox = builder()
                            .controlPlane(ControlPlane.builder().version(version))
                            .set("singleContainer=" + (version != ControlPlane.Version.V1_34))
                            .start();
                    Children.beforeExit(sandbox::close);
                    return sandbox;
                }));
        // It runs for the first caller alone, and the others wait.
        start.run();
        return Io.call(start::get);
    }

    public KubeCluster cluster() {
        return cluster;
    }

    public ControlPlane controlPlane() {
        return (ControlPlane) cluster;
    }

    public Api api() {
        return cluster.api();
    }

    /** A new namespace that is ready for pods. */
    public Namespace namespace() {
        return cluster.namespace();
    }

    public Namespace namespace(String prefix, Map<String, String> labels) {
        return cluster.namespace(prefix, labels);
    }

    public Chart chart() {
        return chart;
    }

    public List<Replica> replicas() {
        return List.copyOf(replicas);
    }

    public List<Server> servers() {
        return replicas.stream().flatMap(replica -> replica.servers().stream()).toList();
    }

    /** Of the first replica. */
    public Server webhook() {
        return replicas.get(0).webhook();
    }

    /** Of the first replica. */
    public Server controller() {
        return replicas.get(0).controller();
    }

    /** Null with one replica. */
    public Balancer balancer() {
        return balancer;
    }

    /** Without a path. */
    public String webhookUrl() {
        return balancer != null
                ? "https://127.0.0.1:" + balancer.port()
                : replicas.get(0).url();
    }

    /** A new client that posts straight to the webhook's port. */
    public Api webhookClient() {
        return Api.https(webhookUrl(), Tls.context(authority.pem()));
    }

    /** The issuer of the webhook's certificate. */
    public Authority authority() {
        return authority;
    }

    /** Holds the webhook's {@code tls.crt} and {@code tls.key}. */
    public Path certificateFolder() {
        return folder.resolve("tls");
    }

    public String registrationPath() {
        return KubeCluster.pathOf(chart.one("MutatingWebhookConfiguration"));
    }

    /** The path that the API server calls now, with its secret. */
    public String registeredPath() {
        String url = api().get(registrationPath())
                .orThrow()
                .at("/webhooks/0/clientConfig/url")
                .asText();
        return url.substring(webhookUrl().length());
    }

    /** The output of every process so far. */
    public String logs() {
        return String.join("", servers().stream().map(Server::log).toList());
    }

    /** A metric's sum over the running processes; see {@link Metrics#sum}. */
    public double metric(String name, String... labels) {
        return servers().stream()
                .filter(Server::isAlive)
                .mapToDouble(server -> server.metrics().sum(name, labels))
                .sum();
    }

    public Path policyFile() {
        return policyFile;
    }

    /**
     * Returns once each running controller has read the text, valid or not. The registration stays as it was rendered
     * from the first policy.
     */
    public synchronized void setPolicy(String yaml) {
        if (yaml.equals(Io.read(policyFile))) {
            return;
        }
        var controllers = replicas.stream()
                .map(Replica::controller)
                .filter(Server::isAlive)
                .toList();
        var before = controllers.stream().map(Sandbox::reloads).toList();
        Io.write(policyFile, yaml);
        publishPolicy();
        for (int i = 0; i < controllers.size(); i++) {
            Server controller = controllers.get(i);
            double count = before.get(i);
            Wait.until("the policy to be read", () -> reloads(controller) > count);
        }
    }

    /** Appends a YAML list of rules to the policy. On a shared sandbox they must match no other test's Jobs. */
    public synchronized void addRules(String rules) {
        ObjectNode policy = Trees.yaml(Io.read(policyFile));
        Trees.yaml("rules:\n" + rules.indent(2)).path("rules").forEach(policy.withArray("rules")::add);
        setPolicy(Trees.toYaml(policy));
    }

    /** Starts each process that is not running, and returns once all are ready. */
    public void start() {
        servers().forEach(Server::launch);
        servers().forEach(Server::awaitReady);
        awaitRegistrations();
    }

    /**
     * Returns once the API server goes by the registrations as they are stored, with the path secret that Rejob has just
     * written. It reads them in order from one watch, so it does when a later one is in force. That one calls no webhook:
     * its condition cannot be evaluated, which refuses the one dry run that it selects.
     */
    private void awaitRegistrations() {
        String name = "mark-" + UUID.randomUUID();
        ObjectNode mark = Trees.yaml("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: mark.example.com
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {url: "%2$s"}
                    objectSelector: {matchLabels: {mark: %1$s}}
                    matchConditions: [{name: fails, expression: object.metadata.labels.absent == ''}]
                    rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
                """.formatted(name, webhookUrl()));
        ObjectNode probe = Trees.yaml("metadata: {name: %1$s, labels: {mark: %1$s}}".formatted(name));
        cluster.apply(mark);
        try {
            Wait.until(
                    "the API server to read its registrations",
                    () -> api().post("/api/v1/namespaces/" + NAMESPACE + "/configmaps?dryRun=All", probe)
                            .message()
                            .contains("no such key: absent"));
        } finally {
            api().delete(KubeCluster.pathOf(mark));
        }
    }

    @Override
    public void close() {
        servers().forEach(Server::kill);
        if (balancer != null) {
            balancer.close();
        }
        if (options.cluster == null) {
            controlPlane().close();
        } else if (api().answers("/readyz")) {
            // As in an uninstall, what is remembered stays.
            installed.stream()
                    .filter(object -> !object.at("/metadata/labels").has("rejob.dev/keep"))
                    .forEach(object -> api().delete(KubeCluster.pathOf(object)));
        }
    }

    private static String values(String policy) {
        return "policy:\n" + policy.replaceFirst("(?m)^---$", "").indent(2);
    }

    private List<String> helmArguments() {
        var arguments = new ArrayList<>(options.helmArguments);
        if (options.clientCertificate) {
            Path ca = Io.write(
                    folder.resolve("client-ca.crt"), controlPlane().authority().pem());
            arguments.add("--set-file=callerCheck.clientCertificate.ca=" + ca);
        }
        return arguments;
    }

    private Chart render() {
        Command template = Chart.template().with(helmArguments());
        if (options.policy != null) {
            Result rendered = template.stdin(values(options.policy)).run("--values=-");
            // A policy that Helm refuses goes to the controller all the same, whose message names line and cause.
            if (rendered.succeeded()) {
                return new Chart(Trees.documents(rendered.stdout()));
            }
        }
        return new Chart(Trees.documents(template.ok().stdout()));
    }

    /** In a pod the file comes from the ConfigMap, which is also where the command line looks. */
    void publishPolicy() {
        ObjectNode configuration = chart.configuration().deepCopy();
        configuration.withObject("/data").put("policy.yaml", Io.read(policyFile));
        cluster.apply(configuration);
    }

    /** The admission objects are rendered from the policy too: which creates reach Rejob depends on its rules. */
    public void register(String policy) {
        Result rendered =
                Chart.template().with(helmArguments()).stdin(values(policy)).run("--values=-");
        if (!rendered.succeeded()) {
            return;
        }
        String secretUrl = webhookUrl() + registeredPath();
        for (ObjectNode object : new Chart(Trees.documents(rendered.stdout())).forLoopback(webhookUrl(), authority)) {
            for (JsonNode webhook : object.path("webhooks")) {
                if (webhook.at("/clientConfig/url").asText().equals(webhookUrl())) {
                    ((ObjectNode) webhook.get("clientConfig")).put("url", secretUrl);
                }
            }
            if (object.path("apiVersion").asText().startsWith("admissionregistration")) {
                cluster.apply(object);
            }
        }
    }

    private void install() {
        authority.server().writeTo(certificateFolder());
        for (int i = 0; i < options.replicas; i++) {
            replicas.add(replica(i));
        }
        if (replicas.size() > 1) {
            balancer = new Balancer(replicas.stream().map(Replica::port).toList());
        }
        for (ObjectNode object : chart.forLoopback(webhookUrl(), authority)) {
            String namespace = object.at("/metadata/namespace").asText();
            if (!namespace.isEmpty() && !api().answers("/api/v1/namespaces/" + namespace)) {
                var created = Map.of("apiVersion", "v1", "kind", "Namespace", "metadata", Map.of("name", namespace));
                cluster.apply(Trees.of(created));
            }
            cluster.apply(object);
            installed.add(object);
        }
        publishPolicy();
        cluster.config().withToken(cluster.token(NAMESPACE, "rejob")).writeTo(folder.resolve("kubeconfig"));
    }

    private Replica replica(int index) {
        int port = Ports.free();
        int controllerPort = Ports.free();
        List<Server> servers = new ArrayList<>();
        for (JsonNode container : chart.containers()) {
            int managementPort = Ports.free();
            var flags = new Flags(Trees.list(container.path("args")).stream()
                            .map(JsonNode::asText)
                            .toList())
                    .redirect("--bind-address", "127.0.0.1")
                    .redirect("--port", port)
                    .redirect("--controller-port", controllerPort)
                    .redirect("--management-port", managementPort)
                    .redirect("--tls-cert", certificateFolder().resolve("tls.crt"))
                    .redirect("--tls-key", certificateFolder().resolve("tls.key"))
                    .redirect("--policy", policyFile)
                    .redirect("--client-ca", clientCa())
                    .redirect("--link-file", folder.resolve("link-" + index));
            if (flags.has("--registration")) {
                flags.override(List.of("--kubeconfig=" + folder.resolve("kubeconfig")));
            }
            String name = container.path("name").asText();
            Command command =
                    options.launcher.with(flags.override(options.serveFlags).words());
            for (JsonNode variable : container.path("env")) {
                command = command.env(
                        variable.path("name").asText(), variable.path("value").asText());
            }
            Path log = folder.resolve(name + "-" + index + ".log");
            servers.add(new Server(command, log, managementPort));
        }
        return new Replica(servers.get(servers.size() - 1), servers.get(0), port, controllerPort);
    }

    private Path clientCa() {
        return Io.write(
                folder.resolve("client-ca.crt"),
                chart.configuration().at("/data/client-ca.crt").asText());
    }

    private static double reloads(Server controller) {
        return controller.metrics().sum("rejob_policy_reloads_total");
    }
}

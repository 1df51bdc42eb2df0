package dev.rejob.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** etcd, kube-apiserver and kube-controller-manager on loopback. There is no scheduler and no kubelet. */
public final class ControlPlane extends KubeCluster implements AutoCloseable {
    /** The common name of the certificate that {@link Builder#admissionClientCertificate} has the API server present. */
    public static final String ADMISSION_CLIENT = "kube-apiserver";

    private static final String CONTROLLERS = "job,cronjob,garbagecollector,ttl-after-finished,serviceaccount,"
            + "namespace,resourcequota,deployment,replicaset,clusterrole-aggregation";

    public enum Version {
        V1_30(Tool.API_SERVER_1_30, Tool.CONTROLLER_MANAGER_1_30),
        V1_34(Tool.API_SERVER_1_34, Tool.CONTROLLER_MANAGER_1_34);

        private final Tool apiServer;
        private final Tool controllerManager;

        Version(Tool apiServer, Tool controllerManager) {
            this.apiServer = apiServer;
            this.controllerManager = controllerManager;
        }

        /** The folder {@code $REJOB_KUBERNETES} holds programs to run in place of the default version's. */
        private Command command(Tool tool) {
            String built = System.getenv("REJOB_KUBERNETES");
            return this == V1_34 && built != null ? Command.of(Path.of(built, tool.program)) : tool.command();
        }
    }

    public static final class Builder {
        private Version version = Version.V1_34;
        private final List<String> apiServerFlags = new ArrayList<>();
        private boolean admissionClientCertificate;

        public Builder version(Version value) {
            version = value;
            return this;
        }

        public Builder watchCache(boolean on) {
            return apiServerFlags("--watch-cache=" + on);
        }

        public Builder apiServerFlags(String... flags) {
            apiServerFlags.addAll(List.of(flags));
            return this;
        }

        /** Has the API server present a certificate from {@link ControlPlane#authority} to every webhook. */
        public Builder admissionClientCertificate() {
            admissionClientCertificate = true;
            return this;
        }

        public ControlPlane start() {
            var authority = new Authority("control-plane");
            int port = Ports.free();
            var cluster =
                    Map.of("server", "https://127.0.0.1:" + port, "certificate-authority-data", authority.bundle());
            var admin = new LoopbackKubeconfig(
                    Trees.of(cluster),
                    Trees.of(Map.of("token", UUID.randomUUID().toString())));
            var plane = new ControlPlane(admin, authority);
            try {
                plane.boot(this, port);
                return plane;
            } catch (RuntimeException e) {
                plane.close();
                throw e;
            }
        }
    }

    private final Authority authority;
    private final List<Daemon> daemons = new ArrayList<>();

    private ControlPlane(LoopbackKubeconfig admin, Authority authority) {
        super(admin, Project.scratch("control-plane"), admin.api());
        this.authority = authority;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Authority authority() {
        return authority;
    }

    public Daemon apiServer() {
        return daemons.get(1);
    }

    public Daemon controllerManager() {
        return daemons.get(2);
    }

    /** Starts one more API server on the same etcd, with further flags, and returns the cluster as seen through it. */
    public KubeCluster addApiServer(int port, String... flags) {
        Command command = apiServer().command().with("--secure-port=" + port).with(flags);
        String kubeconfig = Io.read(kubeconfig()).replace(url(), "https://127.0.0.1:" + port);
        KubeCluster cluster = KubeCluster.of(Io.write(home().resolve("kubeconfig-" + port), kubeconfig));
        start("kube-apiserver-" + port, command, cluster.api(), "/readyz");
        return cluster;
    }

    /** Ends one that {@link #addApiServer} has started. */
    public void stopApiServer(int port) {
        daemons.stream()
                .filter(daemon -> daemon.logFile().endsWith("kube-apiserver-" + port + ".log"))
                .forEach(Daemon::kill);
    }

    /** The API server's own metrics. */
    public Metrics metrics() {
        return Metrics.scrape(api());
    }

    @Override
    public void close() {
        daemons.forEach(Daemon::kill);
        Io.delete(home().resolve("etcd"));
    }

    private void boot(Builder options, int port) {
        int etcdPort = Ports.free();
        start("etcd", etcd(options, etcdPort), Api.http(etcdPort), "/health");
        start("kube-apiserver", apiServer(options, port, etcdPort), api(), "/readyz");
        // The controller manager has no port here: its first piece of work shows that it is up.
        start(
                "kube-controller-manager",
                controllerManager(options),
                api(),
                "/api/v1/namespaces/default/serviceaccounts/default");
    }

    private void start(String name, Command command, Api server, String readyPath) {
        var daemon = new Daemon(command, home().resolve(name + ".log"), () -> server.answers(readyPath));
        daemons.add(daemon);
        daemon.start();
    }

    private Command etcd(Builder options, int port) {
        String clients = "http://127.0.0.1:" + port;
        String peers = "http://127.0.0.1:" + Ports.free();
        Command etcd = options.version
                .command(Tool.ETCD)
                .with(
                        "--data-dir=" + home().resolve("etcd"),
                        "--listen-client-urls=" + clients,
                        "--advertise-client-urls=" + clients,
                        "--listen-peer-urls=" + peers,
                        "--initial-advertise-peer-urls=" + peers,
                        "--initial-cluster=default=" + peers,
                        "--unsafe-no-fsync");
        return System.getProperty("os.arch").equals("aarch64") ? etcd.env("ETCD_UNSUPPORTED_ARCH", "arm64") : etcd;
    }

    private Command apiServer(Builder options, int port, int etcdPort) {
        Path serving = authority.server().writeTo(home().resolve("serving"));
        Path signing = authority.client("service-accounts").writeTo(home().resolve("signing"));
        String token = config().user().path("token").asText();
        Command server = options.version
                .command(options.version.apiServer)
                .with(
                        "--etcd-servers=http://127.0.0.1:" + etcdPort,
                        "--bind-address=127.0.0.1",
                        "--secure-port=" + port,
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.96.0.0/16",
                        // Otherwise it dials a webhook's cluster IP, which leads off this machine.
                        "--enable-aggregator-routing=true",
                        "--tls-cert-file=" + serving.resolve("tls.crt"),
                        "--tls-private-key-file=" + serving.resolve("tls.key"),
                        "--client-ca-file=" + Io.write(home().resolve("ca.crt"), authority.pem()),
                        "--token-auth-file="
                                + Io.write(home().resolve("tokens.csv"), token + ",admin,admin,system:masters\n"),
                        "--authorization-mode=RBAC",
                        "--service-account-issuer=https://kubernetes.default.svc",
                        "--service-account-key-file=" + signing.resolve("tls.crt"),
                        "--service-account-signing-key-file=" + signing.resolve("tls.key"));
        if (options.admissionClientCertificate) {
            server = server.with("--admission-control-config-file=" + admissionConfiguration());
        }
        return server.with(options.apiServerFlags);
    }

    private Path admissionConfiguration() {
        var user = config().with(authority.client(ADMISSION_CLIENT)).user();
        var users = Map.of("apiVersion", "v1", "kind", "Config", "users", List.of(Map.of("name", "*", "user", user)));
        Path credentials =
                Io.write(home().resolve("admission.kubeconfig"), Trees.of(users).toString());
        return Io.write(home().resolve("admission.yaml"), """
                apiVersion: apiserver.config.k8s.io/v1
                kind: AdmissionConfiguration
                plugins:
                  - name: MutatingAdmissionWebhook
                    configuration:
                      apiVersion: apiserver.config.k8s.io/v1
                      kind: WebhookAdmissionConfiguration
                      kubeConfigFile: %s
                """.formatted(Trees.of(credentials.toString())));
    }

    private Command controllerManager(Builder options) {
        Identity identity = authority.client("system:kube-controller-manager", "system:masters");
        return options.version
                .command(options.version.controllerManager)
                .with(
                        "--kubeconfig="
                                + config().with(identity).writeTo(home().resolve("controller-manager.kubeconfig")),
                        "--controllers=" + CONTROLLERS,
                        "--secure-port=0",
                        "--leader-elect=false",
                        "--kube-api-qps=500",
                        "--kube-api-burst=1000");
    }
}

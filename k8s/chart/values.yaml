# The central policy. A change reaches the running pods without a restart.
policy:
  # Empty, since Helm would merge a setting from here into yours. Unless a setting says otherwise, a change is rejected.
  defaults: {}
  rules: []
  # - name: run-once
  #   match: {namespaces: ["pulsar*"], names: ["*-init"]}
  #   run: once

# Only explain, protect and keep. Rejob can then write no Job or pod, has no say in a create, and reads no Secret or
# ConfigMap outside its own namespace. It replaces and skips nothing, and a run-once Job cannot be created.
readOnly: false

# Report what would happen, and change nothing.
audit: false

# Events and logs never have a value of a command or an argument. This hides them from whoever deploys too, and in the
# kept logs of pods. Otherwise only what looks like a secret is masked there.
hideArguments: false

# The only namespaces in which Rejob may write Jobs. Empty means all. They must exist.
namespaces: []

# Let Rejob read ConfigMaps and Secrets in those namespaces, to prove that a Job has nothing new to do. Without that, a
# when-changed Job runs every time if it uses one or addresses a workload that does, or if Helm sends it.
readInputs: true

# Namespaces that Rejob leaves alone, besides kube-system and Rejob's own.
excludedNamespaces: []

# Cover the Jobs of add-ons in kube-system too. Rejob then replaces Jobs that may run as the cluster's most powerful
# service accounts, and while it is down, it holds up the creates of run-once Jobs there.
coverKubeSystem: false

# RBAC subjects that may read the policy, as `rejob check` does against a cluster.
policyReaders: []
# - {kind: Group, name: ci}

# How long an update waits for a running Job.
waitLimit: 2m

# The brake on swap loops: at most this many swaps of one Job within the window.
swapLimit: 20
swapWindow: 1h

# The stored copies of replaced Jobs, for each Job. JobRuns that nothing needs go after maxAge too.
history:
  limit: 10
  maxAge: 30d
  # Keep the last 16 KiB of a failed run's log, masked, for `rejob logs`. This gives Rejob read access to pod logs.
  logs: false

# How Rejob knows that a review comes from the API server.
callerCheck:
  # A random secret in the registered path. It counts only from addresses that Rejob has seen the API server call from.
  pathSecret:
    enabled: true
    rotation: 24h
  # Further addresses from which it counts, such as 10.0.0.0/28, for an API server that Rejob cannot reach.
  # Anyone in these ranges who can read the webhook registration can act as any user.
  trustedRanges: []
  # The API server's client certificate, where the cluster sends one. Give both or neither.
  clientCertificate:
    # PEM
    ca: ""
    commonName: ""

# Rerun Jobs and roll workloads when a ConfigMap that they use changes.
configWatch:
  enabled: false
  # Also Secrets that a workload names. This gives Rejob read access to Secrets.
  secrets: false
  settle: 5s

# The serving certificate. By default cert-manager makes a CA, and a certificate from it.
certificate:
  # An existing cert-manager issuer to use in place of that CA: {name, kind, group}.
  issuerRef: {}
  # Your own kubernetes.io/tls Secret. cert-manager is then not needed; give caBundle too.
  existingSecret: ""
  # The PEM of the CA that the API server should trust. If empty, cert-manager injects it.
  caBundle: ""
  # OpenShift's service CA issues the certificate and injects its bundle, in place of cert-manager.
  openShiftServiceCa: false
  duration: 2160h
  renewBefore: 720h
  caDuration: 87600h

image:
  repository: rejob
  # The chart's appVersion if empty.
  tag: ""
  # Wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2

# Both roles in one container. It saves memory, but the process that faces the network then holds the token.
singleContainer: false

# Memory follows from the figures in docs/performance.md. There is no CPU limit: throttling would delay API requests.
resources:
  webhook:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 320Mi}
  controller:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 320Mi}
  # With singleContainer.
  all:
    requests: {cpu: 100m, memory: 224Mi}
    limits: {memory: 320Mi}

ports:
  # Some firewalls let the control plane reach only 443 and 10250 on nodes and pods.
  https: 8443
  # Loopback only.
  controller: 8081
  webhookManagement: 9000
  controllerManagement: 9001

# For a control plane that cannot reach pod addresses. The pod then needs the privileged Pod Security level.
hostNetwork: false

podDisruptionBudget:
  enabled: true

networkPolicy:
  enabled: false
  # NetworkPolicy peers. An empty list allows every source or destination on the ports concerned.
  apiServer: []
  monitoring: []
  # Behind Konnectivity, the API server's calls come from pods. These may call too if apiServer is set. The first has the
  # label of Kubernetes' own manifest and of GKE, and the second that of AKS.
  tunnelAgents:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
      podSelector: {matchLabels: {k8s-app: konnectivity-agent}}
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
      podSelector: {matchLabels: {app: konnectivity-agent}}
  apiServerPorts: [443, 6443]

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# The Grafana dashboard, as a ConfigMap for Grafana's sidecar to find.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

commonLabels: {}
# These can override what keeps Istio and Linkerd out of the pod, and what lets Cluster Autoscaler move it.
podLabels: {}
podAnnotations: {}
# For each container. JVM options go into JAVA_TOOL_OPTIONS; the chart uses _JAVA_OPTIONS.
env: []
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
# If empty, replicas prefer different nodes and zones.
topologySpreadConstraints: []

# The image names a numeric user, so a platform that assigns its own may do so.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Rendered from k8s/chart by scripts/render-install. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: rejob
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Source: rejob/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  maxUnavailable: 1
  # A broken Rejob must not hold up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rejob
---
# Source: rejob/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
# The Deployment mounts a token into the controller alone.
automountServiceAccountToken: false
---
# Source: rejob/templates/configmap.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
data:
  policy.yaml: |
    defaults: {}
    rules: []
  # For the command line, which must predict what the controller will do.
  installation.json: |
    {"audit":false,"configWatch":false,"configWatchSecrets":false,"excludedNamespaces":["kube-system","rejob"],"hideArguments":false,"readInputs":true,"readOnly":false,"swapLimit":20,"swapWindow":"1h","version":1,"writeNamespaces":[]}
---
# Source: rejob/templates/job-runs.yaml
# Here and not in crds/, which Helm never upgrades. An uninstall leaves it, and with it all that is remembered.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobruns.rejob.dev
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
    rejob.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: rejob.dev
  scope: Namespaced
  names: {kind: JobRun, listKind: JobRunList, plural: jobruns, singular: jobrun}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Key, type: string, jsonPath: .spec.key}
        - {name: Outcome, type: string, jsonPath: ".spec.runs[0].result.outcome"}
        - {name: Image, type: string, jsonPath: ".spec.runs[0].request.image"}
        - {name: Age, type: date, jsonPath: ".spec.runs[0].time"}
        - {name: Skips, type: integer, jsonPath: .spec.skips.count}
      schema:
        openAPIV3Schema:
          description: What Rejob remembers of the runs under one key. To delete it is to forget.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [key]
              x-kubernetes-preserve-unknown-fields: true
              properties:
                key:
                  description: The Job's rejob.dev/run-key, or else its name.
                  type: string
                runs:
                  description: The last runs. Those that are open come first, and then the one that ended last.
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
# Source: rejob/templates/job-runs.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: joblogs.rejob.dev
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  group: rejob.dev
  scope: Namespaced
  names: {kind: JobLog, listKind: JobLogList, plural: joblogs, singular: joblog}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: What the pod of a key's last failed run wrote, masked. Read it with rejob why.
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
# Source: rejob/templates/job-runs.yaml
# The built-in roles view, edit and admin take these rules in.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-view
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  # Whoever may view Jobs may see their runs.
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, watch]
---
# Source: rejob/templates/job-runs.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-view-logs
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  # The view role may read pods and their logs too. A pod that only waits for a run has no need to.
  - apiGroups: [rejob.dev]
    resources: [joblogs]
    verbs: [get]
---
# Source: rejob/templates/job-runs.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-forget
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  # Whoever may delete Jobs may say that one is to run again (rejob forget), or that it has run (rejob remember).
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, create, update, delete, deletecollection]
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
rules:
  # The Job in a review may be a stale copy. Run memory follows the metadata of all Jobs.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  # Run memory itself.
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, watch, create, update, delete]
  # What the pod of a failed run wrote.
  - apiGroups: [rejob.dev]
    resources: [joblogs]
    verbs: [get, create, patch]
  # To see whether deleting a Job makes room for its successor under every quota.
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
  # Only a requester who may delete and create the Job can have it replaced.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # Whether a Job still runs is judged from its pods.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # A namespace's label can set the policy.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # Each decision is reported on its Job.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # To follow its own registration, and to know whether anything else mutates Jobs.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, mutatingadmissionpolicies]
    verbs: [list, watch]
  # To read the path secret from its own registration, and to write it there.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [zzz-rejob]
    verbs: [get, patch]
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-write-jobs
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
rules:
  # A swap is a dry-run update, a delete, a create, and a patch that gives the fields back to their managers.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, update, patch, delete]
  # A skipped Job is given a count of succeeded pods, which some scripts wait for.
  - apiGroups: [batch]
    resources: [jobs/status]
    verbs: [patch]
  # A skip needs proof that the Job's target is the same: the volume claims, and what stands behind its Services.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  # And that its pod would read the same. Whoever may create a Job can mount these anyway.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [get]
  # Only a list can give one as it was when a run ended. Helm's release Secrets tell an upgrade from an install.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list]
  # A pod that was left behind by its Job, and cannot start, would hold up the next run for ever.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  # Only Events tell why a Job gets no pod.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rejob
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob
subjects:
  - kind: ServiceAccount
    name: rejob
    namespace: "rejob"
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rejob-write-jobs
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob-write-jobs
subjects:
  - kind: ServiceAccount
    name: rejob
    namespace: "rejob"
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rejob-records
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
rules:
  # Both Jobs are stored before a swap. They can hold passwords, so the records are Secrets. One more has the
  # API server's addresses.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, patch, delete]
  # A change to this Job, which never has a pod, shows that the watch on all Jobs is current. No skip does without.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs/status]
    resourceNames: [rejob-watch-marker]
    verbs: [patch]
---
# Source: rejob/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rejob-records
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rejob-records
subjects:
  - kind: ServiceAccount
    name: rejob
    namespace: "rejob"
---
# Source: rejob/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  selector:
    app.kubernetes.io/name: rejob
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: webhook-http, port: 9000, targetPort: webhook-http}
    # By number: older versions of Kubernetes do not find the named port of a sidecar.
    - {name: controller-http, port: 9001, targetPort: 9001}
---
# Source: rejob/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: rejob
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: rejob
        app.kubernetes.io/name: rejob
        app.kubernetes.io/version: 0.2.0
        istio.io/dataplane-mode: none
        sidecar.istio.io/inject: "false"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp-controller,tmp-webhook,link
        linkerd.io/inject: disabled
    spec:
      serviceAccountName: rejob
      automountServiceAccountToken: false
      # The Service would otherwise become REJOB_* variables, which are read as configuration.
      enableServiceLinks: false
      # 5 s of preStop, up to 35 s of draining, and time for the sidecar to follow.
      terminationGracePeriodSeconds: 60
      nodeSelector:
        kubernetes.io/os: linux
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rejob
          matchLabelKeys: [pod-template-hash]
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rejob
          matchLabelKeys: [pod-template-hash]
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        - name: controller
          image: "rejob:0.2.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --role=controller
            - --bind-address=0.0.0.0
            - --management-port=9001
            - --controller-port=8081
            - --link-file=/run/rejob/link
            - --namespace=rejob
            - --registration=zzz-rejob
            - --policy=/etc/rejob/config/policy.yaml
            - --wait-limit=2m
            - --swap-limit=20
            - --swap-window=1h
            - --history-limit=10
            - --history-max-age=30d
            - --secret-rotation=24h
          env:
            - name: _JAVA_OPTIONS
              value: -XX:TieredStopAtLevel=1
          ports:
            - name: controller-http
              containerPort: 9001
          startupProbe:
            httpGet: {path: /livez, port: 9001}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: 9001}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: 9001}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # A sidecar: it starts before the webhook and stops after it, so it can finish the swaps under way.
          restartPolicy: Always
          resources:
            limits:
              memory: 320Mi
            requests:
              cpu: 50m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp-controller, mountPath: /tmp}
            - {name: config, mountPath: /etc/rejob/config, readOnly: true}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            - {name: link, mountPath: /run/rejob, readOnly: false}
      containers:
        - name: webhook
          image: "rejob:0.2.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --role=webhook
            - --bind-address=0.0.0.0
            - --management-port=9000
            - --controller-port=8081
            - --link-file=/run/rejob/link
            - --port=8443
            - --tls-cert=/etc/rejob/tls/tls.crt
            - --tls-key=/etc/rejob/tls/tls.key
          ports:
            - name: https
              containerPort: 8443
            - name: webhook-http
              containerPort: 9000
          startupProbe:
            httpGet: {path: /livez, port: 9000}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: 9000}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: 9000}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The API server goes on calling until it has seen the endpoint leave the Service.
            preStop:
              sleep: {seconds: 5}
          resources:
            limits:
              memory: 320Mi
            requests:
              cpu: 50m
              memory: 192Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp-webhook, mountPath: /tmp}
            - {name: tls, mountPath: /etc/rejob/tls, readOnly: true}
            - {name: link, mountPath: /run/rejob, readOnly: true}
      volumes:
        - name: tmp-controller
          emptyDir: {sizeLimit: 64Mi}
        - name: tmp-webhook
          emptyDir: {sizeLimit: 64Mi}
        - name: config
          configMap: {name: rejob}
        - name: tls
          secret: {secretName: "rejob-tls"}
        - name: link
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: ca.crt}]
              - downwardAPI:
                  items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]
---
# Source: rejob/templates/certificate.yaml
# The CA outlasts many serving certificates, so a renewal never races with the injection of a new CA bundle.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: rejob-ca
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  isCA: true
  commonName: rejob-ca
  secretName: rejob-ca
  duration: 87600h
  # With the same key, the old and the renewed CA vouch for the same certificates.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {group: cert-manager.io, kind: Issuer, name: rejob-self-signed}
---
# Source: rejob/templates/certificate.yaml
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: rejob
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  secretName: rejob-tls
  # A SelfSigned issuer takes its name from here, and Java reads no certificate whose issuer has none.
  commonName: rejob.rejob.svc
  dnsNames:
    - rejob.rejob.svc
  duration: 2160h
  renewBefore: 720h
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, encoding: PKCS8, rotationPolicy: Always}
  issuerRef:
    group: cert-manager.io
    kind: Issuer
    name: rejob-ca
---
# Source: rejob/templates/certificate.yaml
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: rejob-self-signed
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  selfSigned: {}
---
# Source: rejob/templates/certificate.yaml
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: rejob-ca
  namespace: "rejob"
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  ca: {secretName: rejob-ca}
---
# Source: rejob/templates/registration.yaml
# Mutating, because the API server refuses these updates before it calls any validating webhook.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zzz-rejob
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
  annotations:
    # For the command line: where to find the ConfigMap, and what it must know even if it may not read that.
    rejob.dev/installation: '{"hideArguments":false,"namespace":"rejob","version":1}'
    # For rejob doctor, which compares it with the policy in the ConfigMap.
    rejob.dev/registered-policy: "{\"defaults\":{},\"rules\":[]}"
    # AKS would otherwise edit the selectors, and the next server-side apply would fail on a conflict.
    admissions.enforcer/disabled: "true"
    cert-manager.io/inject-ca-from: rejob/rejob
webhooks:
  # No path: the controller writes one that holds a secret, and an upgrade leaves alone what the chart omits.
  # The entry must stay at Ignore, since under Fail an error would show that path to the client.
  - name: jobs.rejob.dev
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    admissionReviewVersions: [v1]
    timeoutSeconds: 30
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
    matchConditions:
      # Rejob's own bookkeeping passes through, so that it can undo what other webhooks do to the template.
      - name: not-rejob
        expression: |-
          request.userInfo.username != "system:serviceaccount:rejob:rejob" ||
          request.options.?fieldManager.orValue("") == "rejob-bookkeeping"
      # Flux's helm-controller writes back what a dry run returned. The webhook drops its marker from such an update.
      - name: immutable-field-or-marker
        expression: |-
          [object.spec, oldObject.spec].exists(spec, spec.exists(field,
            !(field in ["parallelism","activeDeadlineSeconds","backoffLimit","ttlSecondsAfterFinished","suspend","manualSelector","podReplacementPolicy","maxFailedIndexes"]) &&
            object.spec[?field] != oldObject.spec[?field])) ||
          oldObject.metadata.?annotations["rejob.dev/ticket"].hasValue() ||
          object.metadata.?annotations["rejob.dev/skipped"] != oldObject.metadata.?annotations["rejob.dev/skipped"] ||
          (oldObject.?status.?conditions.orValue([]).exists(c, c.type in ["Failed", "FailureTarget"] && c.status == "True") ?
            ["rejob.dev/rerun", "rejob.dev/retry"] : ["rejob.dev/rerun"]).exists(key,
            !(object.metadata.?annotations[key].orValue("") in ["", oldObject.metadata.?annotations[key].orValue("")])) ||
          (request.userInfo.username != "system:serviceaccount:rejob:rejob" && [oldObject].all(job,
            job.?status.?conditions.orValue([]).exists(c, c.type == "Failed" && c.status == "True") &&
            !job.metadata.?deletionTimestamp.hasValue() &&
            !job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)))) ||
          (!request.?dryRun.orValue(false) && object.metadata.?annotations["rejob.dev/would-recreate"].hasValue())
  # A webhook's conditions cannot read a namespace's labels, so those have entries of their own. The controller
  # gives all three the secret path too.
  - name: runs-jobs.rejob.dev
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    admissionReviewVersions: [v1]
    timeoutSeconds: 8
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE, DELETE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: remembered
        expression: |-
          [request.operation == "DELETE" ? oldObject : object].all(job,
            !job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)) && (
            job.metadata.?annotations["rejob.dev/run"].orValue("always") != "always" ||
            job.metadata.?annotations["rejob.dev/run-key"].hasValue() ||
            job.metadata.?annotations["rejob.dev/stamp"].hasValue() ||
            job.metadata.?annotations["rejob.dev/skipped"].hasValue()))
  - name: runs-namespaces.rejob.dev
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    admissionReviewVersions: [v1]
    timeoutSeconds: 8
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE, DELETE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
        - key: rejob.dev/run
          operator: Exists
        - key: rejob.dev/run
          operator: NotIn
          values: [always, when-changed]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: remembered
        expression: |-
          [request.operation == "DELETE" ? oldObject : object].all(job,
            !job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)) && !(
            job.metadata.?annotations["rejob.dev/run"].orValue("always") != "always" ||
            job.metadata.?annotations["rejob.dev/run-key"].hasValue() ||
            job.metadata.?annotations["rejob.dev/stamp"].hasValue() ||
            job.metadata.?annotations["rejob.dev/skipped"].hasValue()))
  - name: runs-deletes.rejob.dev
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    admissionReviewVersions: [v1]
    timeoutSeconds: 8
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [DELETE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
        - key: rejob.dev/run
          operator: Exists
        - key: rejob.dev/run
          operator: NotIn
          values: [always, once]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: remembered
        expression: |-
          [request.operation == "DELETE" ? oldObject : object].all(job,
            !job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)) && !(
            job.metadata.?annotations["rejob.dev/run"].orValue("always") != "always" ||
            job.metadata.?annotations["rejob.dev/run-key"].hasValue() ||
            job.metadata.?annotations["rejob.dev/stamp"].hasValue() ||
            job.metadata.?annotations["rejob.dev/skipped"].hasValue()))
  # Matches only a dry run of Rejob's own. The answer tells Rejob an address that the API server calls from, and the
  # path secret counts only from such an address.
  - name: caller-address.rejob.dev
    failurePolicy: Ignore
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 8
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [events]
        operations: [CREATE]
        scope: Namespaced
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: "rejob"
    objectSelector:
      matchLabels:
        rejob.dev/caller-address: "true"
    matchConditions:
      - name: dry-run-by-rejob
        expression: request.userInfo.username == "system:serviceaccount:rejob:rejob" && request.?dryRun.orValue(false)
  # The guards see the Job as the first entry left it, so they match only if that one did not answer. They keep the
  # API server's own 422 from reaching a force option, which would delete the Job.
  - name: guard-jobs.rejob.dev
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 30
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
        path: /guard
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: refused
        expression: |-
          [object.spec, oldObject.spec].exists(spec, spec.exists(field,
            !(field in ["parallelism","activeDeadlineSeconds","backoffLimit","ttlSecondsAfterFinished","suspend","manualSelector","podReplacementPolicy","maxFailedIndexes","completions","scheduling","template"]) &&
            object.spec[?field] != oldObject.spec[?field])) ||
          (object.spec.?completions != oldObject.spec.?completions && !(
            object.spec.?completionMode.orValue("") == "Indexed" &&
            object.spec.?completions.orValue(-1) == object.spec.?parallelism.orValue(1))) ||
          (object.spec.?scheduling != oldObject.spec.?scheduling && !(
            object.spec.?scheduling.hasValue() && oldObject.spec.?scheduling.hasValue() &&
            object.spec.scheduling.all(k, k in ["schedulingPolicy"] || (k in oldObject.spec.scheduling && object.spec.scheduling[k] == oldObject.spec.scheduling[k])) &&
            oldObject.spec.scheduling.all(k, k in ["schedulingPolicy"] || k in object.spec.scheduling) &&
            object.spec.?scheduling.?schedulingPolicy.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.hasValue() &&
            object.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || (k in oldObject.spec.scheduling.schedulingPolicy && object.spec.scheduling.schedulingPolicy[k] == oldObject.spec.scheduling.schedulingPolicy[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || k in object.spec.scheduling.schedulingPolicy) &&
            object.spec.?scheduling.?schedulingPolicy.?gang.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.?gang.hasValue() &&
            object.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || (k in oldObject.spec.scheduling.schedulingPolicy.gang && object.spec.scheduling.schedulingPolicy.gang[k] == oldObject.spec.scheduling.schedulingPolicy.gang[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || k in object.spec.scheduling.schedulingPolicy.gang))) ||
          (object.spec.template != oldObject.spec.template && !(
            oldObject.spec.?suspend.orValue(false) &&
            object.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || (k in oldObject.spec.template.?metadata.orValue({}) && object.spec.template.?metadata.orValue({})[k] == oldObject.spec.template.?metadata.orValue({})[k])) &&
            oldObject.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || k in object.spec.template.?metadata.orValue({})) &&
            object.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || (k in oldObject.spec.template.spec && object.spec.template.spec[k] == oldObject.spec.template.spec[k])) &&
            oldObject.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || k in object.spec.template.spec) &&
            object.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || (k in oldObject.spec.template.spec.?affinity.orValue({}) && object.spec.template.spec.?affinity.orValue({})[k] == oldObject.spec.template.spec.?affinity.orValue({})[k])) &&
            oldObject.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || k in object.spec.template.spec.?affinity.orValue({})) &&
            has(object.spec.template.spec.containers) == has(oldObject.spec.template.spec.containers) &&
            (!has(object.spec.template.spec.containers) || (
              object.spec.template.spec.containers.map(c, c.name) == oldObject.spec.template.spec.containers.map(c, c.name) &&
              object.spec.template.spec.containers.all(c, oldObject.spec.template.spec.containers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c)))))) &&
            has(object.spec.template.spec.initContainers) == has(oldObject.spec.template.spec.initContainers) &&
            (!has(object.spec.template.spec.initContainers) || (
              object.spec.template.spec.initContainers.map(c, c.name) == oldObject.spec.template.spec.initContainers.map(c, c.name) &&
              object.spec.template.spec.initContainers.all(c, oldObject.spec.template.spec.initContainers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c))))))))
      - name: keep-or-protect
        expression: |-
          [object, oldObject].exists(job,
            !(job.metadata.?annotations["rejob.dev/run"].orValue("always") in ["always", "when-changed"]) ||
            job.metadata.?annotations.orValue({}).exists(key,
              key.matches("(?i)^(re-?jobs?|rjob|reob|rejb|rejo|erjob|rjeob|reojb|rejbo)([a-z]{2,4}/|[/._-])") &&
              !(key in ["rejob.dev/on-revert","rejob.dev/run-key","rejob.dev/rerun","rejob.dev/retry"]) &&
              job.metadata.annotations[key].matches("(?i)^(keep|protect|once)$")) ||
            !(job.metadata.?annotations["rejob.dev/on-change"].orValue(
              job.metadata.?annotations["rejob.dev/diverged"].hasValue() ? "keep" : "reject") in ["reject", "recreate"]))
  - name: guard-namespaces.rejob.dev
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 30
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
        path: /guard
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
        - key: rejob.dev/on-change
          operator: Exists
        - key: rejob.dev/on-change
          operator: NotIn
          values: [reject, recreate]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: refused
        expression: |-
          [object.spec, oldObject.spec].exists(spec, spec.exists(field,
            !(field in ["parallelism","activeDeadlineSeconds","backoffLimit","ttlSecondsAfterFinished","suspend","manualSelector","podReplacementPolicy","maxFailedIndexes","completions","scheduling","template"]) &&
            object.spec[?field] != oldObject.spec[?field])) ||
          (object.spec.?completions != oldObject.spec.?completions && !(
            object.spec.?completionMode.orValue("") == "Indexed" &&
            object.spec.?completions.orValue(-1) == object.spec.?parallelism.orValue(1))) ||
          (object.spec.?scheduling != oldObject.spec.?scheduling && !(
            object.spec.?scheduling.hasValue() && oldObject.spec.?scheduling.hasValue() &&
            object.spec.scheduling.all(k, k in ["schedulingPolicy"] || (k in oldObject.spec.scheduling && object.spec.scheduling[k] == oldObject.spec.scheduling[k])) &&
            oldObject.spec.scheduling.all(k, k in ["schedulingPolicy"] || k in object.spec.scheduling) &&
            object.spec.?scheduling.?schedulingPolicy.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.hasValue() &&
            object.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || (k in oldObject.spec.scheduling.schedulingPolicy && object.spec.scheduling.schedulingPolicy[k] == oldObject.spec.scheduling.schedulingPolicy[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || k in object.spec.scheduling.schedulingPolicy) &&
            object.spec.?scheduling.?schedulingPolicy.?gang.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.?gang.hasValue() &&
            object.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || (k in oldObject.spec.scheduling.schedulingPolicy.gang && object.spec.scheduling.schedulingPolicy.gang[k] == oldObject.spec.scheduling.schedulingPolicy.gang[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || k in object.spec.scheduling.schedulingPolicy.gang))) ||
          (object.spec.template != oldObject.spec.template && !(
            oldObject.spec.?suspend.orValue(false) &&
            object.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || (k in oldObject.spec.template.?metadata.orValue({}) && object.spec.template.?metadata.orValue({})[k] == oldObject.spec.template.?metadata.orValue({})[k])) &&
            oldObject.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || k in object.spec.template.?metadata.orValue({})) &&
            object.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || (k in oldObject.spec.template.spec && object.spec.template.spec[k] == oldObject.spec.template.spec[k])) &&
            oldObject.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || k in object.spec.template.spec) &&
            object.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || (k in oldObject.spec.template.spec.?affinity.orValue({}) && object.spec.template.spec.?affinity.orValue({})[k] == oldObject.spec.template.spec.?affinity.orValue({})[k])) &&
            oldObject.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || k in object.spec.template.spec.?affinity.orValue({})) &&
            has(object.spec.template.spec.containers) == has(oldObject.spec.template.spec.containers) &&
            (!has(object.spec.template.spec.containers) || (
              object.spec.template.spec.containers.map(c, c.name) == oldObject.spec.template.spec.containers.map(c, c.name) &&
              object.spec.template.spec.containers.all(c, oldObject.spec.template.spec.containers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c)))))) &&
            has(object.spec.template.spec.initContainers) == has(oldObject.spec.template.spec.initContainers) &&
            (!has(object.spec.template.spec.initContainers) || (
              object.spec.template.spec.initContainers.map(c, c.name) == oldObject.spec.template.spec.initContainers.map(c, c.name) &&
              object.spec.template.spec.initContainers.all(c, oldObject.spec.template.spec.initContainers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c))))))))
  - name: guard-once-namespaces.rejob.dev
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 30
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
        path: /guard
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
        - key: rejob.dev/run
          operator: Exists
        - key: rejob.dev/run
          operator: NotIn
          values: [always, when-changed]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: refused
        expression: |-
          [object.spec, oldObject.spec].exists(spec, spec.exists(field,
            !(field in ["parallelism","activeDeadlineSeconds","backoffLimit","ttlSecondsAfterFinished","suspend","manualSelector","podReplacementPolicy","maxFailedIndexes","completions","scheduling","template"]) &&
            object.spec[?field] != oldObject.spec[?field])) ||
          (object.spec.?completions != oldObject.spec.?completions && !(
            object.spec.?completionMode.orValue("") == "Indexed" &&
            object.spec.?completions.orValue(-1) == object.spec.?parallelism.orValue(1))) ||
          (object.spec.?scheduling != oldObject.spec.?scheduling && !(
            object.spec.?scheduling.hasValue() && oldObject.spec.?scheduling.hasValue() &&
            object.spec.scheduling.all(k, k in ["schedulingPolicy"] || (k in oldObject.spec.scheduling && object.spec.scheduling[k] == oldObject.spec.scheduling[k])) &&
            oldObject.spec.scheduling.all(k, k in ["schedulingPolicy"] || k in object.spec.scheduling) &&
            object.spec.?scheduling.?schedulingPolicy.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.hasValue() &&
            object.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || (k in oldObject.spec.scheduling.schedulingPolicy && object.spec.scheduling.schedulingPolicy[k] == oldObject.spec.scheduling.schedulingPolicy[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.all(k, k in ["gang"] || k in object.spec.scheduling.schedulingPolicy) &&
            object.spec.?scheduling.?schedulingPolicy.?gang.hasValue() && oldObject.spec.?scheduling.?schedulingPolicy.?gang.hasValue() &&
            object.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || (k in oldObject.spec.scheduling.schedulingPolicy.gang && object.spec.scheduling.schedulingPolicy.gang[k] == oldObject.spec.scheduling.schedulingPolicy.gang[k])) &&
            oldObject.spec.scheduling.schedulingPolicy.gang.all(k, k in ["minCount"] || k in object.spec.scheduling.schedulingPolicy.gang))) ||
          (object.spec.template != oldObject.spec.template && !(
            oldObject.spec.?suspend.orValue(false) &&
            object.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || (k in oldObject.spec.template.?metadata.orValue({}) && object.spec.template.?metadata.orValue({})[k] == oldObject.spec.template.?metadata.orValue({})[k])) &&
            oldObject.spec.template.?metadata.orValue({}).all(k, k in ["labels","annotations"] || k in object.spec.template.?metadata.orValue({})) &&
            object.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || (k in oldObject.spec.template.spec && object.spec.template.spec[k] == oldObject.spec.template.spec[k])) &&
            oldObject.spec.template.spec.all(k, k in ["nodeSelector","tolerations","affinity","schedulingGates","containers","initContainers"] || k in object.spec.template.spec) &&
            object.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || (k in oldObject.spec.template.spec.?affinity.orValue({}) && object.spec.template.spec.?affinity.orValue({})[k] == oldObject.spec.template.spec.?affinity.orValue({})[k])) &&
            oldObject.spec.template.spec.?affinity.orValue({}).all(k, k in ["nodeAffinity"] || k in object.spec.template.spec.?affinity.orValue({})) &&
            has(object.spec.template.spec.containers) == has(oldObject.spec.template.spec.containers) &&
            (!has(object.spec.template.spec.containers) || (
              object.spec.template.spec.containers.map(c, c.name) == oldObject.spec.template.spec.containers.map(c, c.name) &&
              object.spec.template.spec.containers.all(c, oldObject.spec.template.spec.containers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c)))))) &&
            has(object.spec.template.spec.initContainers) == has(oldObject.spec.template.spec.initContainers) &&
            (!has(object.spec.template.spec.initContainers) || (
              object.spec.template.spec.initContainers.map(c, c.name) == oldObject.spec.template.spec.initContainers.map(c, c.name) &&
              object.spec.template.spec.initContainers.all(c, oldObject.spec.template.spec.initContainers.all(o, o.name != c.name || (
                c.all(k, k in ["resources"] || (k in o && c[k] == o[k])) &&
                o.all(k, k in ["resources"] || k in c))))))))
  # Kubernetes would store a new token, and the run that it asks for would never happen.
  - name: guard-tokens.rejob.dev
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 30
    clientConfig:
      service:
        name: rejob
        namespace: "rejob"
        port: 443
        path: /guard
    rules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [UPDATE]
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
    matchConditions:
      - name: not-rejob
        expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
      - name: refused
        expression: |-
          (oldObject.?status.?conditions.orValue([]).exists(c, c.type in ["Failed", "FailureTarget"] && c.status == "True") ?
            ["rejob.dev/rerun", "rejob.dev/retry"] : ["rejob.dev/rerun"]).exists(key,
            !(object.metadata.?annotations[key].orValue("") in ["", oldObject.metadata.?annotations[key].orValue("")]))
---
# Source: rejob/templates/guard-delete.yaml
# The API server evaluates this itself, so it holds while Rejob is down. It makes no exception for the TTL controller
# or the garbage collector: a run-once Job that they removed would run again at the next deploy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-guard-delete
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [DELETE]
  matchConditions:
    # Any value but "false" guards, so that a typo cannot cost the Job.
    - name: guarded
      expression: oldObject.metadata.?annotations["rejob.dev/guard-delete"].orValue("false") != "false"
  variables:
    - name: lift
      expression: >-
        "kubectl -n " + oldObject.metadata.namespace + " annotate job " + oldObject.metadata.name + " rejob.dev/guard-delete-"
    - name: release
      expression: oldObject.metadata.annotations[?"meta.helm.sh/release-name"].orValue("")
    - name: releaseNamespace
      expression: oldObject.metadata.annotations[?"meta.helm.sh/release-namespace"].orValue("")
    # Anyone who edits the Job can write these two, and they end up in a command that someone else pastes.
    - name: fromHelm
      expression: >-
        [variables.release, variables.releaseNamespace].all(name, name.matches("^[a-z0-9][a-z0-9.-]{0,62}$"))
  validations:
    - expression: has(oldObject.metadata.deletionTimestamp) || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: The Job is guarded against deletion by its annotation rejob.dev/guard-delete.
      messageExpression: >-
        "The Job is guarded against deletion" +
        (oldObject.metadata.annotations["rejob.dev/guard-delete"] == "true" ? "" :
        " (its rejob.dev/guard-delete is neither \"true\" nor \"false\", which counts as \"true\")") +
        (!variables.fromHelm ? "" :
        ". If this stopped helm uninstall, finish it and keep the Job with `kubectl -n " + variables.releaseNamespace +
        " delete secret -l owner=helm,name=" + variables.release + "`, or delete the Job too with `" + variables.lift +
        " && helm -n " + variables.releaseNamespace + " uninstall " + variables.release + "`") +
        ". To lift the guard: " + variables.lift
---
# Source: rejob/templates/guard-once.yaml
# The webhook stamps each create that it has seen. The API server evaluates this itself, so while Rejob is down a
# run-once Job cannot run a second time, and the export of a skipped Job cannot pass for a run.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-guard-once
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","rejob"]
    resourceRules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE]
  matchConditions:
    - name: not-rejob
      expression: request.userInfo.username != "system:serviceaccount:rejob:rejob"
    - name: unowned
      expression: |-
        [object].all(job, !job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)))
    # A hook for tests, deletes or failed syncs is never skipped, so an outage need not hold up an uninstall.
    - name: part-of-deploys
      expression: |-
        object.metadata.?annotations["rejob.dev/skipped"].hasValue() ||
        !(object.metadata.?annotations["helm.sh/hook"].orValue("") + "," +
          object.metadata.?annotations["argocd.argoproj.io/hook"].orValue("")).matches(
          "(?i)^[\\s,]*((test(-success|-failure)?|(pre|post)-?delete|syncfail)\\s*(,[\\s,]*|$))+$")
  variables:
    # A mistyped value may have meant "once".
    - name: run
      expression: |-
        [object].map(job,
        job.metadata.?annotations["rejob.dev/run"].hasValue() ? job.metadata.annotations["rejob.dev/run"] :
        has(namespaceObject.metadata.labels) && "rejob.dev/run" in namespaceObject.metadata.labels ?
        namespaceObject.metadata.labels["rejob.dev/run"] :
        "always")[0]
    # Ownership is worked out before admission, so a stamp that has an owner was sent by the client.
    - name: stamped
      expression: |-
        object.metadata.?annotations["rejob.dev/stamp"].hasValue() &&
        !object.metadata.?managedFields.orValue([]).exists(entry,
          dyn(entry).?fieldsV1["f:metadata"]["f:annotations"]["f:rejob.dev/stamp"].hasValue())
  validations:
    - expression: variables.run in ["always", "when-changed"] || variables.stamped
      reason: Forbidden
      message: >-
        The Job is to run once, and Rejob did not answer, so nobody knows whether it has run already.
        Deploy again when Rejob is back.
    - expression: |-
        !object.metadata.?annotations["rejob.dev/skipped"].hasValue() || variables.stamped
      reason: Forbidden
      message: >-
        This is a copy of a skipped Job, which would never run, and Rejob did not answer.
        Create the Job from its own manifest, or deploy again when Rejob is back.
---
# Source: rejob/templates/own-account.yaml
# RBAC cannot leave a namespace out of a cluster-wide right, nor limit a patch to one field. This does both for Rejob's
# own account, which has no right to change or remove it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-own-account
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConstraints:
    # The registration has no namespace, and so passes any selector.
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values: ["kube-system","rejob"]
    resourceRules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs, jobs/status]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations]
        operations: [UPDATE]
  matchConditions:
    - name: rejob
      expression: request.userInfo.username == "system:serviceaccount:rejob:rejob"
  variables:
    - name: registration
      expression: request.resource.resource == "mutatingwebhookconfigurations"
    - name: after
      expression: dyn(object)
    - name: before
      expression: dyn(oldObject)
    # Rejob creates this Job so that it can have no pod, and from then on writes only its status.
    - name: marker
      expression: |-
        request.resource.resource == "jobs" && request.namespace == "rejob" &&
        request.operation != "DELETE" && variables.after.metadata.?name.orValue("") == "rejob-watch-marker" &&
        (request.operation == "CREATE" ?
          variables.after.spec.?completions.orValue(1) == 0 && variables.after.spec.?parallelism.orValue(1) == 0 :
          request.?subResource.orValue("") == "status")
  validations:
    - expression: variables.registration || variables.marker
      reason: Forbidden
      message: Rejob's account may not write Jobs, pods or workloads in a namespace that Rejob does not cover.
    # A guard has no secret, and its path stays too. The sandbox registers a URL in place of the Service.
    - expression: |-
        !variables.registration || (
          variables.after.metadata.all(k, k in ["managedFields","resourceVersion","generation"] || (k in variables.before.metadata && variables.after.metadata[k] == variables.before.metadata[k])) &&
          variables.before.metadata.all(k, k in ["managedFields","resourceVersion","generation"] || k in variables.after.metadata) &&
          variables.after.?webhooks.orValue([]).map(entry, entry.name) == variables.before.webhooks.map(entry, entry.name) &&
          variables.after.webhooks.all(n, variables.before.webhooks.all(o, n.name != o.name || n == o || (
            !n.name.startsWith("guard-") &&
            n.all(k, k in ["clientConfig"] || (k in o && n[k] == o[k])) &&
            o.all(k, k in ["clientConfig"] || k in n) &&
            n.clientConfig.?caBundle == o.clientConfig.?caBundle &&
            has(n.clientConfig.url) == has(o.clientConfig.url) &&
            (has(n.clientConfig.url) ?
              n.clientConfig.url.split("/")[2] == o.clientConfig.url.split("/")[2] &&
              n.clientConfig.url.matches("^https://[^/]+/mutate/[0-9a-f-]+$") :
              n.clientConfig.service.all(k, k in ["path"] || (k in o.clientConfig.service && n.clientConfig.service[k] == o.clientConfig.service[k])) &&
              o.clientConfig.service.all(k, k in ["path"] || k in n.clientConfig.service) &&
              n.clientConfig.service.?path.orValue("").matches("^/mutate/[0-9a-f-]+$"))))))
      reason: Forbidden
      message: Rejob's account may change nothing in its registration but the secret path.
---
# Source: rejob/templates/guard-delete.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-guard-delete
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rejob-guard-delete
  validationActions: [Deny]
---
# Source: rejob/templates/guard-delete.yaml
# Helm says only "failed to delete release" and drops the refusal's text, but it prints a warning. One binding cannot do both.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-guard-delete-helm
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rejob-guard-delete
  validationActions: [Warn]
  matchResources:
    objectSelector:
      matchLabels: {app.kubernetes.io/managed-by: Helm}
---
# Source: rejob/templates/guard-once.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-guard-once
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rejob-guard-once
  validationActions: [Deny]
---
# Source: rejob/templates/own-account.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-own-account
  labels:
    app.kubernetes.io/instance: rejob
    app.kubernetes.io/name: rejob
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rejob-own-account
  validationActions: [Deny]

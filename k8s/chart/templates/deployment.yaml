{{- include "rejob.checkValues" .Values }}
{{- $clientCertificate := .Values.callerCheck.clientCertificate }}
{{- /*
No mesh, unless the pod's own values ask for one. The controller is an init container, so it may wait for a proxy that
starts only after it. And the API server, which calls the webhook, is outside the mesh.
*/}}
{{- $noIstio := dict "sidecar.istio.io/inject" "false" "istio.io/dataplane-mode" "none" }}
{{- $noLinkerd := dict "linkerd.io/inject" "disabled" }}
{{- /* Cluster Autoscaler removes no node whose pod has an emptyDir, unless it is told that the content may go. */}}
{{- $scratch := .Values.singleContainer | ternary "tmp-all" "tmp-controller,tmp-webhook,link" }}
{{- $evictable := dict "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes" $scratch -}}
apiVersion: apps/v1
kind: Deployment
{{ include "rejob.metadata" (dict "root" . "name" "rejob") }}
spec:
  replicas: {{ int .Values.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "rejob.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- toYaml (merge (include "rejob.labels" . | fromYaml) (.Values.podLabels | default dict) $noIstio) | nindent 8 }}
      {{- $annotations := merge dict (.Values.podAnnotations | default dict) $noLinkerd $evictable }}
      {{- with $clientCertificate.ca }}
      {{- $_ := set $annotations "checksum/client-ca" (sha256sum .) }}
      {{- end }}
      annotations:
        {{- toYaml $annotations | nindent 8 }}
    spec:
      serviceAccountName: rejob
      automountServiceAccountToken: false
      # The Service would otherwise become REJOB_* variables, which are read as configuration.
      enableServiceLinks: false
      # 5 s of preStop, up to 35 s of draining, and time for the sidecar to follow.
      terminationGracePeriodSeconds: 60
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "rejob.selectorLabels" $ | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
        {{- end }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- if not .Values.singleContainer }}
      initContainers:
        - {{ include "rejob.container" (dict "root" . "role" "controller") | indent 10 | trim }}
      {{- end }}
      containers:
        - {{ include "rejob.container" (dict "root" . "role" (.Values.singleContainer | ternary "all" "webhook")) | indent 10 | trim }}
      volumes:
        {{- range .Values.singleContainer | ternary (list "all") (list "controller" "webhook") }}
        - name: tmp-{{ . }}
          emptyDir: {sizeLimit: 64Mi}
        {{- end }}
        - name: config
          configMap: {name: rejob}
        - name: tls
          secret: {secretName: {{ include "rejob.tlsSecret" . | quote }}}
        {{- if not .Values.singleContainer }}
        - name: link
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
        {{- end }}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: ca.crt}]
              - downwardAPI:
                  items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]

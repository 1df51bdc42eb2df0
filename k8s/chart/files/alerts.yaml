groups:
  - name: rejob
    rules:
      - alert: RejobDown
        expr: absent(rejob_policy_valid) or absent(rejob_certificate_valid)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No Rejob webhook or no Rejob controller is reporting.
          description: >-
            No run-once Job can be created meanwhile, so deploys that have one fail. Changed Jobs and new rerun tokens are
            refused, and when-changed Jobs run on every create.
      - alert: RejobUnfinishedSwap
        expr: max(rejob_unfinished_swaps) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A Job was deleted and its replacement was not created.
          description: >-
            `rejob history -A` names the Job and the cause. Deploy again or run `rejob restore`.
            If the Job is not wanted back, run `rejob dismiss`.
      - alert: RejobRunFailed
        expr: max by (namespace, key) (label_replace(rejob_run_failed, "namespace", "$1", "run_namespace", "(.*)")) > 0
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ if $labels.key }}The last run of {{ $labels.namespace }}/{{ $labels.key }} failed.
            {{- else }}The last runs of {{ $value }} more keys failed.{{ end }}
          description: >-
            {{ if $labels.key }}`rejob why -n {{ $labels.namespace }} {{ $labels.key }}` has the cause.
            {{- else }}`kubectl get jobruns -A -l rejob.dev/failed` lists them all.{{ end }}
      - alert: RejobConfigWatchFailing
        expr: max(rejob_config_watch_failures) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Rejob cannot read or store what watch-config needs, so a change may be late or missed.
          description: The ConfigWatchFailed Events and the controller's log have the API server's reason.
      - alert: RejobErrors
        expr: sum(increase(rejob_decisions_total{outcome=~"error|unavailable"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Rejob refused an update because of a fault of its own.
          description: The decision's log line has the cause.
      - alert: RejobCallerCheckDegraded
        expr: max(rejob_caller_check_degraded) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Rejob cannot tell the API server's reviews from others, so it replaces no Job.
          description: Something may keep removing the path from the webhook registration. `rejob doctor` and the controller's log name the cause.
      - alert: RejobPolicyInvalid
        expr: min(rejob_policy_valid) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Rejob's policy is invalid. The last good one is in use, and a new pod would not start.
          description: The controller's log names the line and the cause.
      - alert: RejobCertificateInvalid
        expr: min(rejob_certificate_valid) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Rejob's certificate Secret is unusable. The last good one is in use, and a new pod would not start.
          description: The webhook's log names the cause.
      - alert: RejobCertificateExpiring
        expr: min(rejob_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Rejob's serving certificate expires in less than a week.
          description: Check the cert-manager Certificate, or renew your own Secret.
      # A deploy of many Jobs sheds some too, and its clients retry. The window is short, so that only lasting load counts.
      - alert: RejobSheddingReviews
        expr: sum(increase(rejob_reviews_shed_total[5m])) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Rejob keeps getting more reviews than it has room for, and tells clients to retry.
          description: >-
            Deploys are slower, and dry runs may be refused. Look for a client that updates Jobs in a loop, for very large
            Jobs, and for something other than the API server that posts to the port.

# For `promtool test rules`. Each case asks which alerts fire, so a second alert for the same fault fails it too.
rule_files: [../../../k8s/chart/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy installation, which also refuses and waits
    interval: 1m
    input_series:
      - &policy {series: rejob_policy_valid, values: 1x120}
      - &certificate {series: rejob_certificate_valid, values: 1x120}
      - {series: rejob_unfinished_swaps, values: 0x120}
      - {series: rejob_config_watch_failures, values: 0x120}
      - {series: rejob_caller_check_degraded, values: 0x120}
      - {series: rejob_reviews_shed_total, values: 7x120}
      - {series: rejob_certificate_expiry_timestamp_seconds, values: 2592000x120}
      - {series: 'rejob_decisions_total{outcome="refused"}', values: 0+1x120}
      - {series: 'rejob_decisions_total{outcome="waiting"}', values: 0+1x120}
      - {series: 'rejob_decisions_total{outcome="error"}', values: 3x120}
    promql_expr_test:
      - expr: &firing count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples: []
  - name: the controller is gone
    interval: 1m
    input_series:
      - {series: 'rejob_policy_valid', values: 1x4 stale}
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobDown", severity="warning"}', value: 1}]
  - name: the webhook is gone
    interval: 1m
    input_series:
      - {series: 'rejob_certificate_valid', values: 1x4 stale}
      - *policy
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobDown", severity="warning"}', value: 1}]
  - name: a Job is missing until it is restored
    interval: 1m
    input_series:
      - {series: 'rejob_unfinished_swaps', values: 0x4 1x9 0x9}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobUnfinishedSwap", severity="critical"}', value: 1}]
      - {expr: *firing, eval_time: 15m, exp_samples: []}
  - name: the configuration watch fails
    interval: 1m
    input_series:
      - {series: 'rejob_config_watch_failures', values: 0x4 2x9}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobConfigWatchFailing", severity="warning"}', value: 1}]
  - name: one error, and later one review without the controller
    interval: 1m
    input_series:
      - {series: 'rejob_decisions_total{outcome="error"}', values: 0x4 1x60}
      - {series: 'rejob_decisions_total{outcome="unavailable"}', values: 0x29 1x30}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - expr: *firing
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RejobErrors", severity="warning"}', value: 1}]
      - {expr: *firing, eval_time: 25m, exp_samples: []}
      - expr: *firing
        eval_time: 30m
        exp_samples: [{labels: '{alertname="RejobErrors", severity="warning"}', value: 1}]
  - name: one replica cannot check its callers
    interval: 1m
    input_series:
      - {series: 'rejob_caller_check_degraded{pod="a"}', values: 0x20}
      - {series: 'rejob_caller_check_degraded{pod="b"}', values: 0x4 1x15}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="RejobCallerCheckDegraded", severity="warning"}', value: 1}]
  - name: one replica has an invalid policy
    interval: 1m
    input_series:
      - {series: 'rejob_policy_valid{pod="a"}', values: 1x20}
      - {series: 'rejob_policy_valid{pod="b"}', values: 1x4 0x15}
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobPolicyInvalid", severity="warning"}', value: 1}]
  - name: the certificate is unusable
    interval: 1m
    input_series:
      - {series: 'rejob_certificate_valid', values: 1x4 0x15}
      - *policy
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: []}
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="RejobCertificateInvalid", severity="warning"}', value: 1}]
  - name: the certificate has a week and half an hour left
    interval: 1m
    input_series:
      - {series: 'rejob_certificate_expiry_timestamp_seconds', values: 606600x120}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 90m, exp_samples: []}
      - expr: *firing
        eval_time: 91m
        exp_samples: [{labels: '{alertname="RejobCertificateExpiring", severity="warning"}', value: 1}]
  - name: two large deploys, ten minutes apart
    interval: 1m
    input_series:
      - {series: 'rejob_reviews_shed_total', values: 0x4 150 200x8 350 400x30}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: []}
      - {expr: *firing, eval_time: 25m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: []}
  - name: lasting overload
    interval: 1m
    input_series:
      - {series: 'rejob_reviews_shed_total', values: 0x4 10+10x30}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 19m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples: [{labels: '{alertname="RejobSheddingReviews", severity="info"}', value: 1}]
  - name: a run fails, as two replicas report, until the next one starts
    interval: 1m
    input_series:
      - {series: 'rejob_run_failed{namespace="rejob",pod="a",run_namespace="shop",key="migrate"}', values: _x5 1x9 stale}
      - {series: 'rejob_run_failed{namespace="rejob",pod="b",run_namespace="shop",key="migrate"}', values: _x5 1x9 stale}
      - {series: 'rejob_run_failed{namespace="rejob",pod="a"}', values: 0x19 3x5}
      - *policy
      - *certificate
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - expr: *firing
        eval_time: 5m
        exp_samples: [{labels: '{alertname="RejobRunFailed", severity="warning"}', value: 1}]
      - {expr: *firing, eval_time: 15m, exp_samples: []}
    alert_rule_test:
      - alertname: RejobRunFailed
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The last runs of 3 more keys failed.
              description: '`kubectl get jobruns -A -l rejob.dev/failed` lists them all.'

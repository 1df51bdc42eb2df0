{{/* The CEL of the registration's match conditions. */}}

{{/*
Takes a list of further fields to leave out: whether the spec differs in a field that Kubernetes is not known to let
change. Listing the mutable fields covers the ones that later versions add.
*/}}
{{- define "rejob.cel.fixedFieldDiffers" -}}
{{- $mutable := list "parallelism" "activeDeadlineSeconds" "backoffLimit" "ttlSecondsAfterFinished" "suspend" "manualSelector" "podReplacementPolicy" "maxFailedIndexes" -}}
[object.spec, oldObject.spec].exists(spec, spec.exists(field,
  !(field in {{ concat $mutable . | toJson }}) &&
  object.spec[?field] != oldObject.spec[?field]))
{{- end }}

{{/* Takes two maps and a list of keys: whether they are equal but for those keys. */}}
{{- define "rejob.cel.equalExcept" -}}
{{- $new := index . 0 }}{{ $old := index . 1 }}{{ $keys := index . 2 | toJson -}}
{{ $new }}.all(k, k in {{ $keys }} || (k in {{ $old }} && {{ $new }}[k] == {{ $old }}[k])) &&
{{ $old }}.all(k, k in {{ $keys }} || k in {{ $new }})
{{- end }}

{{/* Takes "containers" or "initContainers": whether they are equal but for their resources. */}}
{{- define "rejob.cel.equalExceptResources" -}}
{{- $new := printf "object.spec.template.spec.%s" . }}{{ $old := printf "oldObject.spec.template.spec.%s" . -}}
has({{ $new }}) == has({{ $old }}) &&
(!has({{ $new }}) || (
  {{ $new }}.map(c, c.name) == {{ $old }}.map(c, c.name) &&
  {{ $new }}.all(c, {{ $old }}.all(o, o.name != c.name || (
    {{- include "rejob.cel.equalExcept" (list "c" "o" (list "resources")) | nindent 4 }})))))
{{- end }}

{{/* Takes a path in the spec and a list of keys: whether both Jobs have that map, and it is equal but for those keys. */}}
{{- define "rejob.cel.bothEqualExcept" -}}
{{- $path := index . 0 }}{{ $optional := $path | replace "." ".?" -}}
object.spec.?{{ $optional }}.hasValue() && oldObject.spec.?{{ $optional }}.hasValue() &&
{{ include "rejob.cel.equalExcept" (list (print "object.spec." $path) (print "oldObject.spec." $path) (index . 1)) }}
{{- end }}

{{/*
Whether the update is none of those that Kubernetes is known to accept. A guard must let those through even when Rejob
is down. Indexed Jobs may be resized, and from 1.37 gangs too. Queueing systems edit where a suspended Job's pods run,
and from 1.36 their containers' resources.
*/}}
{{- define "rejob.cel.refused" -}}
{{- $placement := list "nodeSelector" "tolerations" "affinity" "schedulingGates" "containers" "initContainers" -}}
{{ include "rejob.cel.fixedFieldDiffers" (list "completions" "scheduling" "template") }} ||
(object.spec.?completions != oldObject.spec.?completions && !(
  object.spec.?completionMode.orValue("") == "Indexed" &&
  object.spec.?completions.orValue(-1) == object.spec.?parallelism.orValue(1))) ||
(object.spec.?scheduling != oldObject.spec.?scheduling && !(
  {{- include "rejob.cel.bothEqualExcept" (list "scheduling" (list "schedulingPolicy")) | nindent 2 }} &&
  {{- include "rejob.cel.bothEqualExcept" (list "scheduling.schedulingPolicy" (list "gang")) | nindent 2 }} &&
  {{- include "rejob.cel.bothEqualExcept" (list "scheduling.schedulingPolicy.gang" (list "minCount")) | nindent 2 }})) ||
(object.spec.template != oldObject.spec.template && !(
  oldObject.spec.?suspend.orValue(false) &&
  {{- include "rejob.cel.equalExcept" (list "object.spec.template.?metadata.orValue({})" "oldObject.spec.template.?metadata.orValue({})" (list "labels" "annotations")) | nindent 2 }} &&
  {{- include "rejob.cel.equalExcept" (list "object.spec.template.spec" "oldObject.spec.template.spec" $placement) | nindent 2 }} &&
  {{- include "rejob.cel.equalExcept" (list "object.spec.template.spec.?affinity.orValue({})" "oldObject.spec.template.spec.?affinity.orValue({})" (list "nodeAffinity")) | nindent 2 }} &&
  {{- include "rejob.cel.equalExceptResources" "containers" | nindent 2 }} &&
  {{- include "rejob.cel.equalExceptResources" "initContainers" | nindent 2 }}))
{{- end }}

{{/* Takes a glob or a list of them, and gives one regular expression as a string literal. */}}
{{- define "rejob.cel.globs" -}}
{{- $patterns := list }}
{{- range kindIs "slice" . | ternary . (list .) }}
{{- $literal := regexReplaceAll "[\\\\.+()|\\[\\]{}^$]" (toString .) "\\$0" }}
{{- $patterns = append $patterns ($literal | replace "?" "." | replace "*" ".*") }}
{{- end }}
{{- printf "^(%s)$" (join "|" $patterns) | quote }}
{{- end }}

{{/* A regular expression, as a string literal, for the start of Rejob's annotation keys and of slips in their prefix. */}}
{{- define "rejob.cel.ownKey" -}}
"(?i)^(re-?jobs?|rjob|reob|rejb|rejo|erjob|rjeob|reojb|rejbo)([a-z]{2,4}/|[/._-])"
{{- end }}

{{/* Takes a rule's match, and gives "true" if it can match a Job at all. Otherwise it gives nothing. */}}
{{- define "rejob.includesJobs" -}}
{{- if has "Job" (toStrings (.kinds | default "Job")) }}true{{ end }}
{{- end }}

{{/* Takes a rule's match: whether it holds for the Job named "job". */}}
{{- define "rejob.cel.matches" -}}
{{- $tests := list }}
{{- $subjects := dict "namespaces" "request.namespace" "names" `job.metadata.?name.orValue(job.metadata.?generateName.orValue(""))` "users" "request.userInfo.username" "helmReleases" `job.metadata.?annotations["meta.helm.sh/release-name"].orValue("")` }}
{{- range $key, $subject := $subjects }}
{{- with get $ $key }}{{ $tests = append $tests (printf "%s.matches(%s)" $subject (include "rejob.cel.globs" .)) }}{{ end }}
{{- end }}
{{- with .groups }}
{{- $tests = append $tests (printf "request.userInfo.?groups.orValue([]).exists(g, g.matches(%s))" (include "rejob.cel.globs" .)) }}
{{- end }}
{{- /* As in Rejob, not even "*" matches a Job that has no release. */}}
{{- if regexMatch `(^|,)\*+(,|$)` (join "," .helmReleases) }}
{{- $tests = append $tests (printf `%s != ""` $subjects.helmReleases) }}
{{- end }}
{{- range $key, $glob := .labels }}
{{- $tests = append $tests (printf "job.metadata.?labels[%q].hasValue() && job.metadata.labels[%q].matches(%s)" $key $key (include "rejob.cel.globs" $glob)) }}
{{- end }}
{{- if include "rejob.includesJobs" . }}{{ join " && " $tests | default "true" }}{{ else }}false{{ end }}
{{- end }}

{{/*
Whether the Job may be one to keep, protect or run once. Precedence is left out: a guard that matches too much only changes the
error of an update that fails anyway. A mistyped value counts, and so do a mistyped key that has a guarding value and a Job
that was kept before.
*/}}
{{- define "rejob.cel.marked" -}}
{{- $policy := .Values.policy | default dict }}
{{- $guarded := list "keep" "protect" }}
{{- $ownValues := list "rejob.dev/on-revert" "rejob.dev/run-key" "rejob.dev/rerun" "rejob.dev/retry" | toJson }}
{{- $rules := "" }}
{{- range $policy.rules }}
{{- if and (or (has (.onChange | default "") $guarded) (eq (toString .run) "once")) (ne (toString .audit) "true") }}
{{- $rules = printf "%s ||\n  (%s)" $rules (include "rejob.cel.matches" (.match | default dict)) }}
{{- end }}
{{- end }}
{{- /* The API server takes no expression longer than 100,000 characters. */}}
{{- $defaults := $policy.defaults | default dict }}
{{- if or (has (get $defaults "onChange") $guarded) (eq (get $defaults "run") "once") (gt (len $rules) 90000) -}}
true
{{- else -}}
[object, oldObject].exists(job,
  !(job.metadata.?annotations["rejob.dev/run"].orValue("always") in {{ include "rejob.repeatableRuns" . }}) ||
  job.metadata.?annotations.orValue({}).exists(key,
    key.matches({{ include "rejob.cel.ownKey" . }}) &&
    !(key in {{ $ownValues }}) &&
    job.metadata.annotations[key].matches("(?i)^(keep|protect|once)$")) ||
  !(job.metadata.?annotations["rejob.dev/on-change"].orValue(
    job.metadata.?annotations["rejob.dev/diverged"].hasValue() ? "keep" : "reject") in ["reject", "recreate"]){{ $rules }})
{{- end }}
{{- end }}

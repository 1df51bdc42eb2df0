{{/* The CEL of run memory. */}}

{{/* The values of "run" that let a Job run again. Every guard takes any other for "once", which it may have meant. */}}
{{- define "rejob.repeatableRuns" -}}
["always", "when-changed"]
{{- end }}

{{/* Whether the Job named "job" has no controller. Rejob never skips one that has. */}}
{{- define "rejob.cel.unowned" -}}
!job.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))
{{- end }}

{{/* Takes a rule's match, and gives "true" if it picks Jobs by name or label. Wildcards alone pick none in particular. */}}
{{- define "rejob.picksJobs" -}}
{{- if or .labels (and .names (not (regexMatch `(^|,)[*?.-]*(,|$)` (join "," .names)))) }}true{{ end }}
{{- end }}

{{/*
Whether Rejob is to see the create or delete of the Job named "job", whatever its namespace's label says. Precedence is left
to Rejob. Under a blanket when-changed it sees only the delete, which is its last chance to learn how the run ended.
A stamp or a skip mark counts too: on a create it comes from an export, and must not be taken at its word.
*/}}
{{- define "rejob.cel.remembered" -}}
{{- $policy := .Values.policy | default dict }}
{{- $default := get ($policy.defaults | default dict) "run" | default "always" }}
{{- if eq $default "once" -}}
true
{{- else -}}
{{- if ne $default "always" -}}
request.operation == "DELETE" ||
{{ end -}}
job.metadata.?annotations["rejob.dev/run"].orValue("always") != "always" ||
job.metadata.?annotations["rejob.dev/run-key"].hasValue() ||
job.metadata.?annotations["rejob.dev/stamp"].hasValue() ||
job.metadata.?annotations["rejob.dev/skipped"].hasValue()
{{- range $policy.rules }}
{{- $run := .run | default "always" }}
{{- $match := .match | default dict }}
{{- if or .runKey (eq $run "once") (and (ne $run "always") (include "rejob.picksJobs" $match)) }} ||
({{ include "rejob.cel.matches" $match }})
{{- else if ne $run "always" }} ||
(request.operation == "DELETE" && {{ include "rejob.cel.matches" $match }})
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes the rules and whether to use the enforced ones: the start of a chain of choices. */}}
{{- define "rejob.cel.runRules" -}}
{{- range index . 0 }}
{{- if and .run (ne (toString .audit) "true") (eq (eq (toString .enforce) "true") (index $ 1)) }}
({{ include "rejob.cel.matches" (.match | default dict) }}) ? {{ quote .run }} :
{{- end }}
{{- end }}
{{- end }}

{{/* The value of "run" for the Job that is created. Here precedence matters: only a run-once Job may be refused. */}}
{{- define "rejob.cel.run" -}}
{{- $policy := .Values.policy | default dict -}}
[object].map(job,
{{- include "rejob.cel.runRules" (list $policy.rules true) }}
job.metadata.?annotations["rejob.dev/run"].hasValue() ? job.metadata.annotations["rejob.dev/run"] :
{{- include "rejob.cel.runRules" (list $policy.rules false) }}
has(namespaceObject.metadata.labels) && "rejob.dev/run" in namespaceObject.metadata.labels ?
namespaceObject.metadata.labels["rejob.dev/run"] :
{{ get ($policy.defaults | default dict) "run" | default "always" | quote }})[0]
{{- end }}

{{/* Whether an update brings a token that may ask for another run. */}}
{{- define "rejob.cel.newToken" -}}
(oldObject.?status.?conditions.orValue([]).exists(c, c.type in ["Failed", "FailureTarget"] && c.status == "True") ?
  ["rejob.dev/rerun", "rejob.dev/retry"] : ["rejob.dev/rerun"]).exists(key,
  !(object.metadata.?annotations[key].orValue("") in ["", oldObject.metadata.?annotations[key].orValue("")]))
{{- end }}

{{/* Whether someone updates a Job that has failed, and is to be warned that this does not run it again. */}}
{{- define "rejob.cel.leftFailed" -}}
(request.userInfo.username != "{{ include "rejob.user" . }}" && [oldObject].all(job,
  job.?status.?conditions.orValue([]).exists(c, c.type == "Failed" && c.status == "True") &&
  !job.metadata.?deletionTimestamp.hasValue() &&
  {{ include "rejob.cel.unowned" . }}))
{{- end }}

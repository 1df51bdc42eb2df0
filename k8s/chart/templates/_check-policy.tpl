{{/*
What the controller asks of a policy beyond the schema: it does not start on one that it cannot read. ChartPolicyIT holds
these checks against its parser.
*/}}

{{/* Takes the policy. */}}
{{- define "rejob.checkPolicy" -}}
{{- include "rejob.checkSettings" (list "policy.defaults" (.defaults | default dict)) }}
{{- $seen := dict }}
{{- range $index, $rule := .rules }}
{{- $at := printf "policy.rules[%d]" $index }}
{{- $name := hasKey $rule "name" | ternary $rule.name (printf "#%d" (add1 $index)) }}
{{- include "rejob.checkText" (list (print $at ".name") $name `[^\p{C}\p{Zl}\p{Zp}"]{1,63}` "use 1 to 63 characters on one line, without double quotes") }}
{{- with get $seen $name }}
{{- fail (printf "%s and %s are both named %q." . $at $name) }}
{{- end }}
{{- $_ := set $seen $name $at }}
{{- if not (omit $rule "name" "match" "enforce" "audit") }}
{{- fail (printf "%s sets nothing; give it one of onChange, whenRunning, onRevert, ignoreChanges, watchConfig, run, waitLimit, runKey, replaceOwned." $at) }}
{{- end }}
{{- include "rejob.checkSettings" (list $at $rule) }}
{{- if hasKey $rule "runKey" }}
{{- include "rejob.checkText" (list (print $at ".runKey") $rule.runKey `\w[\w./:-]{0,252}` `use up to 253 letters, digits and "-_./:"`) }}
{{- end }}
{{- include "rejob.checkMatch" (list (print $at ".match") ($rule.match | default dict)) }}
{{- end }}
{{- end }}

{{/* Takes a place, and the rule or defaults there. A setting's list means the same as its items joined by commas. */}}
{{- define "rejob.checkSettings" -}}
{{- $at := index . 0 }}{{ $settings := index . 1 }}
{{- /* What Java strips, which a no-break space is not. */}}
{{- $space := `[\t-\r\x1c-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000}]*` }}
{{- range join "," $settings.ignoreChanges | splitList "," }}
{{- $valid := print $space `(cosmetic|env-order|registry|resources|(labels|annotations):[\t-\r ]*[\w./*?-]{1,317}|(configmap|secret)/[a-z0-9.*?-]{1,253}(/[\w.*?-]{1,253})?|image/[\w./:*?-]{1,253}|(volume|service|claim)/[a-z0-9.*?-]{1,253})?` $space }}
{{- include "rejob.checkText" (list (print $at ".ignoreChanges") . $valid "use cosmetic, env-order, registry, resources, labels:GLOB, annotations:GLOB, configmap/NAME, secret/NAME, either with /KEY, image/NAME, volume/NAME, service/NAME or claim/GLOB") }}
{{- end }}
{{- $watched := join "," $settings.watchConfig }}
{{- if not (regexMatch (print "^" $space "false" $space "$") $watched) }}
{{- range splitList "," $watched }}
{{- $valid := print $space `(true|(configmap|secret)/[a-z0-9][a-z0-9.-]{0,252})?` $space }}
{{- include "rejob.checkText" (list (print $at ".watchConfig") . $valid "use true, false alone, or a list such as configmap/a,secret/b") }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes a place, and the match there. */}}
{{- define "rejob.checkMatch" -}}
{{- $at := index . 0 }}{{ $match := index . 1 }}
{{- range $key, $kinds := pick $match "kinds" }}
{{- range toStrings $kinds }}
{{- include "rejob.checkText" (list (print $at "." $key) . "Job|Deployment|StatefulSet|DaemonSet" "use one of Job, Deployment, StatefulSet, DaemonSet") }}
{{- end }}
{{- end }}
{{- range $key, $globs := pick $match "namespaces" "names" "helmReleases" }}
{{- range toStrings $globs }}
{{- include "rejob.checkText" (list (print $at "." $key) . `[a-z0-9.*?-]+` `a pattern has only a-z, 0-9, "-", "." and the wildcards * and ?`) }}
{{- end }}
{{- end }}
{{- range $key, $glob := $match.labels }}
{{- include "rejob.checkText" (list (print $at ".labels") $key `[\w./-]+` `a label's key has only letters, digits and "-_./"`) }}
{{- include "rejob.checkText" (list (print $at ".labels") $glob `[\w.*?-]*` `a label's pattern has only letters, digits, "-_." and the wildcards * and ?`) }}
{{- end }}
{{- end }}

{{/* Takes a place, the text there, a regular expression for the whole of it, and advice. */}}
{{- define "rejob.checkText" -}}
{{- if not (regexMatch (printf "^(%s)$" (index . 2)) (index . 1)) }}
{{- fail (printf "%s: %q is not valid; %s." (index . 0) (index . 1) (index . 3)) }}
{{- end }}
{{- end }}

package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.HelmCommandKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Whether a tool writes an object, such as a ConfigMap, before or after it creates a Job.
 *
 * @param command Helm's
 */
record WriteOrder(DeployTool tool, DeployMethod method, HelmCommandKind command, List<Manifest> manifests) {
    private static final String ARGO_CD_HOOK = "argocd.argoproj.io/hook";
    private static final String ARGO_CD_WAVE = "argocd.argoproj.io/sync-wave";

    enum Time {
        BEFORE,
        AFTER,
        /** Not in this deploy, or it is gone again when the Job's turn comes. */
        NEVER
    }

    private enum Phase {
        FIRST_HOOKS,
        OBJECTS,
        LAST_HOOKS
    }

    /** Where all else is equal, Helm, Argo CD and Flux go by kind, and Jobs come after the kinds that they depend on. */
    private record Turn(Phase phase, int number, String name, boolean job) {}

    private static final Comparator<Turn> ORDER = Comparator.comparing(Turn::phase)
            .thenComparingInt(Turn::number)
            .thenComparing(Turn::name)
            .thenComparing(Turn::job);

    Time of(Manifest object, Manifest job) {
        Optional<Turn> created = turns(job).stream().findFirst();
        if (created.isEmpty()) {
            return Time.NEVER;
        }
        // Helm deletes such a hook once the other hooks of its phase have ended.
        boolean shortLived =
                tool.helm() && helmHook(object).filter(Hook::deletedOnSuccess).isPresent();
        for (Turn written : turns(object)) {
            if (ORDER.compare(written, created.get()) > 0) {
                return Time.AFTER;
            }
            if (!shortLived || written.phase() == created.get().phase()) {
                return Time.BEFORE;
            }
        }
        return Time.NEVER;
    }

    /** When the tool deletes what the manifests no longer have. Helm does after its other writes; another tool may before. */
    Time ofRemoval(Manifest job) {
        Phase first = tool.helm() ? Phase.LAST_HOOKS : Phase.OBJECTS;
        return turns(job).stream()
                .findFirst()
                .map(turn -> turn.phase().compareTo(first) < 0 ? Time.AFTER : Time.BEFORE)
                .orElse(Time.NEVER);
    }

    /** What it takes to have the Job sent last. */
    String adviceToSendLast() {
        return switch (tool) {
            case HELM, HELM_SERVER_SIDE -> "Make the Job the last post-" + command.event() + " hook.";
            case ARGO_CD -> "Make the Job the last PostSync hook.";
            case KUBECTL, KUBECTL_SERVER_SIDE, FLUX -> "Put the Job last in the manifests.";
        };
    }

    /** Whether the one is sent first, however long it stays. */
    boolean startsBefore(Manifest one, Manifest other) {
        List<Turn> ones = turns(one);
        List<Turn> others = turns(other);
        return !ones.isEmpty() && !others.isEmpty() && ORDER.compare(ones.get(0), others.get(0)) < 0;
    }

    /** What it takes to have that object written first. */
    String advice(Manifest object) {
        return switch (tool) {
            case HELM, HELM_SERVER_SIDE ->
                "Make the " + object.kind() + " a hook of the Job's events, with a lower helm.sh/hook-weight.";
            case ARGO_CD -> "Give the " + object.kind() + " the Job's sync phase, and a lower sync wave.";
            case KUBECTL, KUBECTL_SERVER_SIDE, FLUX -> "Put the " + object.kind() + " before the Job in the manifests.";
        };
    }

    /** Earliest first. */
    private List<Turn> turns(Manifest manifest) {
        return switch (tool) {
            case HELM, HELM_SERVER_SIDE -> helmTurns(manifest);
            case ARGO_CD -> argoCdTurns(manifest);
            case FLUX -> List.of(new Turn(Phase.OBJECTS, 0, "", manifest.isJob()));
            case KUBECTL, KUBECTL_SERVER_SIDE ->
                List.of(new Turn(Phase.OBJECTS, manifests.indexOf(manifest), "", manifest.isJob()));
        };
    }

    /** Hooks of equal weight go by name, whatever their kind. */
    private List<Turn> helmTurns(Manifest manifest) {
        Optional<Hook> hook = helmHook(manifest);
        if (hook.isEmpty()) {
            return List.of(new Turn(Phase.OBJECTS, 0, "", manifest.isJob()));
        }
        List<Turn> turns = new ArrayList<>();
        List<String> events =
                method.has(DeployMethod.Flag.NO_HOOKS) ? List.of() : hook.get().events();
        if (events.contains("pre-" + command.event())) {
            turns.add(new Turn(Phase.FIRST_HOOKS, hook.get().weight(), manifest.name(), manifest.isJob()));
        }
        if (events.contains("post-" + command.event())) {
            turns.add(new Turn(Phase.LAST_HOOKS, hook.get().weight(), manifest.name(), manifest.isJob()));
        }
        return turns;
    }

    /** Argo CD's own annotations win over Helm's, and it does not tell an install from an upgrade. */
    private static List<Turn> argoCdTurns(Manifest manifest) {
        Optional<Hook> helms = helmHook(manifest);
        List<String> events = Hook.words(annotation(manifest, ARGO_CD_HOOK));
        if (events.isEmpty()) {
            events = helms.map(Hook::events).orElse(List.of("Sync"));
        }
        String own = annotation(manifest, ARGO_CD_WAVE);
        int wave = own.matches("[-+]?[0-9]{1,9}")
                ? Integer.parseInt(own)
                : helms.map(Hook::weight).orElse(0);
        List<Turn> turns = new ArrayList<>();
        for (String event : events) {
            switch (event) {
                case "PreSync", "pre-install", "pre-upgrade" ->
                    turns.add(new Turn(Phase.FIRST_HOOKS, wave, "", manifest.isJob()));
                case "Sync" -> turns.add(new Turn(Phase.OBJECTS, wave, "", manifest.isJob()));
                case "PostSync", "post-install", "post-upgrade" ->
                    turns.add(new Turn(Phase.LAST_HOOKS, wave, "", manifest.isJob()));
                default -> {}
            }
        }
        turns.sort(ORDER);
        return turns;
    }

    private static Optional<Hook> helmHook(Manifest manifest) {
        return Hook.on(manifest.json()).filter(Hook::byHelm);
    }

    private static String annotation(Manifest manifest, String key) {
        return Json.text(manifest.json().at("/metadata/annotations").path(key));
    }
}

package dev.rejob.cli.check;

import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.core.job.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The order in which a tool writes the objects of a deploy, as seen from one Job. */
record WriteOrder(JobInDeploy in) {
    enum Time {
        BEFORE,
        AFTER,
        /** Not in this deploy, or it is gone again when the Job's turn comes. */
        NEVER
    }

    /** Only Helm has them all. */
    enum Phase {
        OWNERSHIP,
        FIRST_HOOKS,
        OBJECTS,
        PRUNING,
        WAIT,
        LAST_HOOKS
    }

    /** Where all else is equal, Helm, Argo CD and Flux go by kind, and Jobs come after the kinds that they depend on. */
    record Turn(Phase phase, int number, String name, boolean job) {
        static final Comparator<Turn> ORDER = Comparator.comparing(Turn::phase)
                .thenComparingInt(Turn::number)
                .thenComparing(Turn::name)
                .thenComparing(Turn::job);

        /** The end of the phase. */
        static Turn at(Phase phase) {
            return new Turn(phase, Integer.MAX_VALUE, "", true);
        }

        boolean isAfter(Turn other) {
            return ORDER.compare(this, other) > 0;
        }
    }

    /** When the tool first sends the Job, if it does. */
    Optional<Turn> ownTurn() {
        return turns(in.source()).stream().findFirst();
    }

    Time of(Manifest object) {
        Optional<Turn> own = ownTurn();
        // Helm deletes such a hook once the other hooks of its phase have ended.
        boolean shortLived = in.tool().helm()
                && Hook.ofHelm(object.json()).filter(Hook::deletedOnSuccess).isPresent();
        for (Turn written : own.isEmpty() ? List.<Turn>of() : turns(object)) {
            if (written.isAfter(own.get())) {
                return Time.AFTER;
            }
            if (!shortLived || written.phase() == own.get().phase()) {
                return Time.BEFORE;
            }
        }
        return Time.NEVER;
    }

    /** When the tool deletes what the manifests no longer have. Helm does after its other writes; another tool may before. */
    Time ofRemoval() {
        Turn removal = Turn.at(in.tool().helm() ? Phase.PRUNING : Phase.FIRST_HOOKS);
        return ownTurn()
                .map(own -> own.isAfter(removal) ? Time.BEFORE : Time.AFTER)
                .orElse(Time.NEVER);
    }

    /** Whether the object is sent before the Job, however long it stays. */
    boolean startsFirst(Manifest object) {
        return turns(object).stream()
                .limit(1)
                .anyMatch(turn -> ownTurn().filter(own -> own.isAfter(turn)).isPresent());
    }

    String adviceToSendLast() {
        return switch (in.tool()) {
            case HELM, HELM_SERVER_SIDE ->
                "Make the Job the last post-" + in.command().event() + " hook.";
            case ARGO_CD -> "Make the Job the last PostSync hook.";
            case KUBECTL, KUBECTL_SERVER_SIDE, FLUX -> "Put the Job last in the manifests.";
        };
    }

    String adviceToWriteFirst(Manifest object) {
        return switch (in.tool()) {
            case HELM, HELM_SERVER_SIDE ->
                "Make the " + object.kind() + " a hook of the Job's events, with a lower helm.sh/hook-weight.";
            case ARGO_CD -> "Give the " + object.kind() + " the Job's sync phase, and a lower sync wave.";
            case KUBECTL, KUBECTL_SERVER_SIDE, FLUX -> "Put the " + object.kind() + " before the Job in the manifests.";
        };
    }

    /** Earliest first. */
    private List<Turn> turns(Manifest object) {
        int position = in.deploy().manifests().position(object);
        Turn byKind = new Turn(Phase.OBJECTS, object.isJob() ? position : -1, "", object.isJob());
        return switch (in.tool()) {
            case HELM, HELM_SERVER_SIDE ->
                Hook.ofHelm(object.json()).map(hook -> helmTurns(object, hook)).orElse(List.of(byKind));
            case ARGO_CD -> argoCdTurns(object);
            case FLUX -> List.of(byKind);
            case KUBECTL, KUBECTL_SERVER_SIDE -> List.of(new Turn(Phase.OBJECTS, position, "", object.isJob()));
        };
    }

    /** Hooks of equal weight go by name, whatever their kind. */
    private List<Turn> helmTurns(Manifest object, Hook hook) {
        String event = in.command().event();
        return Stream.of(Phase.FIRST_HOOKS, Phase.LAST_HOOKS)
                .filter(phase -> !in.method().has(DeployMethod.Flag.NO_HOOKS)
                        && hook.events().contains((phase == Phase.FIRST_HOOKS ? "pre-" : "post-") + event))
                .map(phase -> new Turn(phase, hook.weight(), object.name(), object.isJob()))
                .toList();
    }

    /** Argo CD's own annotations win over Helm's, and it does not tell an install from an upgrade. */
    private static List<Turn> argoCdTurns(Manifest object) {
        Map<String, String> annotations = new Job(object.json()).annotations();
        Optional<Hook> helms = Hook.ofHelm(object.json());
        List<String> own = Hook.words(annotations.getOrDefault("argocd.argoproj.io/hook", ""));
        List<String> events = own.isEmpty() ? helms.map(Hook::events).orElse(List.of("Sync")) : own;
        int wave = Hook.number(
                annotations.getOrDefault("argocd.argoproj.io/sync-wave", ""),
                helms.map(Hook::weight).orElse(0));
        return events.stream()
                .flatMap(event -> switch (event) {
                    case "PreSync", "pre-install", "pre-upgrade" -> Stream.of(Phase.FIRST_HOOKS);
                    case "Sync" -> Stream.of(Phase.OBJECTS);
                    case "PostSync", "post-install", "post-upgrade" -> Stream.of(Phase.LAST_HOOKS);
                    default -> Stream.empty();
                })
                .sorted()
                .map(phase -> new Turn(phase, wave, "", object.isJob()))
                .toList();
    }
}

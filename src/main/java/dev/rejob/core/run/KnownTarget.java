package dev.rejob.core.run;

import dev.rejob.core.policy.IgnoreChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a JobRun keeps of a {@link Target}.
 *
 * @param flaw a sentence on why no skip under {@code when-changed} can rest on it
 */
public record KnownTarget(
        Optional<String> flaw,
        UidSet claims,
        List<ObjectRef> ownClaims,
        UidSet services,
        UidSet secrets,
        Map<String, Backend.Known> addressed) {

    static KnownTarget of(Target target, IgnoreChanges ignored) {
        Map<String, Backend.Known> addressed = new TreeMap<>();
        target.addressed().forEach((name, backend) -> addressed.put(name, backend.known()));
        return new KnownTarget(
                target.unreadable().map(cause -> "Rejob could not read all that its last run worked on."),
                UidSet.of(target.claims(ignored)),
                target.ownClaims(),
                UidSet.of(target.services(ignored)),
                UidSet.of(target.secrets(ignored)),
                addressed);
    }

    /** Nothing is known but some claims, any of which may be the Job's own. */
    public static KnownTarget ofCandidates(List<ObjectRef> claims) {
        return new KnownTarget(Optional.empty(), UidSet.EMPTY, claims, UidSet.EMPTY, UidSet.EMPTY, Map.of());
    }

    KnownTarget withServices(UidSet other) {
        return new KnownTarget(flaw, claims, ownClaims, other, secrets, addressed);
    }

    KnownTarget withFlaw(Optional<String> other) {
        return new KnownTarget(other, claims, ownClaims, services, secrets, addressed);
    }

    /** Takes the target at the start of a run to the one at its end. The work may have been done on either. */
    KnownTarget endingAs(Target end, IgnoreChanges ignored) {
        KnownTarget known = of(end, ignored);
        boolean steady = claims.isWholeIn(end.claims(ignored))
                && addressed.entrySet().stream()
                        .allMatch(start -> known.addressed
                                .getOrDefault(start.getKey(), start.getValue())
                                .definedAs(start.getValue()));
        Stream<ObjectRef> lost = ownClaims.stream().filter(claim -> end.claims().isPresent() && !end.has(claim));
        List<ObjectRef> own = Stream.concat(lost, known.ownClaims.stream()).toList();
        Optional<String> why = steady
                ? known.flaw
                : Optional.of("A volume claim or a Service that it addresses changed while its last run went on.");
        return new KnownTarget(why, known.claims, own, known.services, known.secrets, known.addressed);
    }
}

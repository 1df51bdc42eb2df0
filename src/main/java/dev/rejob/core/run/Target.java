package dev.rejob.core.run;

import dev.rejob.core.policy.IgnoreChanges;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a Job works on, as far as the cluster shows it.
 *
 * @param unreadable a sentence on the first thing that Rejob could not read
 * @param claims those of the Job's namespace, without pods' ephemeral ones; empty if Rejob may not list them
 * @param ownClaims those that the Job mounts, or that stand behind a Service which it addresses
 * @param secrets those of the namespace, if the Job may create any
 * @param addressed by {@link ServiceName#seenFrom}
 */
public record Target(
        Optional<String> unreadable,
        Optional<List<ObjectRef>> claims,
        List<ObjectRef> ownClaims,
        List<ObjectRef> services,
        List<ObjectRef> secrets,
        Map<String, Backend> addressed) {

    /** Nothing but these claims. */
    public static Target of(List<ObjectRef> claims) {
        return new Target(Optional.empty(), Optional.of(claims), List.of(), List.of(), List.of(), Map.of());
    }

    /** Without the objects that were created after that time. */
    public Target until(Instant end) {
        UnaryOperator<List<ObjectRef>> older = objects -> objects.stream()
                .filter(object -> !object.created().isAfter(end))
                .toList();
        return new Target(
                unreadable,
                claims.map(older),
                older.apply(ownClaims),
                older.apply(services),
                older.apply(secrets),
                addressed);
    }

    /** Whether a pod that began its work at that time may have had another target. */
    public boolean mayHaveMovedSince(Instant time) {
        return !addressed.isEmpty()
                || claims.orElse(List.of()).stream()
                        .anyMatch(claim -> !claim.created().isBefore(time));
    }

    /** Whether that very claim is there. One of another namespace is seen only behind its Service. */
    boolean has(ObjectRef claim) {
        return claim.isAmong(claims.orElse(List.of())) || claim.isAmong(ownClaims);
    }

    public List<ObjectRef> claims(IgnoreChanges ignored) {
        return without(ignored, "claim/", claims.orElse(List.of()));
    }

    public List<ObjectRef> services(IgnoreChanges ignored) {
        return without(ignored, "service/", services);
    }

    public List<ObjectRef> secrets(IgnoreChanges ignored) {
        return without(ignored, "secret/", secrets);
    }

    /** The kind is spelt as in {@code ignore-changes}, such as {@code claim/}. */
    public static List<ObjectRef> without(IgnoreChanges ignored, String kind, List<ObjectRef> objects) {
        return objects.stream()
                .filter(object -> !ignored.coversSource(kind + object.name()))
                .toList();
    }
}

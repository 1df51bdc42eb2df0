package dev.rejob.cli.check.manifest;

import dev.rejob.core.watch.ConfigSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Objects that are deployed together, each in its namespace. */
public final class ManifestSet {
    public static final ManifestSet NONE = new ManifestSet(List.of(), "");

    private final String namespace;
    private final List<Manifest> all;
    private final Map<String, List<Manifest>> byKind;
    private final Map<List<String>, Integer> positions = new HashMap<>();

    public ManifestSet(List<Manifest> manifests, String defaultNamespace) {
        namespace = defaultNamespace;
        all = manifests.stream()
                .filter(Manifest::builtIn)
                .map(manifest -> manifest.in(defaultNamespace))
                .toList();
        byKind = all.stream().collect(Collectors.groupingBy(Manifest::kind));
        for (int i = 0; i < all.size(); i++) {
            positions.put(key(all.get(i)), i);
        }
    }

    /** That of the manifests which name none. */
    public String namespace() {
        return namespace;
    }

    public List<Manifest> all() {
        return all;
    }

    /** In the order of the files. */
    public List<Manifest> ofKind(String kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    /** The last manifest of the same object, which is the one that an apply leaves. */
    public Optional<Manifest> find(Manifest like) {
        return like.name().isEmpty() ? Optional.empty() : at(key(like));
    }

    public Optional<Manifest> find(ConfigSource source) {
        return at(List.of(
                source.kind() == ConfigSource.Kind.SECRET ? "Secret" : "ConfigMap", source.namespace(), source.name()));
    }

    /** Where one of them stands in the files. */
    public int position(Manifest member) {
        return member.name().isEmpty() ? all.indexOf(member) : positions.getOrDefault(key(member), -1);
    }

    private Optional<Manifest> at(List<String> key) {
        return Optional.ofNullable(positions.get(key)).map(all::get);
    }

    private static List<String> key(Manifest manifest) {
        return List.of(manifest.kind(), manifest.namespace(), manifest.name());
    }
}

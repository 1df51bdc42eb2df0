package dev.rejob.core.watch;

import dev.rejob.core.policy.WatchConfig;
import java.util.Locale;

/** A ConfigMap or a Secret. */
public record ConfigSource(Kind kind, String namespace, String name) {
    public enum Kind {
        CONFIGMAP,
        SECRET;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    boolean isIn(WatchConfig watched) {
        return watched.named().contains(toString()) || (kind == Kind.CONFIGMAP && watched.allConfigMaps());
    }

    /** As {@code rejob.dev/watch-config} spells it. */
    @Override
    public String toString() {
        return kind + "/" + name;
    }
}

package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.ConfigSource;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;

/** The key of the digests, in a Secret. While none can be stored, one in memory stands in, so that changes are seen. */
final class KeyKeeper {
    private static final String FIELD = "key-v1";

    private final WatchApi api;
    private byte[] candidate = random();

    /** @param refusal why the key is not stored */
    record Kept(DigestKey key, Optional<String> refusal) {}

    KeyKeeper(WatchApi api) {
        this.api = api;
    }

    Kept read(WatchSetup setup) {
        ConfigSource source =
                new ConfigSource(ConfigSource.Kind.SECRET, setup.options().home(), WatchApi.NAME);
        Optional<ObjectNode> stored =
                api.send(Call.get(ApiResource.path(source))).found();
        if (stored.isPresent()) {
            return kept(stored.get());
        }
        ObjectNode secret = setup.owned(WatchApi.NAME).put("immutable", true);
        secret.putObject("data").put(FIELD, Base64.getEncoder().encodeToString(candidate));
        try {
            api.send(Call.post(ApiResource.SECRETS.in(source.namespace()), secret))
                    .orThrow();
        } catch (ClusterException e) {
            return new Kept(new DigestKey(candidate), Optional.of(String.valueOf(e.getMessage())));
        }
        return kept(secret);
    }

    private Kept kept(ObjectNode secret) {
        byte[] key = Base64.getDecoder().decode(Json.text(secret.path("data").path(FIELD)));
        if (key.length < DigestKey.BYTES) {
            throw new ClusterException("the Secret %s has no %s of %d bytes. Delete it to have a new one made."
                    .formatted(WatchApi.NAME, FIELD, DigestKey.BYTES));
        }
        // Whoever deletes the Secret wants another key, not this one again.
        candidate = random();
        return new Kept(new DigestKey(key), Optional.empty());
    }

    private static byte[] random() {
        byte[] bytes = new byte[DigestKey.BYTES];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}

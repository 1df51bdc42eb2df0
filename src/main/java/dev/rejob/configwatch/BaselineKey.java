package dev.rejob.configwatch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.watch.DigestKey;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import dev.rejob.kube.ClusterException;
import dev.rejob.kube.KeySecret;
import java.util.Optional;

/** The key of the digests, in a Secret. While none can be stored, one in memory stands in, so that changes are seen. */
final class BaselineKey {

    private final WatchApi api;
    private byte[] candidate = KeySecret.newKey();

    /** @param refusal why the key is not stored */
    record Kept(DigestKey key, Optional<String> refusal) {}

    BaselineKey(WatchApi api) {
        this.api = api;
    }

    Kept read(WatchSetup setup) {
        String home = setup.options().home();
        Optional<ObjectNode> stored = api.find(ApiResource.SECRETS.one(home, WatchApi.NAME));
        if (stored.isPresent()) {
            return kept(stored.get());
        }
        ObjectNode secret = KeySecret.fill(setup.owned(WatchApi.NAME), candidate);
        try {
            api.send(Call.post(ApiResource.SECRETS.in(home), secret)).orThrow();
        } catch (ClusterException e) {
            return new Kept(new DigestKey(candidate), Optional.of(String.valueOf(e.getMessage())));
        }
        return kept(secret);
    }

    private Kept kept(ObjectNode secret) {
        DigestKey key = KeySecret.keyIn(secret);
        // Whoever deletes the Secret wants another key, not this one again.
        candidate = KeySecret.newKey();
        return new Kept(key, Optional.empty());
    }
}

package dev.rejob.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.DigestKey;
import java.security.SecureRandom;
import java.util.Base64;

/** A Secret that holds a {@link DigestKey}, format version 1. Run memory and the configuration watch each have one. */
public final class KeySecret {
    private static final String FIELD = "key-v1";

    private KeySecret() {}

    public static byte[] newKey() {
        byte[] key = new byte[DigestKey.BYTES];
        new SecureRandom().nextBytes(key);
        return key;
    }

    /** Completes an object that has only its metadata. */
    public static ObjectNode fill(ObjectNode secret, byte[] key) {
        secret.put("immutable", true)
                .putObject("data")
                .put(FIELD, Base64.getEncoder().encodeToString(key));
        return secret;
    }

    /** Stores the key in that object, and returns the Secret. If someone else was first, it is theirs. */
    public static ObjectNode create(
            Cluster cluster, String namespace, ObjectNode secret, byte[] key, Deadline deadline) {
        Reply reply = cluster.send(Call.post(ApiResource.SECRETS.in(namespace), fill(secret, key)), deadline);
        String path = ApiResource.SECRETS.one(namespace, Json.text(secret.at("/metadata/name")));
        return reply.conflict() ? cluster.find(path, deadline).orElseGet(reply::orThrow) : reply.orThrow();
    }

    public static DigestKey keyIn(JsonNode secret) {
        byte[] key = Base64.getDecoder().decode(Json.text(secret.path("data").path(FIELD)));
        if (key.length < DigestKey.BYTES) {
            throw new ClusterException("the Secret %s has no %s of %d bytes. Delete it to have a new one made."
                    .formatted(Json.text(secret.at("/metadata/name")), FIELD, DigestKey.BYTES));
        }
        return new DigestKey(key);
    }
}

package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.cli.access.Session;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Json;
import dev.rejob.core.run.ReleaseSecret;
import dev.rejob.kube.ApiResource;
import dev.rejob.kube.Call;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

/** Reads Helm's release Secrets with the user's own rights, one release at a time. */
public record StoredReleases(Session session) {
    /** Enough to tell what changes on every render from what has changed once. */
    private static final int NEWEST_REVISIONS = 4;

    private static final int MOST_BYTES = 64 << 20;

    /** Visits the wanted releases of a namespace, or of all if none is named. */
    public void forEach(String namespace, Predicate<String> wanted, Consumer<StoredRelease> visitor) {
        if (!session.may("list", ApiResource.SECRETS, namespace)
                || !session.may("get", ApiResource.SECRETS, namespace)) {
            session.note(
                    "You may not read Secrets, so Helm's stored releases are left out, and with them the hooks that are not there now.");
            return;
        }
        Map<String, List<JsonNode>> releases = new TreeMap<>();
        Call call = Call.get(ApiResource.SECRETS.inOrAll(namespace)).with("labelSelector", "owner=helm");
        session.list(call.itemMetadataOnly(), item -> {
            JsonNode metadata = item.path("metadata");
            String name = Json.text(metadata.at("/labels/name"));
            if (wanted.test(name)) {
                String release = Json.text(metadata.path("namespace")) + "/" + name;
                releases.computeIfAbsent(release, first -> new ArrayList<>()).add(metadata);
            }
        });
        releases.forEach((name, secrets) -> {
            try {
                read(secrets).ifPresent(visitor);
            } catch (InputException | IOException | IllegalArgumentException damaged) {
                session.note("Helm release " + name + " cannot be read, and is left out: " + damaged.getMessage());
            }
        });
    }

    private Optional<StoredRelease> read(List<JsonNode> secrets) throws InputException, IOException {
        secrets.sort(Comparator.comparingInt(
                metadata -> -ReleaseSecret.of(metadata).revision().number()));
        if (ReleaseSecret.of(secrets.get(0)).status().equals("uninstalled")) {
            return Optional.empty();
        }
        List<StoredRevision> revisions = new ArrayList<>();
        for (int i = 0; i < secrets.size(); i++) {
            JsonNode metadata = secrets.get(i);
            if (i < NEWEST_REVISIONS || ReleaseSecret.of(metadata).revision().number() == 1) {
                String path = ApiResource.SECRETS.one(
                        Json.text(metadata.path("namespace")), Json.text(metadata.path("name")));
                Optional<ObjectNode> secret = session.send(Call.get(path)).found();
                if (secret.isPresent()) {
                    revisions.add(StoredRevision.of(unpacked(secret.get())));
                }
            }
        }
        return revisions.isEmpty() ? Optional.empty() : Optional.of(new StoredRelease(revisions));
    }

    /** Helm compresses and encodes its record, and the API server encodes that again. */
    private static HelmRecord unpacked(JsonNode secret) throws IOException, InputException {
        String data = Json.text(secret.at("/data/release"));
        byte[] compressed = Base64.getDecoder().decode(Base64.getDecoder().decode(data));
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
            return HelmRecord.in(new String(in.readNBytes(MOST_BYTES), UTF_8));
        }
    }
}

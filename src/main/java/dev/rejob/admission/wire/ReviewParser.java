package dev.rejob.admission.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Update;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.Requester;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads an AdmissionReview of {@code admission.k8s.io/v1}. */
public final class ReviewParser {
    /** A review holds two Jobs, and the API server takes a request of 3 MiB. */
    public static final int MOST_BYTES = 8 * 1024 * 1024;

    /** A Job's deepest part, the ownership of an affinity term, lies about 20 levels down. */
    static final int MOST_DEPTH = 100;

    /** Bounds the tree, at some 70 bytes a token. Two Jobs of 10,000 env entries each have 300,000. */
    static final int MOST_TOKENS = 500_000;

    static final String API_VERSION = "admission.k8s.io/v1";

    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            // Strangers choose the field names, which must not fill the JVM's string table.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MOST_DEPTH)
                    .maxTokenCount(MOST_TOKENS)
                    .build())
            .build());

    private ReviewParser() {}

    /** Throws {@link BadReviewException} for anything else. */
    public static Review parse(byte[] body) {
        return review(tree(body));
    }

    private static JsonNode tree(byte[] body) {
        try (JsonParser parser = MAPPER.createParser(body)) {
            JsonToken first = parser.nextToken();
            if (first != JsonToken.START_OBJECT) {
                throw new BadReviewException(first == null ? "the body is empty" : "the body is not a JSON object");
            }
            JsonNode tree = MAPPER.readTree(parser);
            if (parser.nextToken() != null) {
                throw new BadReviewException("the body goes on after the end of its JSON object");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw new BadReviewException("the body is nested too deeply or has too many parts: "
                    + e.getOriginalMessage().replaceFirst(", from `.*", ")"));
        } catch (JsonProcessingException e) {
            // Jackson's own message quotes the text at fault, which may be an env value.
            JsonLocation at = e.getLocation();
            throw new BadReviewException("the body is malformed JSON"
                    + (at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr())));
        } catch (IOException e) {
            throw new BadReviewException("the body is not valid UTF-8");
        }
    }

    private static Review review(JsonNode tree) {
        if (!is(tree, "kind", "AdmissionReview") || !is(tree, "apiVersion", API_VERSION)) {
            throw new BadReviewException("the body is not an AdmissionReview of " + API_VERSION);
        }
        JsonNode request = tree.path("request");
        String uid = Json.text(request.path("uid"));
        if (uid.isEmpty()) {
            throw new BadReviewException("the AdmissionReview has no request.uid");
        }
        boolean aboutJob = is(request.path("resource"), "group", "batch")
                && is(request.path("resource"), "resource", "jobs")
                && is(request, "subResource", "");
        boolean dryRun = request.path("dryRun").asBoolean();
        Optional<JobRequest> asked =
                switch (aboutJob ? Json.text(request.path("operation")) : "") {
                    case "UPDATE" -> Optional.of(update(request));
                    case "CREATE" ->
                        Optional.of(new JobRequest.Create(job(request, "object"), requester(request), dryRun));
                    case "DELETE" ->
                        Optional.of(new JobRequest.Delete(job(request, "oldObject"), requester(request), dryRun));
                    default -> Optional.empty();
                };
        return new Review(uid, asked, Json.text(request.path("options").path("fieldManager")));
    }

    private static Update update(JsonNode request) {
        Job live = job(request, "oldObject");
        Job sent = job(request, "object");
        // The API server checks the requester's rights for one name, so the review must not speak of two.
        if (!live.name().equals(sent.name()) || !live.namespace().equals(sent.namespace())) {
            throw new BadReviewException("request.object and request.oldObject are not the same Job");
        }
        return new Update(live, sent, requester(request), request.path("dryRun").asBoolean());
    }

    private static Requester requester(JsonNode request) {
        JsonNode user = request.path("userInfo");
        Map<String, List<String>> extra = new LinkedHashMap<>();
        user.path("extra").properties().forEach(entry -> extra.put(entry.getKey(), Json.strings(entry.getValue())));
        return new Requester(
                Json.text(user.path("username")),
                Json.text(user.path("uid")),
                Json.strings(user.path("groups")),
                extra);
    }

    private static Job job(JsonNode request, String field) {
        if (request.get(field) instanceof ObjectNode json
                && json.path("metadata").isObject()
                && json.path("spec").isObject()) {
            return new Job(json);
        }
        throw new BadReviewException("request." + field + " is not a Job with metadata and a spec");
    }

    private static boolean is(JsonNode node, String field, String value) {
        return Json.text(node.path(field)).equals(value);
    }
}

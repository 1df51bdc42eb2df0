package dev.rejob.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.admission.wire.BadReviewException;
import dev.rejob.admission.wire.ReviewParser;
import dev.rejob.core.decision.Fallback;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Diff;
import dev.rejob.core.diff.DiffText;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Policy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Any bytes give a {@link BadReviewException}, or a review that can be compared, described and answered. */
public final class ReviewTarget {
    private static final int SUMMARY_ROOM = 200;

    private ReviewTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        try {
            ReviewParser.parse(bytes).update().ifPresent(update -> {
                exercise(update);
                exercise(misshapen(update, new Random(Arrays.hashCode(bytes))));
            });
        } catch (BadReviewException e) {
            require(e.getMessage().length() < 400, "a refusal is short");
        }
    }

    private static void exercise(Update update) {
        Diff diff = update.diff();
        require(
                diff.isEmpty() == Diff.fingerprint(update.live()).equals(Diff.fingerprint(update.sent())),
                "diff and fingerprint agree");
        DiffText text = new DiffText(diff);
        require(text.block(500).chars().noneMatch(c -> c != '\n' && Character.isISOControl(c)), "a diff is plain text");
        String summary = text.summary(SUMMARY_ROOM);
        require(summary.length() <= SUMMARY_ROOM && summary.lines().count() <= 1, "a summary is one short line");
        diff.editDigest();
        diff.coveredBy(new IgnoreChanges(List.of("cosmetic", "env-order", "registry", "resources")));
        Policy.NONE.resolve(update.subject(Map.of()));
        update.mutablePart();
        update.fresh();
        Fallback.UNVERIFIED.answer(update, Instant.EPOCH);
    }

    /** Changed bytes seldom give valid JSON of another shape, so parts of the two Jobs are also put in each other's places. */
    private static Update misshapen(Update update, Random random) {
        ObjectNode live = update.live().json().deepCopy();
        ObjectNode sent = update.sent().json().deepCopy();
        List<JsonNode> parts = new ArrayList<>(List.of(Json.array(), Json.object(), NullNode.getInstance()));
        collect(live.path("spec"), parts);
        collect(sent.path("spec"), parts);
        for (int graft = random.nextInt(8); graft >= 0; graft--) {
            JsonNode place = parts.get(random.nextInt(parts.size()));
            JsonNode part = parts.get(random.nextInt(parts.size())).deepCopy();
            if (place instanceof ArrayNode list) {
                list.insert(random.nextInt(list.size() + 1), part);
            } else if (place instanceof ObjectNode object && !object.isEmpty()) {
                object.set(
                        object.propertyStream()
                                .toList()
                                .get(random.nextInt(object.size()))
                                .getKey(),
                        part);
            }
        }
        return new Update(new Job(live), new Job(sent), update.requester(), update.dryRun());
    }

    private static void collect(JsonNode node, List<JsonNode> parts) {
        parts.add(node);
        node.forEach(child -> collect(child, parts));
    }

    private static void require(boolean holds, String property) {
        if (!holds) {
            throw new AssertionError("not so: " + property);
        }
    }
}

package dev.rejob.admission.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.decision.Answer;
import dev.rejob.core.decision.Answer.Allowed;
import dev.rejob.core.decision.Answer.Denied;
import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Update;
import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.Base64;

/** The one place that finishes a response. */
public final class ReviewWriter {
    private ReviewWriter() {}

    public static byte[] write(Review review, Answer answer) {
        ObjectNode envelope =
                Json.object().put("apiVersion", ReviewParser.API_VERSION).put("kind", "AdmissionReview");
        String name = review.request().map(request -> request.job().name()).orElse("");
        ObjectNode response = envelope.putObject("response").put("uid", review.uid());
        response.setAll(answer.<ObjectNode>match(
                ReviewWriter::allowance,
                denied -> Json.object().put("allowed", false).set("status", status(name, denied))));
        if (!answer.warnings().isEmpty()) {
            boolean python = review.request().filter(ReviewWriter::fromPython).isPresent();
            answer.warnings().stream()
                    .map(warning -> python ? warning.replace(", ", "; ") : warning)
                    .forEach(response.putArray("warnings")::add);
        }
        return Json.bytes(envelope);
    }

    /**
     * Ansible's {@code kubernetes.core} cuts the Warning header at each comma and space, and drops the pieces. A review
     * names no user agent, but the default field manager is made from it.
     */
    private static boolean fromPython(JobRequest request) {
        Job sent = request instanceof Update update ? update.sent() : request.job();
        return sent.managers().anyMatch("OpenAPI-Generator"::equals);
    }

    private static ObjectNode allowance(Allowed allowed) {
        ObjectNode response = Json.object().put("allowed", true);
        if (!allowed.patch().isEmpty()) {
            response.put("patchType", "JSONPatch")
                    .put("patch", Base64.getEncoder().encodeToString(Json.bytes(allowed.patch())));
        }
        return response;
    }

    private static ObjectNode status(String name, Denied denied) {
        ObjectNode status = Json.object()
                .put("status", "Failure")
                .put("code", denied.status().code())
                .put("reason", denied.status().reason())
                .put("message", denied.message());
        if (denied.status() == Answer.Status.INVALID) {
            // kubectl prints only the causes of a 422, and Helm only the message.
            status.put(
                    "message",
                    "Job \"" + Text.plain(name) + "\" is invalid: " + denied.field() + ": " + denied.message());
            status.putObject("details")
                    .put("name", name)
                    .put("group", "batch")
                    .put("kind", "Job")
                    .putArray("causes")
                    .addObject()
                    .put("reason", "FieldValueInvalid")
                    .put("field", denied.field())
                    .put("message", denied.message());
        } else if (denied.status() == Answer.Status.TOO_MANY_REQUESTS) {
            status.putObject("details")
                    .put("retryAfterSeconds", denied.retryAfter().toSeconds());
        }
        return status;
    }
}

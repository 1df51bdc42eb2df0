package dev.rejob.admission.wire;

import dev.rejob.core.decision.JobRequest;
import dev.rejob.core.decision.Update;
import java.util.Optional;

/**
 * An AdmissionReview's request.
 *
 * @param request empty if it is about anything but a create, update or delete of a Job itself
 */
public record Review(String uid, Optional<JobRequest> request, String fieldManager) {
    public Optional<Update> update() {
        return request.filter(Update.class::isInstance).map(Update.class::cast);
    }
}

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
        return request.flatMap(
                asked -> asked.match(create -> Optional.empty(), Optional::of, delete -> Optional.empty()));
    }
}

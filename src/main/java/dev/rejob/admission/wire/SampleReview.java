package dev.rejob.admission.wire;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;

/** The review that both roles warm up on. It changes a Complete Job that has {@code run: when-changed}. */
public final class SampleReview {
    private SampleReview() {}

    public static Review read() {
        try (InputStream sample = requireNonNull(SampleReview.class.getResourceAsStream("/warm-up-review.json"))) {
            return ReviewParser.parse(sample.readAllBytes());
        } catch (IOException e) {
            throw new IllegalStateException("the packaged sample review cannot be read", e);
        }
    }
}

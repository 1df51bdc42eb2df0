package dev.rejob.core.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Optional;

/**
 * Ties a Job to the memory of its runs. All parts are empty for a Job that Rejob saw, and had no need to remember.
 *
 * @param memory the id of the key's memory. One that has been forgotten and begun anew has another.
 * @param request the id of the create, while the Job had no uid yet
 */
public record Stamp(
        String key,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String memory,
        @JsonSetter(nulls = Nulls.AS_EMPTY) String request) {
    public static final Stamp SEEN = new Stamp("", "", "");

    /** Empty unless it names a key. */
    public static Optional<Stamp> on(Job job) {
        return job.annotation(Markers.STAMP)
                .flatMap(text -> Json.decode(text, 1, Stamp.class))
                .filter(stamp -> !stamp.key.isEmpty());
    }

    /**
     * The API server has worked out ownership before admission, so a stamp that a client sent has an owner and one from
     * Rejob has none. That is how the chart's admission policy tells a copy from the real thing.
     */
    public Job onto(Job job) {
        return job.withAnnotation(Markers.STAMP, encode())
                .editMetadata(metadata -> Json.items(metadata.path("managedFields"))
                        .forEach(entry -> Json.remove(
                                entry.at("/fieldsV1/f:metadata/f:annotations"),
                                List.of("f:" + Markers.STAMP, "f:" + Markers.SKIPPED))));
    }

    public boolean fitsOn(Job job) {
        return Markers.STAMP.length() + encode().length() <= Markers.roomOn(job);
    }

    public String encode() {
        return Json.encode(1, this);
    }
}

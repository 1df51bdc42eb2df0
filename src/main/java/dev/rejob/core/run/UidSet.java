package dev.rejob.core.run;

import static java.util.stream.Collectors.joining;

import dev.rejob.core.job.Digest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A set of objects, in a size that does not grow with it. Its members are told from later objects by their age.
 *
 * @param newest when the last of them was created
 * @param lastSecond the uids of those that were created in that second, since Kubernetes gives no finer time
 */
public record UidSet(String digest, Instant newest, List<String> lastSecond) {
    public static final UidSet EMPTY = of(List.of());

    /** Beyond this, any object of that second is taken for a member, which can only make the set look changed. */
    private static final int MOST_OF_ONE_SECOND = 50;

    public static UidSet of(List<ObjectRef> objects) {
        Instant newest = objects.stream()
                .map(ObjectRef::created)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        List<String> ofThatSecond = objects.stream()
                .filter(object -> object.created().equals(newest))
                .map(ObjectRef::uid)
                .sorted()
                .limit(MOST_OF_ONE_SECOND)
                .toList();
        return new UidSet(digestOf(objects.stream()), newest, ofThatSecond);
    }

    public boolean hasMembers() {
        return !lastSecond.isEmpty();
    }

    /** Whether none of the members is gone. There may be newer objects beside them. */
    public boolean isWholeIn(List<ObjectRef> objects) {
        return digest.equals(digestOf(objects.stream().filter(this::mayInclude)));
    }

    /** False for an object that came later. */
    public boolean mayInclude(ObjectRef object) {
        return object.created().isBefore(newest)
                || (object.created().equals(newest)
                        && (lastSecond.size() == MOST_OF_ONE_SECOND || lastSecond.contains(object.uid())));
    }

    /** Uids are random, so no guess can be tested against it. */
    static String digestOf(Stream<ObjectRef> objects) {
        return Digest.of(objects.map(ObjectRef::uid).sorted().collect(joining(" ")));
    }
}

package dev.rejob.core.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.policy.IgnoreChanges;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container image's name in its parts. The host is empty for Docker Hub's short names. */
public record ImageName(String host, String path, String tag, String digest) {
    private static final Pattern PARTS =
            Pattern.compile("(?s)(?:([^/]*[.:][^/]*|localhost)/)?([^:@]*)(?::([^@]*))?(?:@(.*))?");

    private static final Pattern NEWEST = Pattern.compile("(?i)latest|snapshot");

    private static final Pattern CHANNEL = Pattern.compile(
            "(?i)(?<![a-z])(main|master|trunk|head|dev|devel|develop|edge|nightly|daily|canary|next|stable|unstable|lts|current|rolling)(?![a-z])");

    /** A commit, a date or a build number. A year alone is none of them. */
    private static final Pattern ONE_BUILD = Pattern.compile(
            "(?i)(?<![a-z0-9])(g?(?=[a-f]*\\d)[0-9a-f]{7,}|(?!20\\d\\d(?!\\d))\\d{4,}|20\\d\\d([.-])\\d\\d\\2\\d\\d|build[._-]?\\d+)");

    private static final Pattern FULL_VERSION = Pattern.compile("\\D*\\d+\\.\\d+\\.\\d+");

    public static ImageName of(String image) {
        Matcher parts = PARTS.matcher(image);
        return parts.matches()
                ? new ImageName(part(parts, 1), part(parts, 2), part(parts, 3), part(parts, 4))
                : new ImageName("", image, "", "");
    }

    /** The Job's images, those of its volumes included, that {@link #moves move} and are not ignored. */
    public static Stream<String> movingIn(Job job, IgnoreChanges ignored) {
        Stream<String> ofContainers = job.containers()
                .flatMap(container -> moving(container.path("image"), container.path("imagePullPolicy")));
        Stream<String> ofVolumes = Json.items(job.podSpec().path("volumes"))
                .filter(volume -> volume.has("image"))
                .flatMap(volume -> moving(volume.at("/image/reference"), volume.at("/image/pullPolicy")));
        return Stream.concat(ofContainers, ofVolumes)
                .filter(image -> !ignored.coversSource("image/" + of(image).untagged()));
    }

    public String untagged() {
        return host.isEmpty() ? path : host + "/" + path;
    }

    private static Stream<String> moving(JsonNode image, JsonNode pullPolicy) {
        return Stream.of(Json.text(image))
                .filter(name -> of(name).moves(Json.text(pullPolicy).equals("Always")));
    }

    /** Whether the name may well stand for other content tomorrow. Whoever always pulls an image expects that. */
    private boolean moves(boolean alwaysPulled) {
        if (!digest.isEmpty()) {
            return false;
        }
        if (tag.chars().noneMatch(Character::isDigit) || NEWEST.matcher(tag).find()) {
            return true;
        }
        if (ONE_BUILD.matcher(tag).find()) {
            return false;
        }
        return CHANNEL.matcher(tag).find()
                || (alwaysPulled && !FULL_VERSION.matcher(tag).lookingAt());
    }

    /** Whether this is the other image from another registry. A mirror may put a project of its own before the path. */
    boolean mirrors(ImageName other) {
        if (!digest.isEmpty() || !other.digest.isEmpty()) {
            return digest.equals(other.digest);
        }
        return !host.equals(other.host) && tag.equals(other.tag) && (endsWith(other) || other.endsWith(this));
    }

    private boolean endsWith(ImageName other) {
        return ("/" + path).endsWith("/" + other.path.replaceFirst("^library/", ""));
    }

    private static String part(Matcher parts, int group) {
        return Objects.requireNonNullElse(parts.group(group), "");
    }
}

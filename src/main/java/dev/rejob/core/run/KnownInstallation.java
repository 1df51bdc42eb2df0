package dev.rejob.core.run;

import dev.rejob.core.diff.Text;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The installation in which a run succeeded.
 *
 * @param claims the uid of each volume claim that was there at the success, or at a skip since
 * @param helm the revision at which Rejob last saw the Job
 * @param vouched a person has said that the Job has run here, and no Job has come since
 * @param seenLate Rejob saw the success so late that a claim which the run had may have gone by then
 * @param appObjects the uids of some objects that the Job's {@link GitOpsApplication} kept
 * @param secrets there if the Job's service account may create Secrets
 */
public record KnownInstallation(
        Map<String, String> claims,
        Optional<HelmRevision> helm,
        boolean vouched,
        boolean seenLate,
        List<String> appObjects,
        Optional<SecretsAtEnd> secrets) {
    public static final KnownInstallation BLANK = new KnownInstallation(Map.of(), Optional.empty(), false);

    /** Keeps a JobRun well under the size that etcd takes. */
    private static final int MOST_CLAIMS = 1000;

    /** Times are cut to the second. Of a Job that is seen this soon, what is not newer than it is taken to be older. */
    private static final Duration PROMPTLY = Duration.ofSeconds(2);

    private static final Duration LATE = Duration.ofSeconds(5);

    private static final int MOST_APP_OBJECTS = 20;

    public KnownInstallation(Map<String, String> claims, Optional<HelmRevision> helm, boolean vouched) {
        this(claims, helm, vouched, false, List.of(), Optional.empty());
    }

    /** That of a Job which is stored already. Empty if a claim may have replaced one that the Job ran with. */
    public static Optional<KnownInstallation> ofStored(Job job, CurrentInstallation current, Instant now) {
        Instant created = job.createdAt().orElse(now);
        Optional<HelmRevision> revision = current.release()
                .map(release -> release.revisions().get(0))
                .filter(newest -> precedes(newest.created(), created, now))
                .map(ReleaseSecret::revision);
        Instant end = job.finishedAt().orElse(now);
        return current.claims()
                .filter(claims -> claims.stream().allMatch(claim -> precedes(claim.created(), end, now)))
                .map(claims -> new KnownInstallation(Map.of(), revision, false).plus(claims));
    }

    private static boolean precedes(Instant time, Instant event, Instant now) {
        return time.isBefore(event) || (time.equals(event) && now.isBefore(event.plus(PROMPTLY)));
    }

    /** With those of the claims whose names are new. A hook may succeed before the first claim exists. */
    public KnownInstallation plus(List<Claim> more) {
        Map<String, String> all = new TreeMap<>(claims);
        more.stream()
                .sorted(Comparator.comparing(Claim::created))
                .takeWhile(claim -> all.size() < MOST_CLAIMS)
                .forEach(claim -> all.putIfAbsent(claim.name(), claim.uid()));
        return new KnownInstallation(all, helm, vouched, seenLate, appObjects, secrets);
    }

    public KnownInstallation withAppObjects(List<String> uids) {
        return uids.isEmpty()
                ? this
                : new KnownInstallation(
                        claims,
                        helm,
                        vouched,
                        seenLate,
                        uids.stream().sorted().limit(MOST_APP_OBJECTS).toList(),
                        secrets);
    }

    public KnownInstallation withSecrets(Optional<SecretsAtEnd> other) {
        return new KnownInstallation(claims, helm, vouched, seenLate, appObjects, other);
    }

    /** Notes whether Rejob sees the run so long after its end that a claim may have come and gone. */
    public KnownInstallation seenAfter(Instant end, Instant now) {
        return new KnownInstallation(claims, helm, vouched, now.isAfter(end.plus(LATE)), appObjects, secrets);
    }

    /** Whether one of these may stand in the place of a claim that Rejob never saw. */
    boolean mayHaveMissed(List<Claim> now) {
        return seenLate && now.stream().anyMatch(claim -> !claims.containsKey(claim.name()));
    }

    /** Adds the revision, claims and objects that are there now. */
    public KnownInstallation seenAs(CurrentInstallation now) {
        return new KnownInstallation(
                        claims,
                        now.release().map(HelmRelease::current).or(() -> helm),
                        false,
                        seenLate,
                        appObjects,
                        secrets)
                .withAppObjects(now.appObjects())
                .plus(now.claims().orElse(List.of()));
    }

    /** A sentence on how the volumes have changed, if their data may be gone. */
    Optional<String> lostData(List<Claim> now, Job job) {
        Optional<String> replaced = now.stream()
                .filter(claim -> !claims.getOrDefault(claim.name(), claim.uid()).equals(claim.uid()))
                .map(Claim::name)
                .sorted()
                .findFirst();
        if (replaced.isPresent()) {
            return Optional.of("The volume claim %s has been replaced since its last run."
                    .formatted(Text.clip(replaced.get(), 80)));
        }
        if (!claims.isEmpty() && !survivesIn(now)) {
            return Optional.of("Every volume claim that was there at its last run is gone.");
        }
        return Json.items(job.podSpec().path("volumes"))
                .map(volume -> Json.text(volume.at("/persistentVolumeClaim/claimName")))
                .filter(name -> claims.containsKey(name)
                        && now.stream().noneMatch(claim -> claim.name().equals(name)))
                .findFirst()
                .map(name -> "The volume claim %s, which it mounts, is gone.".formatted(Text.clip(name, 80)));
    }

    boolean survivesIn(List<Claim> now) {
        return now.stream().anyMatch(claim -> claim.uid().equals(claims.get(claim.name())));
    }
}

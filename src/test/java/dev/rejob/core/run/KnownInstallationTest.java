package dev.rejob.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be known of a Job that Rejob finds in the cluster. It was created at second 10, and ended at second 20. */
class KnownInstallationTest {
    private static final Job JOB = JobBuilder.job()
            .metadata("{creationTimestamp: '%s'}".formatted(at(10)))
            .set(
                    "/status",
                    "{conditions: [{type: Complete, status: 'True', lastTransitionTime: '%s'}]}".formatted(at(20)))
            .document();

    private static Instant at(int second) {
        return Instant.EPOCH.plusSeconds(second);
    }

    @ParameterizedTest
    @CsvSource({"19, 99, true", "20, 21, true", "20, 99, false", "21, 21, false"})
    void aClaimThatMayBeNewerThanTheSuccessLeavesNoEvidence(int created, int now, boolean known) {
        CurrentInstallation current = new CurrentInstallation(
                Optional.of(List.of(new Claim("data", "a", at(created)))), false, Optional.empty());
        assertThat(KnownInstallation.ofStored(JOB, current, at(now)).isPresent())
                .isEqualTo(known);
    }

    @ParameterizedTest
    @CsvSource({"9, 99, true", "10, 11, true", "10, 99, false", "11, 11, false"})
    void theJobBelongsToTheNewestRevisionOnlyIfThatCameFirst(int created, int now, boolean known) {
        ReleaseSecret newest = new ReleaseSecret(new HelmRevision("shop", 2, "a"), "deployed", at(created));
        CurrentInstallation current =
                new CurrentInstallation(Optional.of(List.of()), true, Optional.of(new HelmRelease(List.of(newest))));
        assertThat(KnownInstallation.ofStored(JOB, current, at(now))
                        .orElseThrow()
                        .helm()
                        .isPresent())
                .isEqualTo(known);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "60, true"})
    void aClaimThatTurnsUpAfterASuccessWhichWasSeenLateMayHaveReplacedOne(int delay, boolean doubt) {
        KnownInstallation known = KnownInstallation.BLANK.seenAfter(at(0), at(delay));

        assertThat(known.mayHaveMissed(List.of(new Claim("data", "a", at(100)))))
                .isEqualTo(doubt);
        assertThat(known.mayHaveMissed(List.of())).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, false", "60, true"})
    void andThatIsADoubtAboutAJobThatRunsOnce(int delay, boolean doubt) {
        RunMemory memory = RunMemory.blank("k", "id").markSucceeded(RunRequest.unseen("migrate", "", at(0)), List.of());
        RunMemory seen = new RunMemory(
                "k",
                "id",
                memory.runs(),
                List.of(),
                memory.success(),
                Optional.of(KnownInstallation.BLANK.seenAfter(at(0), at(delay))),
                List.of(),
                memory.skips());
        CurrentInstallation now =
                new CurrentInstallation(Optional.of(List.of(new Claim("data", "a", at(100)))), false, Optional.empty());

        assertThat(new InstallationProof(JOB, seen, now).evidenceAgainst().isPresent())
                .isEqualTo(doubt);
    }
}

package dev.rejob.core.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.IgnoreChanges;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageNameTest {
    @ParameterizedTest
    @CsvSource({
        // The image, whether it can move, and whether it can if it is always pulled
        "registry:5000/app,        true,  true",
        "app:stable,               true,  true",
        "app:2-latest,             true,  true",
        "app:1.4.0-SNAPSHOT,       true,  true",
        "app:1.4.0-dev,            true,  true",
        "app:14-slim,              false, true",
        "app:v1.4,                 false, true",
        "app:2022,                 false, true",
        "app:16-alpine3.20.1,      false, true",
        "app:1.4.0,                false, false",
        "app:v1.4.0-debian-12-r3,  false, false",
        "app:3f2a1c9,              false, false",
        "app:main-3f2a1c9,         false, false",
        "app:sha-3f2a1c9,          false, false",
        "app:nightly-2026-01-31,   false, false",
        "app:20260131,             false, false",
        "app:4711,                 false, false",
        "app:build-57,             false, false",
        "app:latest@sha256:0a1b,   false, false"
    })
    void aTagMovesUnlessItNamesOneBuild(String image, boolean moves, boolean movesIfAlwaysPulled) {
        JobBuilder job = JobBuilder.job().image(image);
        assertThat(ImageName.movingIn(job.document(), IgnoreChanges.NONE)
                        .findAny()
                        .isPresent())
                .isEqualTo(moves);
        assertThat(ImageName.movingIn(job.container("{imagePullPolicy: Always}").document(), IgnoreChanges.NONE)
                        .findAny()
                        .isPresent())
                .isEqualTo(movesIfAlwaysPulled);
    }

    @Test
    void theImageOfAVolumeCountsToo() {
        Job job = JobBuilder.job()
                .pod("{volumes: [{name: sql, image: {reference: 'sql:latest'}}]}")
                .document();
        assertThat(ImageName.movingIn(job, IgnoreChanges.NONE)).contains("sql:latest");
    }
}

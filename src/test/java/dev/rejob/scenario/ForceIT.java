package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.sandbox.Result;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** {@code kubectl apply --force} deletes a Job on 422 and 409. */
class ForceIT {
    @Test
    void byDefaultItWorksAsWithoutRejob() {
        Site site = new Site().queue(JobBuilder.job());

        site.apply(JobBuilder.job().image("shop:2"), "--force").orThrow();

        assertThat(site.image()).isEqualTo("shop:2");
        assertThat(site.runs()).isEqualTo(2);
        assertThat(site.records()).isEmpty();
    }

    record Case(String name, JobBuilder before, JobBuilder after, String says) {
        @Override
        public String toString() {
            return name;
        }
    }

    @TestFactory
    Stream<DynamicTest> deletesNothing() {
        JobBuilder protect = JobBuilder.job("protect");
        JobBuilder recreate = JobBuilder.job("recreate");
        return SideBySide.each(
                Stream.of(
                        new Case("protect", protect, protect.image("shop:2"), "The Job is protected"),
                        new Case(
                                "protect, dropped from the manifest",
                                protect,
                                JobBuilder.job().image("shop:2"),
                                "The Job is protected"),
                        new Case(
                                "a mistyped mode",
                                JobBuilder.job(),
                                JobBuilder.job("kepp").image("shop:2"),
                                "\"keep\""),
                        new Case(
                                "a typo in the new Job",
                                recreate,
                                recreate.pod("{restartPolicy: Nevr}"),
                                "restartPolicy: Unsupported value"),
                        new Case(
                                "a stale version",
                                protect,
                                protect.image("shop:2").metadata("{resourceVersion: '1'}"),
                                "resourceVersion")),
                test -> {
                    Site site = new Site().queue(test.before());
                    String uid = site.job().uid();

                    Result result = site.apply(test.after(), "--force");

                    assertThat(result.succeeded()).isFalse();
                    String answer = result.stderr().substring(result.stderr().indexOf("denied the request"));
                    assertThat(result.stderr()).contains("(Forbidden)");
                    assertThat(answer)
                            .contains(test.says())
                            .doesNotContain("is immutable", "immutable field", JobBuilder.PASSWORD);
                    assertThat(site.job().uid()).isEqualTo(uid);
                });
    }

    @Test
    void keepHoldsBackWhatIsOnlyValidWithAnImmutableField() {
        Site site = new Site().queue(JobBuilder.job("keep"));
        JobBuilder indexed = JobBuilder.job("keep")
                .spec("{completionMode: Indexed, completions: 3, backoffLimitPerIndex: 1, maxFailedIndexes: 2}");

        site.apply(indexed, "--force").orThrow();

        assertThat(site.runs()).isEqualTo(1);
    }
}

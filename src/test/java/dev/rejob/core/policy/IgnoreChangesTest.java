package dev.rejob.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IgnoreChangesTest {
    private static final IgnoreChanges COSMETIC = IgnoreChanges.COSMETIC;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-03-04T05:06:07Z",
                "2025-03-04T05:06:07.123+01:00",
                "2025-03-04 05:06:07",
                "2025-03-04",
                "2025-03-04 05:06:07.123456789 +0100 CET m=+0.052341",
                "2025-03-04 05:06:07.1 +0400 +04",
                "2025-03-04T05-06-07",
                "20250304050607",
                "20250304-050607",
                "20250304T050607Z",
                "1741064767",
                "1741064767123"
            })
    void aTimestampIsCosmetic(String time) {
        assertThat(COSMETIC.coversAnnotation("rendered", time, "1741064999")).isTrue();
        assertThat(COSMETIC.coversLabel("rendered", "1741064999", time)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "42", "1.2.3", "20251304", "9741064767", "2025-03-04 fix", "3f786850e387550fdab836ed7e6dc881"
            })
    void otherValuesAreNot(String value) {
        assertThat(COSMETIC.coversAnnotation("rendered", "1741064767", value)).isFalse();
    }

    @Test
    void aChecksumThatLooksLikeATimeStillCounts() {
        assertThat(COSMETIC.coversAnnotation("checksum/config", "1741064767", "1841064767"))
                .isFalse();
    }

    @Test
    void aTimestampThatAppearsCounts() {
        assertThat(COSMETIC.coversAnnotation("kubectl.kubernetes.io/restartedAt", null, "2025-03-04T05:06:07Z"))
                .isFalse();
    }

    @Test
    void cosmeticCoversVersionLabelsButNotEnvOrder() {
        assertThat(COSMETIC.coversLabel("helm.sh/chart", "shop-1.0.0", "shop-1.1.0"))
                .isTrue();
        assertThat(COSMETIC.coversLabel("app.kubernetes.io/version", null, "1.1"))
                .isTrue();
        assertThat(COSMETIC.coversLabel("team", "a", "b")).isFalse();
        assertThat(COSMETIC.has("env-order")).isFalse();
    }

    @Test
    void globsCoverOnlyTheirOwnKind() throws Exception {
        IgnoreChanges ignored = IgnoreChanges.parse(" labels:app.kubernetes.io/*, annotations:build ,env-order,");

        assertThat(ignored).hasToString("labels:app.kubernetes.io/*,annotations:build,env-order");
        assertThat(ignored.coversLabel("app.kubernetes.io/name", "a", null)).isTrue();
        assertThat(ignored.coversAnnotation("app.kubernetes.io/name", "a", null))
                .isFalse();
        assertThat(ignored.coversAnnotation("build", "1", "2")).isTrue();
        assertThat(ignored.coversLabel("helm.sh/chart", "a", "b")).isFalse();
    }

    @Test
    void theSpellingHasTheOrderThatEarlierReleasesGaveIt() throws Exception {
        assertThat(IgnoreChanges.parse(
                        "resources,secret/b,registry,annotations: a,image/r:5000/x,env-order,labels:l,cosmetic"))
                .hasToString("cosmetic,labels:l,annotations:a,secret/b,image/r:5000/x,env-order,registry,resources");
    }
}

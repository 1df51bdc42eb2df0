package dev.rejob.kube;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ApiResourceTest {

    @Test
    void theCoreGroupHasItsOwnRoot() {
        assertThat(ApiResource.PODS.part("log").one("shop", "a")).isEqualTo("/api/v1/namespaces/shop/pods/a/log");
        assertThat(ApiResource.NAMESPACES.one("shop")).isEqualTo("/api/v1/namespaces/shop");
        assertThat(ApiResource.JOBS.in("shop")).isEqualTo("/apis/batch/v1/namespaces/shop/jobs");
    }

    @Test
    void aNameStaysOneSegment() {
        assertThat(ApiResource.JOBS.one("..", "a/b?c %s"))
                .isEqualTo("/apis/batch/v1/namespaces/%2E%2E/jobs/a%2Fb%3Fc%20%25s");
    }

    @Test
    void anEmptyNamespaceMeansAllOnlyWhereThatIsAskedFor() {
        assertThat(ApiResource.PODS.inOrAll("")).isEqualTo("/api/v1/pods");
        assertThat(ApiResource.PODS.in("")).isEqualTo("/api/v1/namespaces//pods");
    }

    @Test
    void itIsSpeltAsForKubectl() {
        assertThat(ApiResource.JOBS.part("status")).hasToString("jobs.batch/status");
        assertThat(ApiResource.SECRETS).hasToString("secrets");
    }
}

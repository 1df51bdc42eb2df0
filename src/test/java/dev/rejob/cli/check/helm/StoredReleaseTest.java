package dev.rejob.cli.check.helm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.config.yaml.InputException;
import dev.rejob.sandbox.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredReleaseTest {
    /** The revisions are oldest first, with semicolons between them. The last name is the Job in question. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop-migrate-1                                     | shop-migrate-*
            shop-migrate-1; shop-migrate-2                     | shop-migrate-*
            shop-migrate-1; shop-migrate-1                     |
            shop-migrate-0 shop-migrate-1                      |
            shop-migrate-7                                     |
            shop-migrate-1-wxud3; shop-migrate-2-b6nxp         | shop-migrate-*
            shop-init-2031-01-30-14-20                         | shop-init-*
            shop-init-2031-01-30-14; shop-init-2031-01-30-15   | shop-init-*
            shop-cyre5-db-init; shop-uhzal-db-init             | shop-*-db-init
            shop-seed-1 shop-init-1; shop-seed-2 shop-init-2   | shop-init-*
            shop-init-data-1 shop-init-1                       |
            shop-seed; shop-init                               |
            shop-init-xyk; shop-init-pqr; shop-init-abc        | shop-init-*
            shop-install; shop-upgrade; shop-upgrade           |
            shop-install; shop-upgrade; shop-install           |
            """)
    void findsTheJobsThatEachRevisionNamesAnew(String revisions, String pattern) throws InputException {
        ReleaseJob found = lastOf(revisions);

        assertThat(found.family().map(family -> family.names().pattern())).isEqualTo(Optional.ofNullable(pattern));
    }

    /** A rule for a name that never comes back would do nothing, and its user would rely on it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop-init shop-x7k2; shop-init shop-p0q4                       | [its name]
            shop-init-data-1 shop-init-1; shop-init-data-2 shop-init-2     | [its name]
            shop-init shop-xyk; shop-init shop-pqr; shop-init shop-abc     | [its name]
            shop-db-1 shop-db-2; shop-db-1 shop-db-2                       | []
            shop-db-1; shop-db-1 shop-db-2                                 | []
            shop-init shop-x7k2; NEW shop-init shop-p0q4                   | []
            shop-migrate-1; shop-migrate-2                                 | []
            """)
    void saysWhenNoPatternCanFollowAJobsName(String revisions, String unstable) throws InputException {
        assertThat(lastOf(revisions).unstable()).hasToString(unstable);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop-seed shop-init; shop-init                                 | [shop-seed]
            shop-install; shop-upgrade                                     | [shop-install]
            shop-init shop-x7k2; shop-init shop-p0q4                       | []
            shop-init shop-xyk; shop-init shop-pqr; shop-init shop-abc     | []
            """)
    void doesNotTakeARenamedJobForOneThatOnlyTheInstallHas(String revisions, String installOnly) throws InputException {
        assertThat(release(revisions).jobs().stream()
                        .filter(ReleaseJob::installOnly)
                        .map(known -> known.job().name())
                        .toList())
                .hasToString(installOnly);
    }

    @Test
    void followsARenamedJobThatHasAnInitContainerOnlyAtTheInstall() throws InputException {
        String install = job("shop-x7k2", "", "")
                .replace("containers:", "initContainers: [{name: seed, image: 'shop:1'}], containers:");
        List<StoredRevision> stored =
                List.of(revision(2, "same", job("shop-p0q4", "", "")), revision(1, "same", install));

        assertThat(new StoredRelease(stored).jobs())
                .map(known -> known.job().name())
                .containsExactly("shop-p0q4");
    }

    /** A revision is its values, its Secret's salt and url, and an annotation of its pod. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v a db x; v b db x                         | [secret/app/salt]
            v a db x; w b db x                         | []
            v a db x; v b db x; w c other x            | [secret/app/salt]
            v a db x; v a db x; v b db x               | []
            v a db x; v a db y                         | [annotations:note]
            v a db 2031-01-30T10:00:00Z                | [annotations:note]
            v a db 2031-01-30; v a db 2031-01-30       | []
            """)
    void takesForNoiseOnlyWhatEveryRenderChanges(String revisions, String noise) throws InputException {
        List<StoredRevision> stored = new ArrayList<>();
        for (String revision : revisions.split("; ", -1)) {
            String[] parts = revision.split(" ", -1);
            String secret = "{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {salt: %s, url: %s}}\n"
                    .formatted(parts[1], parts[2]);
            stored.add(
                    0,
                    revision(
                            stored.size() + 1,
                            parts[0],
                            job("migrate", parts[3], "envFrom: [{secretRef: {name: app}}]") + secret));
        }

        assertThat(new StoredRelease(stored).jobs().get(0).noise()).hasToString(noise);
    }

    private static ReleaseJob lastOf(String revisions) throws InputException {
        String name = revisions.replaceFirst(".* ", "");
        return release(revisions).jobs().stream()
                .filter(known -> known.job().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** A revision that starts with NEW has other values. */
    private static StoredRelease release(String revisions) throws InputException {
        List<StoredRevision> stored = new ArrayList<>();
        for (String names : revisions.split("; ", -1)) {
            String manifest = Stream.of(names.replace("NEW ", "").split(" "))
                    .map(name -> job(name, "", ""))
                    .collect(Collectors.joining());
            stored.add(0, revision(stored.size() + 1, names.startsWith("NEW ") ? "new" : "same", manifest));
        }
        return new StoredRelease(stored);
    }

    private static String job(String name, String note, String container) {
        return "{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {template: {metadata: {annotations: {note: '%s'}}, spec: {restartPolicy: Never, containers: [{name: main, image: 'shop:1', %s}]}}}}\n---\n"
                .formatted(name, note, container);
    }

    private static StoredRevision revision(int number, String values, String manifest) throws InputException {
        return StoredRevision.of(HelmRecord.in(Trees.of(Map.of(
                        "name", "shop", "namespace", "shop", "version", number, "config", values, "manifest", manifest))
                .toString()));
    }
}

package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import dev.rejob.core.watch.ConfigSource;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One revision of a Helm release.
 *
 * @param rendering equal for two revisions of the same chart and values
 * @param config its ConfigMaps and Secrets, but for the hooks that no upgrade writes
 * @param installOnly the names of the Jobs whose template asks whether this is an install
 */
record StoredRevision(
        HelmOwner release,
        int number,
        String rendering,
        List<Job> jobs,
        List<Manifest> config,
        Set<String> installOnly) {
    private static final Pattern ONLY_ON_INSTALL =
            Pattern.compile("\\{\\{-?\\s*if\\b[^}]*(?<!not )\\.Release\\.IsInstall");

    static StoredRevision of(HelmRecord record) throws InputException {
        HelmOwner release = new HelmOwner(record.name(), record.namespace());
        List<Manifest> manifests = record.everything();
        return new StoredRevision(
                release,
                record.version(),
                Digest.of(record.chart().toString() + record.config()),
                manifests.stream()
                        .filter(Manifest::isJob)
                        .map(manifest -> manifest.in(release.namespace()).job())
                        .map(job -> Hook.on(job.json()).isPresent() ? job : release.mark(job))
                        .toList(),
                manifests.stream()
                        .filter(manifest -> manifest.kind().matches("ConfigMap|Secret")
                                && Hook.on(manifest.json())
                                        .map(Hook::runsOnUpgrade)
                                        .orElse(true))
                        .toList(),
                installOnly(record));
    }

    static boolean renderedTwice(List<StoredRevision> revisions) {
        return IntStream.range(1, revisions.size())
                .anyMatch(i -> revisions.get(i).renderedLike(revisions.get(i - 1)));
    }

    boolean renderedLike(StoredRevision other) {
        return rendering.equals(other.rendering);
    }

    boolean has(String job) {
        return jobs.stream().anyMatch(own -> own.baseName().equals(job));
    }

    /** Empty if the release does not write it. */
    Map<String, String> content(ConfigSource source) {
        Map<String, String> content = new TreeMap<>();
        config.stream()
                .filter(manifest ->
                        manifest.kind().equalsIgnoreCase(source.kind().toString())
                                && manifest.name().equals(source.name()))
                .forEach(manifest -> Stream.of("data", "binaryData", "stringData")
                        .forEach(field ->
                                content.putAll(Json.stringMap(manifest.json().path(field)))));
        return content;
    }

    /** By a condition ahead of the Job in its template. Helm does not store the templates of subcharts. */
    private static Set<String> installOnly(HelmRecord record) throws InputException {
        Set<String> names = new HashSet<>();
        JsonNode chart = record.chart().orElseGet(Json::object);
        for (JsonNode template : chart.path("templates")) {
            String text = new String(Base64.getDecoder().decode(Json.text(template.path("data"))), UTF_8);
            int job = text.indexOf("kind: Job");
            if (job >= 0 && ONLY_ON_INSTALL.matcher(text).region(0, job).find()) {
                String source = "# Source: " + Json.text(chart.at("/metadata/name")) + "/"
                        + Json.text(template.path("name")) + "\n";
                for (String document : record.manifest().orElse("").split("(?m)^---\n", -1)) {
                    if (document.startsWith(source)) {
                        record.read(source.strip(), document).stream()
                                .filter(Manifest::isJob)
                                .forEach(manifest -> names.add(manifest.name()));
                    }
                }
            }
        }
        return names;
    }
}

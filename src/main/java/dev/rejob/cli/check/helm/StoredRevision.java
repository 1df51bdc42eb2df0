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

    static StoredRevision of(JsonNode record) throws InputException {
        HelmOwner release = new HelmOwner(Json.text(record.path("name")), Json.text(record.path("namespace")));
        List<Manifest> manifests = Stream.concat(HelmPlan.objects(record).stream(), HelmPlan.hooks(record).stream())
                .toList();
        return new StoredRevision(
                release,
                record.path("version").asInt(),
                Digest.of(record.path("chart").toString() + record.path("config")),
                manifests.stream()
                        .filter(Manifest::isJob)
                        .map(manifest -> Hook.on(manifest.json()).isPresent()
                                ? manifest.job(release.namespace())
                                : release.mark(manifest.job(release.namespace())))
                        .toList(),
                manifests.stream()
                        .filter(manifest -> manifest.kind().matches("ConfigMap|Secret")
                                && Hook.on(manifest.json())
                                        .map(Hook::runsOnUpgrade)
                                        .orElse(true))
                        .toList(),
                installOnly(record));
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
    private static Set<String> installOnly(JsonNode record) throws InputException {
        Set<String> names = new HashSet<>();
        for (JsonNode template : record.at("/chart/templates")) {
            String text = new String(Base64.getDecoder().decode(Json.text(template.path("data"))), UTF_8);
            int job = text.indexOf("kind: Job");
            if (job >= 0 && ONLY_ON_INSTALL.matcher(text).region(0, job).find()) {
                String source = "# Source: " + Json.text(record.at("/chart/metadata/name")) + "/"
                        + Json.text(template.path("name")) + "\n";
                for (String document : Json.text(record.path("manifest")).split("(?m)^---\n", -1)) {
                    if (document.startsWith(source)) {
                        HelmPlan.manifests(source.strip(), document).stream()
                                .filter(Manifest::isJob)
                                .forEach(manifest -> names.add(manifest.name()));
                    }
                }
            }
        }
        return names;
    }
}

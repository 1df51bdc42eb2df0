package dev.rejob.cli.check.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.cli.check.manifest.HelmOwner;
import dev.rejob.cli.check.manifest.Hook;
import dev.rejob.cli.check.manifest.Manifest;
import dev.rejob.cli.check.manifest.ManifestSet;
import dev.rejob.cli.check.manifest.Manifests;
import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One revision of a Helm release.
 *
 * @param rendering equal for two revisions of the same chart and values
 * @param config its ConfigMaps and Secrets, but for the hooks that no upgrade writes
 * @param installOnly the names of the Jobs whose template asks whether this is an install
 */
record StoredRevision(
        HelmOwner release, int number, String rendering, List<Job> jobs, ManifestSet config, Set<String> installOnly) {
    private static final Pattern ONLY_ON_INSTALL =
            Pattern.compile("\\{\\{-?\\s*if\\b[^}]*(?<!not )\\.Release\\.IsInstall");

    static StoredRevision of(HelmRecord record) throws InputException {
        HelmOwner release = new HelmOwner(record.name(), record.namespace());
        List<Job> jobs = new ArrayList<>();
        List<Manifest> config = new ArrayList<>();
        for (Manifest manifest : record.everything()) {
            Optional<Hook> hook = Hook.on(manifest.json());
            if (manifest.isJob()) {
                jobs.add(hook.isPresent() ? manifest.job() : release.mark(manifest.job()));
            } else if (manifest.kind().matches("ConfigMap|Secret")
                    && hook.map(Hook::runsOnUpgrade).orElse(true)) {
                config.add(manifest);
            }
        }
        String rendering = Digest.of(record.chart().toString() + record.config());
        return new StoredRevision(
                release,
                record.version(),
                rendering,
                jobs,
                new ManifestSet(config, release.namespace()),
                installOnly(record));
    }

    boolean renderedLike(StoredRevision other) {
        return rendering.equals(other.rendering);
    }

    boolean has(String job) {
        return jobs.stream().anyMatch(own -> own.baseName().equals(job));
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
                        Manifests.read(new InputFile(source.strip(), document)).stream()
                                .filter(Manifest::isJob)
                                .forEach(manifest -> names.add(manifest.name()));
                    }
                }
            }
        }
        return names;
    }
}

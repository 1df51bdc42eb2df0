package dev.rejob.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.dist.Edition;
import dev.rejob.sandbox.Chart;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Script;
import dev.rejob.sandbox.Server;
import dev.rejob.sandbox.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code scripts/test-release}. */
@CommandLine.Command(
        name = "scripts/test-release",
        description =
                "Installs and uses the release in target/dist. Run scripts/package first. Exits with 1 on a fault.")
public final class ReleaseCheck implements Callable<Integer> {
    private static final Duration BUILD = Duration.ofMinutes(45);

    enum Part {
        SERVE,
        ARCHIVES,
        PLUGIN,
        UPGRADE,
        REPEAT
    }

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Some of ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(
            names = "--from",
            paramLabel = "COMMIT|FOLDER",
            description = "The Rejob to upgrade from: a commit, or a built checkout. Default: ${DEFAULT-VALUE}.")
    String from = "ed4b01b";

    private final Edition edition = Edition.current();
    private final Path chart = Edition.DIST.resolve(edition.chart());
    private final List<String> faults = new ArrayList<>();
    private Path folder;

    public static void main(String[] arguments) {
        Script.run(new ReleaseCheck(), arguments);
    }

    @Override
    public Integer call() {
        if (!Files.exists(Edition.DIST.resolve(edition.image()))) {
            System.err.println("target/dist has no " + edition.image() + ". Run scripts/package.");
            return 2;
        }
        Command.of("sha256sum", "--check", "--strict", Edition.SUMS)
                .in(Edition.DIST)
                .ok();
        folder = Io.newFolder(Path.of(System.getProperty("java.io.tmpdir")), "rejob-release-");
        try {
            tryAll();
        } finally {
            Io.delete(folder);
        }
        System.out.println(faults.isEmpty() ? "No fault." : "Failed: " + String.join("; ", faults));
        return faults.isEmpty() ? 0 : 1;
    }

    private void tryAll() {
        var image = UnpackedImage.of(Edition.DIST.resolve(edition.image()), folder);
        Path unpacked = Io.newFolder(folder, "an archive ");
        Command.of("tar", "-xzf", Edition.DIST.resolve(edition.linuxArchive()).toString())
                .in(unpacked)
                .ok();
        Path home = unpacked.resolve(edition.folder());

        if (parts.contains(Part.UPGRADE)) {
            var upgrade = new UpgradeTrial(earlier(), chart, image, home.resolve("bin/rejob"));
            attempt(
                    Part.UPGRADE,
                    "Helm 3 upgrades with --reuse-values",
                    () -> upgrade.run(Namespace::helm3, "--reuse-values"));
            attempt(
                    Part.UPGRADE,
                    "Helm 4 upgrades with the same values",
                    () -> upgrade.run(Namespace::helm4, UpgradeTrial.VALUES));
        }
        if (parts.contains(Part.SERVE) || parts.contains(Part.ARCHIVES) || parts.contains(Part.PLUGIN)) {
            try (var installation = new HelmInstallation(Namespace::helm4)) {
                installation.deploy(chart);
                ChartPod pod = installation.rollOut(image::run);
                attempt(
                        Part.SERVE,
                        "The chart and the image reject, swap and skip",
                        () -> serves(installation, pod, image));
                var commands = new CommandLineTrial(edition, Edition.DIST, folder, installation.cluster);
                attempt(
                        Part.ARCHIVES,
                        "The Linux archive works through a link, with no Java",
                        () -> commands.linuxArchive(home));
                attempt(Part.ARCHIVES, "The zip works with Java, and asks for it", commands::zip);
                attempt(Part.PLUGIN, "Helm 3 and 4 install and run the plugin", commands::helmPlugin);
            }
        }
        attempt(Part.REPEAT, "A second run elsewhere gives the same files", () -> repeats(image));
    }

    private void attempt(Part part, String claim, Runnable trial) {
        if (parts.contains(part)) {
            try {
                trial.run();
                System.out.println("ok      " + claim);
            } catch (AssertionError | RuntimeException fault) {
                System.out.println("FAILED  " + claim);
                fault.printStackTrace(System.out);
                faults.add(claim);
            }
        }
    }

    private void serves(HelmInstallation installation, ChartPod pod, UnpackedImage image) {
        var manifests = new Chart(Trees.documents(Io.read(Edition.DIST.resolve(Edition.MANIFESTS))));
        for (Chart rendered : List.of(installation.chart(), manifests)) {
            assertThat(rendered.containers())
                    .map(container -> container.path("image").asText())
                    .containsOnly(image.name());
        }
        Namespace namespace = installation.cluster.namespace();
        SampleJobs.create(namespace, "job", "", "");
        Response rejection = SampleJobs.patch(namespace, "job", SampleJobs.NEW_IMAGE);
        assertThat(rejection.status()).isEqualTo(422);
        assertThat(rejection.message()).contains("image app:1 -> app:2");
        SampleJobs.assertSwaps(installation.cluster);
        SampleJobs.assertSkips(installation.cluster);

        for (Server server : pod.servers()) {
            Path cache = image.root().resolve("opt/rejob/rejob.aot");
            String mapped = Io.read(Path.of("/proc/" + server.pid() + "/maps"));
            assertThat(mapped).contains(image.root() + "/opt/java/lib/server/libjvm.so");
            assertThat(mapped.contains(cache.toString()))
                    .as("the use of " + cache)
                    .isEqualTo(Files.exists(cache));
            assertThat(server.log()).doesNotContain("[aot]", "WARN", "ERROR");
        }
    }

    /** The zip holds the jars. The caches in the Linux archive and the image are recordings, and the krew manifest may name a URL. */
    private void repeats(UnpackedImage image) {
        Path clone = folder.resolve("again");
        Command.of("git").ok("clone", "--quiet", "file://" + Project.ROOT, clone.toString());
        Command.of(clone.resolve("scripts/package"), "--no-image")
                .with("--registry=" + image.name().replaceFirst("/?rejob:[^:]+$", ""))
                .env("TZ", "Asia/Tokyo")
                .within(BUILD)
                .ok();
        assertThat(sums(clone.resolve("target/dist"))).hasSize(4).isSubsetOf(sums(Edition.DIST));
    }

    private static List<String> sums(Path dist) {
        return Io.read(dist.resolve(Edition.SUMS))
                .lines()
                .filter(line -> !line.endsWith(" " + Edition.KREW) && !line.endsWith(".tar.gz"))
                .toList();
    }

    private Path earlier() {
        if (Files.isDirectory(Path.of(from))) {
            return Path.of(from).toAbsolutePath();
        }
        Path checkout = Io.newFolder(folder, "earlier");
        Command.of("git").ok("archive", "--output=" + checkout + ".tar", from);
        Command.of("tar").in(checkout).ok("-xf", checkout + ".tar");
        Command.of("mvn", "--batch-mode", "--quiet", "-Dquick", "-Dmaven.test.skip", "package")
                .in(checkout)
                .within(BUILD)
                .ok();
        return checkout;
    }
}

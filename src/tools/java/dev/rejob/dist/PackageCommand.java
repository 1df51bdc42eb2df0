package dev.rejob.dist;

import dev.rejob.install.PlainInstall;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import dev.rejob.sandbox.Script;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code scripts/package}. */
@Command(name = "scripts/package", description = "Writes a whole release to target/dist, with the version in pom.xml.")
public final class PackageCommand implements Runnable {
    static final Duration PATIENCE = Duration.ofMinutes(30);

    private static final String REGISTRY = "[a-z0-9]+([.-]+[a-z0-9]+)*(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*/?";

    @Spec
    CommandSpec spec;

    @Option(
            names = "--registry",
            paramLabel = "HOST[/PATH]",
            description = "The chart, the manifests and the archive then name the image HOST/PATH/rejob.")
    String registry = "";

    @Option(names = "--url", paramLabel = "URL", description = "Where the files will be published, for krew.")
    String url = "";

    @Option(
            names = "--jdk",
            paramLabel = "FOLDER",
            description = "The JDK to take the runtime from. Default: an installed 25, or else this one.")
    Path jdk = TrimmedRuntime.findJdk();

    @Option(names = "--tag", paramLabel = "TAG", description = "Fail unless this Git tag is v and the version.")
    String tag;

    @Option(names = "--no-image", description = "Leave out the image, which takes longest.")
    boolean noImage;

    private final Edition edition = Edition.current();

    public static void main(String[] arguments) {
        Script.run(new PackageCommand(), arguments);
    }

    @Override
    public void run() {
        checkOptions();
        Path work = Project.ROOT.resolve("target/package");
        Io.delete(work);
        Io.delete(Edition.DIST);
        // Nothing is in target/dist until everything is.
        Path dist = Io.call(() -> Files.createDirectories(work.resolve("dist")));
        write(work, dist);
        Io.call(() -> Files.move(dist, Edition.DIST));
        Io.delete(work);
        System.out.println("Wrote " + Edition.DIST + ":");
        System.out.print(Io.read(Edition.DIST.resolve(Edition.SUMS)));
    }

    private void write(Path work, Path dist) {
        Instant time = Edition.time();
        String repository = registry.isEmpty() ? "rejob" : registry.replaceFirst("/?$", "/") + "rejob";
        Path chart = ReleaseChart.write(edition.version(), repository, time, dist.resolve(edition.chart()));
        Io.write(dist.resolve(Edition.MANIFESTS), PlainInstall.render(chart));

        System.out.println("Building Rejob " + edition.version());
        Path app = CleanBuild.run(work.resolve("build"), time);
        System.out.println("Linking a runtime from " + jdk);
        TrimmedRuntime runtime = TrimmedRuntime.link(jdk, work.resolve("runtime"));
        if (runtime.feature() < TrimmedRuntime.PREFERRED) {
            System.out.println("Warning: on Java " + runtime.feature() + " there are no ahead-of-time caches, so Rejob"
                    + " starts slowly and needs more memory. Give a JDK 25 with --jdk.");
        }

        System.out.println("Writing the archives");
        String completion = runtime.java()
                .ok("-jar", app + "/quarkus-run.jar", "completion")
                .stdout();
        String home = edition.folder();
        String windows =
                Io.read(CommandLineFolder.LAUNCHERS.resolve("rejob.cmd")).replaceAll("\r?\n", "\r\n");
        var commandLine = new CommandLineFolder(home, time, app);
        completed(commandLine.withRuntime(runtime, work), completion).tarGz(dist.resolve(edition.linuxArchive()));
        completed(commandLine.withoutRuntime(), completion)
                .text(home + "/bin/rejob.cmd", windows)
                .text(home + "/bin/kubectl-rejob.cmd", windows)
                .zip(dist.resolve(edition.zip()));
        Io.write(dist.resolve(Edition.KREW), KrewManifest.of(edition, dist, url));
        Io.write(dist.resolve(edition.sbom()), Sbom.of(edition, time, app, runtime));

        if (!noImage) {
            System.out.println("Writing the image " + repository + ":" + edition.version());
            new Image(edition, repository, time, work).write(runtime, app, dist.resolve(edition.image()));
        }
        Io.write(dist.resolve(Edition.SUMS), Checksums.list(dist));
    }

    private Archive completed(Archive archive, String completion) {
        String home = edition.folder();
        return archive.text(home + "/completions/rejob.bash", completion)
                .text(home + "/completions/rejob.zsh", completion);
    }

    private void checkOptions() {
        require(System.getProperty("os.name").equals("Linux"), "A release is built on Linux.");
        require(
                registry.isEmpty() || registry.matches(REGISTRY),
                "--registry takes a host with an optional port and path, in lower case and with no scheme or tag.");
        require(url.isEmpty() || url.matches("https?://[^\\s\"\\\\]+"), "--url takes an http or https address.");
        require(TrimmedRuntime.isJdk(jdk), jdk + " is no JDK: it lacks bin/jlink or the file release.");
        require(new TrimmedRuntime(jdk).feature() >= 17, jdk + " is older than Java 17.");
        require(
                tag == null || tag.equals("v" + edition.version()),
                "The tag is " + tag + ", but pom.xml has version " + edition.version() + ".");
        jdk = jdk.toAbsolutePath();
    }

    private void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), complaint);
        }
    }
}

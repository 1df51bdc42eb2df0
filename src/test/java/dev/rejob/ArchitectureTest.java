package dev.rejob;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.core.decision.Obstacle;
import dev.rejob.core.diff.Redactor;
import dev.rejob.sandbox.Io;
import dev.rejob.sandbox.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> location.contains("/target/classes/"))
            .importPackages("dev.rejob");

    /** Each may use only those after it. */
    private static final List<String> LAYERS =
            List.of("app", "cli", "admission", "configwatch", "runs", "config", "kube", "core");

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        assertThat(SOURCE.stream().map(ArchitectureTest::layer)).isSubsetOf(LAYERS);
        assertThat(SOURCE.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getName().startsWith("dev.rejob.")))
                .filteredOn(use ->
                        LAYERS.indexOf(layer(use.getTargetClass())) < LAYERS.indexOf(layer(use.getOriginClass())))
                .isEmpty();
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.rejob.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void noClassNameStandsTwice() throws IOException {
        assertThat(sources("src").stream()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> !name.equals("package-info.java")))
                .doesNotHaveDuplicates();
    }

    @Test
    void noProgramIsAmongTheTests() throws IOException {
        assertThat(sources("src/test"))
                .noneMatch(file -> Io.read(file).matches("(?s).*static void (main|fuzzerTestOneInput)\\(.*"));
    }

    /** Java 17 has no exhaustive switch over types, so each has a {@code match}. A YAML tree is data, and no result. */
    @Test
    void sealedResultsAreToldApartByMatchAlone() {
        assertThat(SOURCE.stream().flatMap(type -> type.getInstanceofChecks().stream()))
                .filteredOn(check -> check.getRawType().getAllRawInterfaces().stream()
                                .anyMatch(parent ->
                                        parent.reflect().isSealed() && !parent.isEquivalentTo(InputNode.class))
                        && !check.getOwner().getName().equals("equals"))
                .isEmpty();
    }

    @Test
    void theCoreUsesNoFrameworkClientOrIo() {
        classes()
                .that()
                .resideInAPackage("dev.rejob.core..")
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(
                                "dev.rejob.core..",
                                "java.lang",
                                "java.lang.invoke",
                                "java.lang.runtime",
                                "java.math",
                                "java.nio",
                                "java.nio.charset",
                                "java.security",
                                "java.time..",
                                "java.util",
                                "java.util.function",
                                "java.util.regex",
                                "java.util.stream",
                                "javax.crypto..",
                                "com.fasterxml.jackson..",
                                "com.github.difflib..",
                                "org.jspecify..")
                        .or(JavaClass.Predicates.equivalentTo(io.fabric8.kubernetes.api.model.Quantity.class))
                        .or(DescribedPredicate.describe(
                                "a primitive",
                                type -> type.getBaseComponentType().isPrimitive())))
                .check(SOURCE);
    }

    @Test
    void theCoreReadsNoClockAndRollsNoDice() {
        noClasses()
                .that()
                .resideInAPackage("dev.rejob.core..")
                .should()
                .callMethodWhere(DescribedPredicate.describe("the clock is read", ArchitectureTest::readsClock))
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, System.class, Thread.class, Random.class, SecureRandom.class, UUID.class)
                .check(SOURCE);
    }

    /** What any other class quotes can end up in an Event, a log or a stored object, and takes {@link Redactor#report}. */
    @Test
    void onlyTextForTheRequesterQuotesArguments() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.rejob.cli..")
                .and()
                .doNotBelongToAnyOf(Redactor.class, Obstacle.class)
                .should()
                .callMethod(Redactor.class, "message", String.class)
                .check(SOURCE);
    }

    @Test
    void theWebhookCannotReachTheCluster() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.rejob.admission.webhook..", "dev.rejob.admission.wire..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.rejob.kube..", "dev.rejob.runs..", "dev.rejob.admission.controller..", "io.fabric8..")
                .check(SOURCE);
    }

    private static boolean readsClock(JavaCall<?> call) {
        return call.getTargetOwner().getPackageName().equals("java.time")
                && call.getName().equals("now");
    }

    private static String layer(JavaClass type) {
        return type.getName().replaceFirst("^dev\\.rejob\\.(\\w+).*", "$1");
    }

    private static List<Path> sources(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Project.ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}

package io.warmsort.daemon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "io.warmsort.daemon";
    private static final JavaClasses DAEMON = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT, "io.warmsort.ffi");

    @Test
    void packagesUseOnlyThoseBelowThem() {
        var layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        layers = layers.layer("root").definedBy(ROOT).layer("ffi").definedBy("io.warmsort.ffi..");
        for (String name : List.of("rpc", "schedule", "plan", "engine", "memory", "job")) {
            layers = layers.layer(name).definedBy(ROOT + "." + name + "..");
        }
        Map<String, List<String>> allowed = Map.of(
                "rpc", List.of("schedule", "memory", "job"),
                "schedule", List.of("plan", "engine", "memory", "job"),
                "plan", List.of("job"),
                "engine", List.of("plan", "memory", "job", "ffi"),
                "memory", List.of("job", "ffi"));
        for (var layer : allowed.entrySet()) {
            layers = layers.whereLayer(layer.getKey())
                    .mayOnlyAccessLayers(layer.getValue().toArray(String[]::new));
        }
        layers.check(DAEMON);
    }

    @Test
    void jobsUseOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage(ROOT + ".job")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + ".job", "java..", "org.jspecify..")
                .check(DAEMON);
    }

    @Test
    void onlyRpcKnowsGrpcAndProtobuf() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".rpc")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.grpc..", "com.google.protobuf..", "com.google.rpc..", "io.warmsort.v1..")
                .check(DAEMON);
    }

    @Test
    void onlyTheRootNamesABackEnd() {
        for (String backEnd : List.of("cl", "vk", "cpu")) {
            String name = ROOT + ".engine." + backEnd + "..";
            noClasses()
                    .that()
                    .resideOutsideOfPackages(ROOT, name)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(name)
                    .check(DAEMON);
        }
    }
}

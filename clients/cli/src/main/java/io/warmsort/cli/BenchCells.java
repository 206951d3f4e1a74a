package io.warmsort.cli;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Entrant;
import io.warmsort.bench.Size;
import io.warmsort.bench.match.Album;
import io.warmsort.bench.match.ColmapCell;
import io.warmsort.bench.match.DescriptorType;
import io.warmsort.bench.match.Features;
import io.warmsort.bench.match.MatchCell;
import io.warmsort.bench.match.PairsCell;
import io.warmsort.bench.sort.SortCell;
import io.warmsort.cli.files.FileException;
import io.warmsort.cli.files.Input;
import io.warmsort.client.Algorithm;
import io.warmsort.client.Array;
import io.warmsort.client.DType;
import io.warmsort.client.SortOptions;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the benchmark times. */
final class BenchCells {
    private enum Job {
        SORT,
        MATCH,
        PAIRS,
        COLMAP
    }

    @Option(
            names = "--job",
            paramLabel = "JOB",
            description =
                    "sort (the default), match (one pair of sets), pairs (many resident images) or colmap (that command).")
    private String job = "sort";

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            description =
                    "Keys to sort, such as 2^28+12345; QUERIESxTRAIN_ROWS for match; IMAGESxROWS for pairs and colmap.")
    private List<String> sizes = List.of();

    @Option(
            names = "--types",
            split = ",",
            paramLabel = "TYPE",
            description =
                    "Key types (default: u32,u64), or all. For match: u8, whole-f32 and root-sift (default: all).")
    private List<String> types = List.of();

    @Option(
            names = "--distributions",
            split = ",",
            paramLabel = "NAME",
            description = "Of the keys: uniform (the default), all, or others, which a wrong name lists.")
    private List<String> distributions = List.of();

    @Option(
            names = "--column",
            paramLabel = "FILE",
            description = "Adds a distribution: these numbers, resampled with jitter. May be repeated.")
    private List<String> columns = List.of();

    @Option(
            names = "--descriptors",
            paramLabel = "FILE",
            description = "Resample these SIFT descriptors (.bvecs) instead of making some up.")
    private @Nullable String descriptors;

    @Option(names = "--pairs", paramLabel = "N", description = "For the pairs job: match only so many of the pairs.")
    private int mostPairs = Integer.MAX_VALUE;

    @Option(names = "--algorithm", paramLabel = "NAME", description = "warmsort's sort algorithm. Default: auto.")
    private Algorithm algorithm = Algorithm.AUTO;

    Set<Entrant> peers() {
        return switch (Converters.constant(Job.class, job)) {
            case SORT -> EnumSet.range(Entrant.CUB, Entrant.ARRAYS_SORT);
            case MATCH, PAIRS -> Set.of(Entrant.TORCH);
            case COLMAP -> Set.of();
        };
    }

    List<Cell> list(ConnectionOptions connection) throws FileException {
        var cells = new ArrayList<Cell>();
        Features features = descriptors == null ? Features.SIFT_LIKE : resampledFeatures(descriptors);
        switch (Converters.constant(Job.class, job)) {
            case SORT -> {
                var options = SortOptions.DEFAULT.engine(connection.engine()).algorithm(algorithm);
                Map<String, KeySource> sources = keySources();
                for (Size size : sizes("2^16", "2^20", "2^24")) {
                    for (KeyType type : constants(KeyType.class, types, "u32", "u64")) {
                        sources.forEach((name, source) -> cells.add(new SortCell(type, name, source, size, options)));
                    }
                }
            }
            case MATCH -> {
                for (Size size : sizes("1000x1000", "8192x8192")) {
                    for (DescriptorType type : constants(DescriptorType.class, types, "all")) {
                        cells.add(new MatchCell(type, features, size, connection.engine()));
                    }
                }
            }
            case PAIRS ->
                sizes("200x8192")
                        .forEach(size ->
                                cells.add(new PairsCell(new Album(features, size, mostPairs), connection.engine())));
            case COLMAP ->
                sizes("200x8192")
                        .forEach(size -> cells.add(new ColmapCell(
                                new Album(features, size, Integer.MAX_VALUE), colmapCommand(connection))));
        }
        return cells;
    }

    private List<Size> sizes(String... otherwise) {
        return (sizes.isEmpty() ? List.of(otherwise) : sizes)
                .stream().map(Size::parse).toList();
    }

    private static <E extends Enum<E>> List<E> constants(Class<E> type, List<String> given, String... otherwise) {
        List<String> names = given.isEmpty() ? List.of(otherwise) : given;
        return names.equals(List.of("all"))
                ? List.of(type.getEnumConstants())
                : names.stream().map(name -> Converters.constant(type, name)).toList();
    }

    private Map<String, KeySource> keySources() throws FileException {
        var sources = new LinkedHashMap<String, KeySource>();
        if (columns.isEmpty() || !distributions.isEmpty()) {
            constants(Distribution.class, distributions, "uniform")
                    .forEach(source -> sources.put(source.toString(), source));
        }
        for (String column : columns) {
            sources.put("column:" + Path.of(column).getFileName(), KeySource.resampling(numbers(column)));
        }
        return sources;
    }

    private static double[] numbers(String file) throws FileException {
        Array column = Input.read(file, null).array();
        if (column.length() == 0) {
            throw new FileException(file, "it holds no numbers to resample");
        }
        return switch (column.dtype()) {
            case F64 -> column.toDoubleArray();
            case F32 -> {
                float[] values = column.toFloatArray();
                yield IntStream.range(0, values.length)
                        .mapToDouble(i -> values[i])
                        .toArray();
            }
            case I64 -> Arrays.stream(column.toLongArray()).asDoubleStream().toArray();
            case I32 -> Arrays.stream(column.toIntArray()).asDoubleStream().toArray();
            default -> throw new FileException(file, "it holds " + column.dtype() + ", not f32, f64, i32 or i64");
        };
    }

    private static Features resampledFeatures(String file) throws FileException {
        Array rows = Input.read(file, DType.U8).array();
        if (rows.length() == 0 || rows.shape().length != 2 || rows.shape()[1] != Features.WIDTH) {
            throw new FileException(file, "it holds " + rows + ", not rows of " + Features.WIDTH + " bytes");
        }
        return Features.resampling(rows.toByteArray());
    }

    /** This same program, started afresh with the same flags. */
    private static List<String> colmapCommand(ConnectionOptions connection) {
        var command = new ArrayList<String>();
        command.add(ProcessHandle.current().info().command().orElseThrow());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "colmap"));
        command.add("--engine=" + Converters.name(connection.engine()));
        connection.givenAddress().ifPresent(address -> command.add("--address=" + address));
        return command;
    }
}

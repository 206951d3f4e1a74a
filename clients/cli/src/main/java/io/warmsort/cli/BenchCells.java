package io.warmsort.cli;

import io.warmsort.bench.Entrant;
import io.warmsort.bench.Heat;
import io.warmsort.bench.Size;
import io.warmsort.bench.match.Album;
import io.warmsort.bench.match.ColmapCell;
import io.warmsort.bench.match.DescriptorType;
import io.warmsort.bench.match.Features;
import io.warmsort.bench.match.MatchCell;
import io.warmsort.bench.match.PairsCell;
import io.warmsort.bench.sort.Method;
import io.warmsort.bench.sort.SortCell;
import io.warmsort.bench.sort.SortKind;
import io.warmsort.bench.sort.Survey;
import io.warmsort.cli.files.FileException;
import io.warmsort.cli.files.Input;
import io.warmsort.client.Algorithm;
import io.warmsort.client.Array;
import io.warmsort.client.DType;
import io.warmsort.client.Engine;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the benchmark times. */
final class BenchCells {
    private enum Job {
        SORT("2^16,2^20,2^24"),
        ARGSORT("2^20,2^24"),
        KEY_VALUE("2^20,2^24"),
        ROWS("2^17x32,2^10x4096"),
        SEGMENTS("2^22x65536"),
        TOPK("2^10x4096x16,1x2^22x1024"),
        ALGORITHMS("2^10,2^15,2^20"),
        SURVEY(""),
        MATCH("1000x1000,8192x8192"),
        PAIRS("200x8192"),
        COLMAP("200x8192");

        private final String usualSizes;

        Job(String usualSizes) {
            this.usualSizes = usualSizes;
        }
    }

    @Option(
            names = "--job",
            paramLabel = "JOB",
            description =
                    "sort (the default), argsort, key-value, rows, segments or topk; algorithms (each one beside the"
                            + " CPU engine); survey (all of those, sized for a large GPU); match (one pair of sets), pairs (many resident images) or colmap (that command).")
    private String jobName = "sort";

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            description = "Keys, such as 2^28+12345. rows: ROWSxLENGTH. segments: KEYSxLONGEST. topk: ROWSxLENGTHxK."
                    + " match: QUERIESxTRAIN_ROWS. pairs and colmap: IMAGESxROWS.")
    private List<String> sizes = List.of();

    @Option(
            names = "--types",
            split = ",",
            paramLabel = "TYPE",
            description =
                    "Key types (default: u32,u64; in rows, f32), or all. For match: u8, whole-f32 and root-sift (default: all).")
    private List<String> types = List.of();

    @Option(
            names = "--distributions",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Of the keys: uniform (the default; in rows, normal), all, or others, which a wrong name lists.")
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

    /** Each with the peers that suit it. */
    List<Heat> heats(ConnectionOptions connection, long seed) throws FileException {
        Job job = Converters.constant(Job.class, jobName);
        Engine engine = connection.engine();
        var method = new Method(engine, algorithm);
        if (job == Job.SURVEY) {
            if (Stream.of(sizes, types, distributions, columns).anyMatch(given -> !given.isEmpty())) {
                throw new IllegalArgumentException("the survey has its own sizes, types and distributions");
            }
            return Survey.heats(method, seed);
        }
        Features features = descriptors == null ? Features.SIFT_LIKE : resampledFeatures(descriptors);
        var heats = new ArrayList<Heat>();
        for (String text : sizes.isEmpty() ? List.of(job.usualSizes.split(",")) : sizes) {
            Size size = Size.parse(text);
            switch (job) {
                case MATCH ->
                    constants(DescriptorType.class, types, "all")
                            .forEach(type -> heats.add(
                                    new Heat(new MatchCell(type, features, size, engine), Set.of(Entrant.TORCH))));
                case PAIRS ->
                    heats.add(new Heat(
                            new PairsCell(new Album(features, size, mostPairs), engine), Set.of(Entrant.TORCH)));
                case COLMAP ->
                    heats.add(new Heat(
                            new ColmapCell(new Album(features, size, Integer.MAX_VALUE), colmapCommand(connection)),
                            Set.of()));
                case ALGORITHMS ->
                    sortCells(SortKind.SORT, size, seed)
                            .forEach(cell -> heats.add(new Heat(cell.by(method), Survey.ALGORITHMS)));
                default ->
                    sortCells(SortKind.valueOf(job.name()), size, seed)
                            .forEach(cell -> heats.add(
                                    new Heat(cell.by(method), cell.job().peers())));
            }
        }
        return heats;
    }

    private List<SortCell> sortCells(SortKind job, Size size, long seed) throws FileException {
        boolean flat = size.counts().size() == 1;
        Map<String, KeySource> sources = keySources(flat ? "uniform" : "normal");
        var cells = new ArrayList<SortCell>();
        for (KeyType type :
                flat ? constants(KeyType.class, types, "u32", "u64") : constants(KeyType.class, types, "f32")) {
            sources.forEach((name, source) -> cells.add(SortCell.of(job, type, name, source, size, seed)));
        }
        return cells;
    }

    private static <E extends Enum<E>> List<E> constants(Class<E> type, List<String> given, String... otherwise) {
        List<String> names = given.isEmpty() ? List.of(otherwise) : given;
        return names.equals(List.of("all"))
                ? List.of(type.getEnumConstants())
                : names.stream().map(name -> Converters.constant(type, name)).toList();
    }

    private Map<String, KeySource> keySources(String usual) throws FileException {
        var sources = new LinkedHashMap<String, KeySource>();
        if (columns.isEmpty() || !distributions.isEmpty()) {
            constants(Distribution.class, distributions, usual)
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

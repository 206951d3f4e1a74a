package io.warmsort.cli;

import io.warmsort.client.Algorithm;
import io.warmsort.client.DType;
import io.warmsort.client.Engine;
import io.warmsort.client.Metric;
import io.warmsort.client.Nans;
import io.warmsort.protocol.Address;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The {@code warmsort} command. */
@Command(
        name = "warmsort",
        description = "Sorts arrays and matches descriptors on GPUs that a daemon keeps warm.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        usageHelpAutoWidth = true,
        subcommands = {
            SortCommand.class,
            ArgsortCommand.class,
            TopkCommand.class,
            MatchCommand.class,
            ColmapCommand.class,
            TraceCommand.class,
            ServeCommand.class,
            DevicesCommand.class,
            BenchCommand.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        var commands = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .registerConverter(Address.class, Converters::address)
                .registerConverter(DType.class, Converters::dtype)
                .registerConverter(Engine.class, text -> Converters.constant(Engine.class, text))
                .registerConverter(Algorithm.class, text -> Converters.constant(Algorithm.class, text))
                .registerConverter(Nans.class, text -> Converters.constant(Nans.class, text))
                .registerConverter(Metric.class, text -> Converters.constant(Metric.class, text))
                .setParameterExceptionHandler(Errors::usage)
                .setExecutionExceptionHandler(Errors::failure);
        try {
            return commands.execute(args);
        } catch (OutOfMemoryError e) {
            return Errors.report(commands, "out of memory: " + e.getMessage());
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"warmsort " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}

package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.ffi.DriverException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A device's kernels for each item format, built and checked when first wanted. Thread-safe. */
final class KernelShelf {
    private static final Logger LOG = LoggerFactory.getLogger(KernelShelf.class);

    private final Function<ItemFormat, List<Variant>> candidates;
    private final Function<Variant, Kernels> builder;
    private final Map<ItemFormat, Kernels> built = new ConcurrentHashMap<>();
    private final Map<ItemFormat, Object> locks = new ConcurrentHashMap<>();

    /** The builder throws for a variant that does not build or does not sort. The next is then tried. */
    KernelShelf(Function<ItemFormat, List<Variant>> candidates, Function<Variant, Kernels> builder) {
        this.candidates = candidates;
        this.builder = builder;
    }

    Kernels get(ItemFormat format) {
        // Not computeIfAbsent, which would hold up other formats for the seconds that a build takes.
        synchronized (locks.computeIfAbsent(format, _ -> new Object())) {
            Kernels kernels = built.get(format);
            if (kernels == null) {
                kernels = firstThatWorks(candidates.apply(format));
                built.put(format, kernels);
            }
            return kernels;
        }
    }

    private Kernels firstThatWorks(List<Variant> variants) {
        for (Variant variant : variants.subList(0, variants.size() - 1)) {
            try {
                return builder.apply(variant);
            } catch (DriverException e) {
                // A shortage that passes is no reason to settle for slower kernels.
                if (e.outOfMemory()) {
                    throw e;
                }
                LOG.info("The device cannot run {}, so a plainer variant is next: {}", variant, e.getMessage());
            }
        }
        return builder.apply(variants.getLast());
    }
}

package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Prepared;
import io.warmsort.daemon.plan.ScanPlan;

/** What the passes of one planned job share. */
record Workspace(
        MatchSpec spec,
        MatchPlan plan,
        Kernels kernels,
        Pacer pacer,
        VulkanStorage queries,
        VulkanStorage train,
        VulkanStorage scratch) {
    Workspace {
        if (scratch.bytes() < plan.scratchBytes()) {
            throw new IllegalArgumentException(
                    "the scratch has %d bytes, but needs %d".formatted(scratch.bytes(), plan.scratchBytes()));
        }
    }

    /** The address of one of the plan's offsets. */
    long at(long offset) {
        return scratch.address(0, 0) + offset;
    }

    /** The address of a set as the caller stored it. */
    long raw(Prepared prepared) {
        var storage = prepared.inQueryStorage() ? queries : train;
        return storage.address(prepared.set().byteOffset(), prepared.set().rows() * spec.rowBytes());
    }

    /** Whether kernels may read a set's raw rows a quad at a time. */
    boolean aligned(Prepared prepared) {
        return (raw(prepared) | spec.rowBytes()) % ScanPlan.QUAD_BYTES == 0;
    }

    int threads() {
        return plan.tuning().threads();
    }
}

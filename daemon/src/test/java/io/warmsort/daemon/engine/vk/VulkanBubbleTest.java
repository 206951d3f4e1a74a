package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import org.junit.jupiter.api.Test;

class VulkanBubbleTest extends VulkanSortContract {
    @Override
    protected Algorithm algorithm() {
        return Algorithm.BUBBLE;
    }

    @Test
    void sortsTheLongestRowsThoughLavapipeCutsLongLoopsShort() {
        var rows = new Layout.Axis(2, algorithm().longestRow(), 1);

        sorter().verify(SortTask.of(KeyType.F32, rows), Distribution.REVERSED);
        sorter().verify(SortTask.of(KeyType.I64, rows).indices(4).limit(1000), Distribution.UNIFORM);
    }
}

package io.warmsort.daemon.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The steps of the sorting networks. */
public final class Networks {
    private Networks() {}

    /** Each merge is a flip, then disperses of ever shorter spans. */
    public static List<NetworkStep> bitonic(int keys) {
        List<NetworkStep> steps = new ArrayList<>();
        for (int merged = 2; merged / 2 < keys; merged *= 2) {
            steps.add(new NetworkStep(NetworkStep.Kind.FLIP, merged));
            for (int span = merged / 2; span >= 2; span /= 2) {
                steps.add(new NetworkStep(NetworkStep.Kind.DISPERSE, span));
            }
        }
        return steps;
    }

    /** As many as the worst input needs. */
    public static List<NetworkStep> oddEven(int keys) {
        return IntStream.range(0, keys > 1 ? keys : 0)
                .mapToObj(i -> new NetworkStep(i % 2 == 0 ? NetworkStep.Kind.EVEN : NetworkStep.Kind.ODD, 2))
                .toList();
    }
}

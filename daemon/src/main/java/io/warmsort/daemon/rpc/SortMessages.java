package io.warmsort.daemon.rpc;

import io.warmsort.daemon.job.Input;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.SortJob;
import io.warmsort.v1.Algorithm;
import io.warmsort.v1.Nans;
import io.warmsort.v1.SortRequest;

/** Decodes and encodes sorts. */
final class SortMessages {
    private SortMessages() {}

    static SortJob decode(SortRequest request) {
        Fields.requireKnown("sort", request);
        refuse(request.hasValues(), "values", "sorting values with their keys");
        refuse(request.hasValuesOut(), "values_out", "sorting values with their keys");
        refuse(request.hasSegmentOffsets(), "segment_offsets", "sorting segments");
        refuse(request.getNans() != Nans.NANS_LAST, "nans", request.getNans().name());
        refuse(request.hasLimit(), "limit", "top-k");
        refuse(request.getIndexDtypeValue() != 0, "index_dtype", "argsort");
        refuse(request.hasIndicesOut(), "indices_out", "argsort");
        refuse(request.getOmitKeys(), "omit_keys", "leaving out the keys");
        boolean radix = request.getAlgorithm() == Algorithm.ALGORITHM_RADIX;
        refuse(
                !radix && request.getAlgorithm() != Algorithm.ALGORITHM_AUTO,
                "algorithm",
                request.getAlgorithm().name());

        Input keys = Fields.input("keys", request.getKeys());
        int axes = keys.shape().size();
        if (request.getAxis() < -axes || request.getAxis() >= axes) {
            throw JobException.invalid(
                    "axis", "axis is %d, but the keys have the shape %s".formatted(request.getAxis(), keys.shape()));
        }
        return new SortJob(
                keys,
                request.getDescending(),
                Fields.engine("engine", request.getEngine()),
                radix,
                Fields.out("keys_out", request.hasKeysOut(), request.getKeysOut()));
    }

    private static void refuse(boolean asked, String field, String what) {
        if (asked) {
            throw JobException.unsupported(field, what);
        }
    }
}

package io.warmsort.daemon.rpc;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.Input;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchJob;
import io.warmsort.daemon.job.MatchResults;
import io.warmsort.daemon.job.MatchSettings;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;
import io.warmsort.daemon.job.PairResults;
import io.warmsort.daemon.job.PairsJob;
import io.warmsort.v1.Array;
import io.warmsort.v1.MatchOptions;
import io.warmsort.v1.MatchPairsRequest;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.MatchResponse;
import io.warmsort.v1.PairBatch;
import java.util.Optional;
import java.util.OptionalDouble;

/** Decodes and encodes matching. */
final class MatchMessages {
    private MatchMessages() {}

    static MatchJob decode(MatchRequest request) {
        Fields.requireKnown("match", request);
        Input query = descriptors("query", request.getQuery());
        return new MatchJob(
                query,
                descriptors("train", request.getTrain()),
                settings(query, request.getOptions()),
                Fields.out("indices_out", request.hasIndicesOut(), request.getIndicesOut()),
                Fields.out("distances_out", request.hasDistancesOut(), request.getDistancesOut()),
                Fields.out("matches_out", request.hasMatchesOut(), request.getMatchesOut()));
    }

    static PairsJob decode(MatchPairsRequest request) {
        Fields.requireKnown("match_pairs", request);
        Input descriptors = descriptors("descriptors", request.getDescriptors());
        return new PairsJob(
                descriptors,
                Fields.input("set_offsets", request.getSetOffsets()),
                Fields.input("pairs", request.getPairs()),
                settings(descriptors, request.getOptions()));
    }

    /** Refuses a unary call whose results might not fit its response. */
    static void requireRoom(MatchJob job, ResultForm form) {
        var room = new InlineRoom(form);
        long elements = 2 * job.query().shape().getFirst();
        if (job.settings().givesNeighbors()) {
            room.claim("indices_out", job.indicesOut(), DType.U32, elements);
            room.claim("distances_out", job.distancesOut(), DType.F32, elements);
        }
        if (job.settings().givesMatches()) {
            room.claim("matches_out", job.matchesOut(), DType.U32, elements);
        }
    }

    static MatchResponse encode(MatchResults results, ResultForm form) {
        var response = MatchResponse.newBuilder();
        results.indices().map(form::encode).ifPresent(response::setIndices);
        results.distances().map(form::encode).ifPresent(response::setDistances);
        results.matches().map(form::encode).ifPresent(response::setMatches);
        return response.build();
    }

    static PairBatch encode(PairResults results) {
        var batch = PairBatch.newBuilder().addAllPairs(results.positions());
        results.matchCounts().forEach(batch::addMatchCounts);
        results.arrays().indices().map(ResultForm.STREAMED::encode).ifPresent(batch::setIndices);
        results.arrays().distances().map(ResultForm.STREAMED::encode).ifPresent(batch::setDistances);
        results.arrays().matches().map(ResultForm.STREAMED::encode).ifPresent(batch::setMatches);
        return batch.build();
    }

    private static Input descriptors(String field, Array array) {
        Input input = Fields.input(field, array);
        if (input.shape().size() != 2 || input.shape().getLast() > Integer.MAX_VALUE) {
            throw JobException.invalid(
                    field + ".shape",
                    "%s.shape is %s, but must be [rows, width] with a width of 1 to %d"
                            .formatted(field, input.shape(), MatchSpec.MOST_COMPONENTS));
        }
        return input;
    }

    private static MatchSettings settings(Input descriptors, MatchOptions options) {
        Fields.requireKnown("options", options);
        Metric metric = switch (options.getMetric()) {
            case METRIC_L2 -> Metric.L2;
            case METRIC_HAMMING -> Metric.HAMMING;
            case METRIC_DOT -> Metric.DOT;
            case UNRECOGNIZED -> throw JobException.unsupported("options.metric", "that metric");
        };
        Optional<MatchFilter> filter = MatchFilter.of(
                metric,
                options.hasRatio() ? OptionalDouble.of(options.getRatio()) : OptionalDouble.empty(),
                options.getCrossCheck(),
                options.hasMaxAngle() ? OptionalDouble.of(options.getMaxAngle()) : OptionalDouble.empty());
        int width = descriptors.shape().getLast().intValue();
        return new MatchSettings(
                new MatchSpec(descriptors.type(), width, metric, options.getFp64(), filter),
                options.getKeepNeighbors(),
                Fields.engine("options.engine", options.getEngine()));
    }
}

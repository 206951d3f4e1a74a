package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A descriptor set in host memory, with the reference arithmetic on its rows. */
final class HostDescriptors {
    private final MatchSpec spec;
    private final DescriptorSet set;
    private final MemorySegment data;

    HostDescriptors(MatchSpec spec, DescriptorSet set, MemorySegment storage) {
        this.spec = spec;
        this.set = set;
        this.data = storage.asSlice(set.byteOffset(), set.rows() * spec.rowBytes());
    }

    int rows() {
        return (int) set.rows();
    }

    void check() {
        if (spec.type() == DType.F32) {
            for (long at = 0; at < set.rows() * spec.width(); at++) {
                if (!spec.allows(real(at))) {
                    throw spec.badRow(set, at / spec.width());
                }
            }
        }
    }

    /** The distance or product, in a double, which holds that of every metric exactly. */
    double measure(int row, HostDescriptors other, int otherRow) {
        long mine = (long) row * spec.width();
        long theirs = (long) otherRow * spec.width();
        if (spec.type() == DType.U8 || spec.metric() != Metric.L2) {
            return measureBytes(mine, other, theirs);
        }
        return spec.fp64() ? sumInDoubles(mine, other, theirs) : sumInFloats(mine, other, theirs);
    }

    private int measureBytes(long mine, HostDescriptors other, long theirs) {
        Metric metric = spec.metric();
        int sum = 0;
        for (int i = 0; i < spec.width(); i++) {
            int a = whole(mine + i);
            int b = other.whole(theirs + i);
            if (metric == Metric.L2) {
                sum += (a - b) * (a - b);
            } else {
                sum += metric == Metric.DOT ? a * b : Integer.bitCount(a ^ b);
            }
        }
        return sum;
    }

    private float sumInFloats(long mine, HostDescriptors other, long theirs) {
        float sum = 0;
        for (int i = 0; i < spec.width(); i++) {
            float difference = real(mine + i) - other.real(theirs + i);
            sum += difference * difference;
        }
        return sum;
    }

    private double sumInDoubles(long mine, HostDescriptors other, long theirs) {
        double sum = 0;
        for (int i = 0; i < spec.width(); i++) {
            double difference = (double) real(mine + i) - other.real(theirs + i);
            sum += difference * difference;
        }
        return sum;
    }

    private int whole(long at) {
        return spec.type() == DType.U8 ? Byte.toUnsignedInt(data.get(ValueLayout.JAVA_BYTE, at)) : (int) real(at);
    }

    private float real(long at) {
        return data.getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, at);
    }
}

package io.warmsort.daemon.schedule;

import io.warmsort.daemon.plan.Curve;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;

/** Times short jobs as a client meets them: the thread asleep and the device idle, which a tight loop would hide. */
final class Stopwatch {
    /** Past this, and so many times the least job's time, time is as good as proportional to size. */
    private static final Duration LONG_ENOUGH = Duration.ofMillis(1);

    private static final int OVERHEAD_FACTOR = 4;
    private static final Duration REST = Duration.ofNanos(250_000);
    private static final int REPEATS = 5;

    /** One way to do a job of any size, and its times so far. */
    private record Way(LongFunction<Runnable> jobs, TreeMap<Long, Long> points) {
        boolean isProportional() {
            long least = points.firstEntry().getValue();
            return points.lastEntry().getValue() > Math.max(LONG_ENOUGH.toNanos(), OVERHEAD_FACTOR * least);
        }
    }

    private Stopwatch() {}

    static Curve curve(long least, long most, int growth, LongFunction<Runnable> jobs) {
        return curves(least, most, growth, List.of(jobs)).getFirst();
    }

    /** The ways take turns at each size, so that a busy moment on the host slows them alike. */
    static List<Curve> curves(long least, long most, int growth, List<LongFunction<Runnable>> jobs) {
        List<Way> all = jobs.stream().map(way -> new Way(way, new TreeMap<>())).toList();
        List<Way> going = new ArrayList<>(all);
        for (long size = least; size <= most; size *= growth) {
            List<Runnable> rivals = new ArrayList<>();
            for (Way way : going) {
                rivals.add(way.jobs().apply(size));
            }
            long[] nanos = quickest(rivals);
            for (int i = 0; i < nanos.length; i++) {
                going.get(i).points().put(size, nanos[i]);
            }
            going.removeIf(Way::isProportional);
        }
        return all.stream().map(way -> new Curve(way.points())).toList();
    }

    private static long[] quickest(List<Runnable> jobs) {
        long[] nanos = new long[jobs.size()];
        Arrays.fill(nanos, Long.MAX_VALUE);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            for (int i = 0; i < nanos.length; i++) {
                LockSupport.parkNanos(REST.toNanos());
                long start = System.nanoTime();
                jobs.get(i).run();
                nanos[i] = Math.min(nanos[i], System.nanoTime() - start);
            }
        }
        return nanos;
    }
}

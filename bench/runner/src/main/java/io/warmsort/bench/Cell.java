package io.warmsort.bench;

import io.warmsort.client.Warmsort;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** One job on one input. */
public interface Cell {
    record Label(String job, String type, String input, String size) {
        @Override
        public String toString() {
            return String.join(" ", job, type, input, size);
        }
    }

    /** Checks results against one input, with none of the contenders' code. */
    interface Judge {
        /** What is wrong with a result, by the rules that its maker promises to keep. May overwrite the result. */
        Optional<String> fault(Entrant maker, MemorySegment result);
    }

    Label label();

    long inputBytes();

    long outputBytes();

    /** Writes the input. Equal seeds give equal inputs. */
    Judge generate(MemorySegment input, long seed);

    /** The job's arguments, as peers' processes read them. */
    String peerArguments();

    /** warmsort's way to do the job. Empty if the job has no such timing. */
    Optional<Trial> load(Warmsort client, Timing timing, Exchange exchange);
}

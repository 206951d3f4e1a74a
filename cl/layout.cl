// The passes around a sort that do not depend on its algorithm. Threads stride over their work, so any grid will do.

#define FOR_EACH(i, count) for (ulong i = thread_number(); i < (count); i += get_global_size(0))

// Lowers tally[0] to the position of the first NaN in the input.
kernel GROUP_SIZE(PLAIN_THREADS) void find_nan(IO_PARAMETERS, ulong count) {
  Io io = IO;
  FOR_EACH(i, count) {
    Key bits = io.keys[i];
    if (io.job.order.kind == KIND_FLOAT ? (bits & (SIGN_BIT - 1)) > FLOAT_INFINITY : bits == SIGN_BIT) {
      atomic_min(io.tally, (uint)i);
      return;
    }
  }
}

// `bytes` is a power of two up to 8, and both arrays are aligned to it.
INLINE void copy_unit(global uchar* to, ulong to_index, global const uchar* from, ulong from_index, uint bytes) {
  if (bytes == 1) to[to_index] = from[from_index];
  else if (bytes == 2) ((global ushort*)to)[to_index] = ((global const ushort*)from)[from_index];
  else if (bytes == 4) ((global uint*)to)[to_index] = ((global const uint*)from)[from_index];
  else ((global ulong*)to)[to_index] = ((global const ulong*)from)[from_index];
}

// Swaps the last two axes of the source, whose lengths are `height` and `width`, on the way to the target.
kernel GROUP_SIZE(PLAIN_THREADS) void transpose(IO_PARAMETERS, ulong count, uint height, uint width, uint bytes) {
  FOR_EACH(i, count) {
    uint within = (uint)i % (height * width);
    ulong from = i - within + within % height * width + within / height;
    copy_unit(target + job.target, i, source + job.source, from, bytes);
  }
}

// The ragged row that holds a position of the output.
INLINE uint row_at(Io io, uint position) {
  global const uint* starts = (global const uint*)(io.scratch + io.job.output_starts);
  uint low = 0, high = io.job.rows - 1;
  while (low < high) {
    uint middle = rhadd(low, high);
    if (starts[middle] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Fetches the values that the finished indices name. A value is `units` pieces of `bytes`, and `inner` values lie
// between neighbours in a row.
kernel GROUP_SIZE(PLAIN_THREADS) void gather_values(IO_PARAMETERS, ulong count, ulong units, uint bytes, uint inner) {
  Io io = IO;
  FOR_EACH(i, count * units) {
    uint position = i / units;
    uint index = ((global const uint*)io.indices_out)[position * (ulong)(job.index_bytes / 4)];
    uint row = job.row_length > 0 ? position / inner / min(job.row_length, job.limit) : row_at(io, position);
    ulong value = (ulong)(row_of(io, row).input + index) * inner + position % inner;
    copy_unit((global uchar*)values_out, i, (global const uchar*)values, value * units + i % units, bytes);
  }
}

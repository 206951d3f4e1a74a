// What the conversion to f16 learns of all of a job's rows: the places in an array of words that start as zeros.
// Its floats are not negative, so they order as their bits.

// Half the squared norm of a rounded row.
const uint LARGEST_NORM = 0;
// The squared distance from a row to its rounded self. It is infinite if f16 cannot hold some row.
const uint LARGEST_RESIDUAL = 1;
// Whether a squared difference can be subnormal.
const uint ANY_TINY = 2;
const uint EXTREMES = 3;

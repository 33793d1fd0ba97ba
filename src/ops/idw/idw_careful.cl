// Shepard interpolation in double precision on the caller's own numbers, a work-group to a target. Weights
// are relative to the nearest sample's, so that no power makes them overflow or all vanish.
// Follows idw_sum.cl, with doubles.
//
// GROUP_SIZE   work-items that share a target's samples
// MAX_COLUMNS  the most values that a sample has

// Below this a squared distance has lost digits to underflow.
#define LEAST_SQUARED_DISTANCE 0x1p-900
// All the samples that there can be, at this weight each, do not reach the last digit.
#define LOG2_NEGLIGIBLE_WEIGHT (-80)

// 0 only for an exact hit: a distance that merely underflows comes out as DBL_MIN.
static double squared_distance(global const double* a, global const double* b, double smoothing,
                               double scale) {
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[2] - b[2];
    const double squared = (x * scale) * (x * scale) + (y * scale) * (y * scale) + (z * scale) * (z * scale) +
                           (smoothing * scale) * (smoothing * scale);
    if (squared >= DBL_MIN) return squared;
    return x == 0 && y == 0 && z == 0 && smoothing == 0 ? 0 : DBL_MIN;
}

// Places have three coordinates; `scale` brings the greatest distance near 1. A target that doubles
// cannot settle gets NaN.
kernel void idw_careful(global const double* places, global const double* values, uint sample_count,
                        uint columns, global const double* targets, double power, double smoothing,
                        double scale, global double* results) {
    local double shared[GROUP_SIZE];
    local size_t nearest_samples[GROUP_SIZE];
    const size_t item = get_local_id(0);
    global const double* target = targets + 3 * get_group_id(0);

    double nearest = INFINITY;
    size_t nearest_sample = 0;
    for (size_t sample = item; sample < sample_count; sample += GROUP_SIZE) {
        const double squared = squared_distance(target, places + 3 * sample, smoothing, scale);
        if (squared < nearest) {
            nearest = squared;
            nearest_sample = sample;
        }
    }
    nearest_samples[item] = nearest_sample;
    const size_t winner = group_least(shared, nearest);
    nearest = shared[winner];

    // Summing differences from the nearest sample's values gives them back exactly at a hit.
    global const double* base = values + columns * nearest_samples[winner];
    const double cutoff = nearest == 0 ? 0 : nearest * exp2(-2 * LOG2_NEGLIGIBLE_WEIGHT / power);
    Sum weights = {0, 0};
    Sum sums[MAX_COLUMNS] = {{0, 0}};
    for (size_t sample = item; sample < sample_count; sample += GROUP_SIZE) {
        const double squared = squared_distance(target, places + 3 * sample, smoothing, scale);
        if (squared > cutoff) continue;
        const double weight = squared == nearest ? 1 : exp2(-power / 2 * log2(squared / nearest));
        add(&weights, weight);
        for (uint column = 0; column < columns; ++column) {
            add(&sums[column], weight * (values[columns * sample + column] - base[column]));
        }
    }

    const bool settled = nearest == 0 || nearest >= LEAST_SQUARED_DISTANCE;
    const double total_weight = group_total(shared, weights);
    for (uint column = 0; column < columns; ++column) {
        const double mean = base[column] + group_total(shared, sums[column]) / total_weight;
        if (item == 0) results[columns * get_group_id(0) + column] = settled ? mean : NAN;
    }
}

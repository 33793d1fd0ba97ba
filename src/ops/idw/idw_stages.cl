// The three textbook stages of Shepard interpolation, over a matrix with a row for each target. A work-group
// takes a row. Follows idw_sum.cl.
//
// MAX_GROUP_SIZE  the most work-items in a group

#define EACH_SAMPLE(sample) \
    for (ulong sample = get_local_id(0); sample < samples; sample += get_local_size(0))

// Squaring shares of the longest side can neither overflow nor fake a hit by underflow.
INLINE REAL length_of(REAL x, REAL y, REAL z) {
    const REAL longest = fmax(fmax(fabs(x), fabs(y)), fabs(z));
    const REAL unit = longest == 0 ? 1 : longest;
    x /= unit;
    y /= unit;
    z /= unit;
    return unit * sqrt(x * x + y * y + z * z);
}

INLINE REAL relative_weight(REAL distance, REAL nearest, REAL power) {
    if (distance == nearest) return 1;
    if (nearest == 0) return 0;
    const REAL ratio = nearest / distance;
    if (power == 2) return ratio * ratio;
    // A ratio too small for the type still has a weight at a low power.
    return exp2(power * (isnormal(ratio) ? log2(ratio) : log2(nearest) - log2(distance)));
}

kernel void idw_distances(ulong samples, ulong dimensions, global const REAL* sample_coordinates,
                          global const REAL* target_coordinates, global REAL* matrix) {
    const size_t target = get_group_id(0);
    global const REAL* from = target_coordinates + target * dimensions;
    EACH_SAMPLE(sample) {
        global const REAL* to = sample_coordinates + sample * dimensions;
        matrix[target * samples + sample] =
            length_of(to[0] - from[0], to[1] - from[1], dimensions == 3 ? to[2] - from[2] : 0);
    }
}

kernel void idw_weights(ulong samples, REAL power, global REAL* matrix, global REAL* weight_sums) {
    local REAL shared[MAX_GROUP_SIZE];
    const size_t target = get_group_id(0);
    global REAL* row = matrix + target * samples;

    REAL nearest = INFINITY;
    EACH_SAMPLE(sample) nearest = fmin(nearest, row[sample]);
    nearest = shared[group_least(shared, nearest)];

    Sum weights = {0, 0};
    EACH_SAMPLE(sample) {
        row[sample] = relative_weight(row[sample], nearest, power);
        add(&weights, row[sample]);
    }
    const REAL total = group_total(shared, weights);
    if (get_local_id(0) == 0) weight_sums[target] = nearest == 0 ? 0 : total;
}

kernel void idw_interpolate(ulong samples, ulong columns, global const REAL* matrix,
                            global const REAL* weight_sums, global const REAL* sample_values,
                            global REAL* target_values) {
    local REAL shared[MAX_GROUP_SIZE];
    const size_t target = get_group_id(0);
    global const REAL* row = matrix + target * samples;

    Sum hits = {0, 0};
    if (weight_sums[target] == 0) {
        EACH_SAMPLE(sample) add(&hits, row[sample]);
    }
    const REAL total_weight = weight_sums[target] + group_total(shared, hits);

    for (ulong column = 0; column < columns; ++column) {
        Sum sum = {0, 0};
        EACH_SAMPLE(sample) add(&sum, row[sample] * sample_values[sample * columns + column]);
        const REAL mean = group_total(shared, sum) / total_weight;
        if (get_local_id(0) == 0) target_values[target * columns + column] = mean;
    }
}

// Shepard interpolation within a radius, with no index, a work-group to a target: for a handful of targets.
// Follows idw_sum.cl, with doubles, and idw_measure.cl, with one lane.
//
// GROUP_SIZE   work-items that share a target's samples
// MAX_COLUMNS  the most values that a sample has

// With `leave_one_out` a target ignores the samples at its place. One with no key below `outside` gets NaN,
// and one that doubles cannot settle gets infinity.
kernel void idw_careful(global const double* sites, global const double* values, uint sample_count,
                        uint columns, global const double* targets, uint leave_one_out, double power,
                        double squared_smoothing, uint smoothed, double outside, double negligible_ratio,
                        global double* means) {
    local double shared[GROUP_SIZE];
    local size_t nearest_samples[GROUP_SIZE];
    const size_t item = get_local_id(0);
    const Site target = site_at(targets, get_group_id(0));
    const double left_out_key = leave_one_out ? 0 : -1;
    const Weighting weighting = weighting_of(power, squared_smoothing, negligible_ratio);

    double nearest_key = INFINITY;
    size_t nearest_sample = 0;
    for (size_t sample = item; sample < sample_count; sample += GROUP_SIZE) {
        const Site site = site_at(sites, sample);
        const double key = key_between(&target, &site);
        if (key < nearest_key && key != left_out_key) {
            nearest_key = key;
            nearest_sample = sample;
        }
    }
    nearest_samples[item] = nearest_sample;
    const size_t winner = group_least(shared, nearest_key);
    const Site nearest_site = site_at(sites, nearest_samples[winner]);
    const double nearest = squared_distance(&target, &nearest_site, shared[winner]);

    // Summing differences from the nearest sample's values gives them back exactly at a hit.
    global const double* base = values + columns * nearest_samples[winner];
    const double cutoff = negligible_key(nearest, weighting);
    Sum weights = {0, 0};
    Sum sums[MAX_COLUMNS] = {{0, 0}};
    for (size_t sample = item; sample < sample_count; sample += GROUP_SIZE) {
        const Site site = site_at(sites, sample);
        const double key = key_between(&target, &site);
        if (key > cutoff || key >= outside || key == left_out_key) continue;
        const double weight =
            key == 0 ? 1 : weight_at(squared_distance(&target, &site, key), nearest, weighting);
        add(&weights, weight);
        for (uint column = 0; column < columns; ++column) {
            add(&sums[column], weight * (values[columns * sample + column] - base[column]));
        }
    }

    const bool settled = !smoothed || nearest + squared_smoothing >= LEAST_SQUARED_DISTANCE;
    const double total_weight = group_total(shared, weights);
    // Within the loop, this choice makes PoCL 6.0 abort.
    const double otherwise = total_weight == 0 ? NAN : INFINITY;
    for (uint column = 0; column < columns; ++column) {
        const double mean = base[column] + group_total(shared, sums[column]) / total_weight;
        const double result = total_weight != 0 && settled && isfinite(mean) ? mean : otherwise;
        if (item == 0) means[columns * get_group_id(0) + column] = result;
    }
}

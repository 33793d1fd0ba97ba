// Shepard interpolation over neighbourhoods: a work-item chooses the samples of its LANES targets, and then
// walks the tree again to sum them. Follows idw_select.cl.
//
// MAX_COLUMNS  the most values that a sample has
// SAVED_SIZE   doubles that hold a work-item's state between launches

#define EACH_COLUMN(column, columns) _Pragma("unroll 1") for (uint column = 0; column < (columns); ++column)
#define EACH_LANE(lane) _Pragma("unroll 1") for (int lane = 0; lane < LANES; ++lane)
#define PATCH_WIDTH (LANES == 1 ? 1 : 4)
#define PATCH_HEIGHT (LANES / PATCH_WIDTH)

typedef union {
    Lanes all;
    double lane[LANES];
} Scalars;

// A leaf's terms gather in `rest`, on top of what rounding has left out of `total`.
typedef struct {
    Lanes total;
    Lanes rest;
} LaneSum;

typedef struct {
    LaneSum weights;
    Lanes count;
} Totals;

// Apart from the Totals, which can then stay in registers.
typedef struct {
    Lanes base;      // The nearest sample's value.
    LaneSum excess;  // Of the weighted differences from that.
} Column;

typedef struct {
    Choice choice;
    Walk walk;
    union {
        struct {
            Selection selection;
            Lanes list[LIST_SIZE];
        } search;
        struct {
            Totals totals;
            LaneSum excesses[MAX_COLUMNS];
        } sums;
    } of;
} Saved;

typedef char saved_state_fits[sizeof(Saved) <= SAVED_SIZE * sizeof(double) ? 1 : -1];

enum Stage { STARTING, CHOOSING, SUMMING, FINISHED };

typedef struct {
    global const double* values;
    global const double* hit_means;       // For each entry, the means of all samples at its site.
    global const double* multiplicities;  // The samples that each entry stands for; null for one each.
    uint columns;
    uint fewest;
    bool smoothed;
    Weighting weighting;
} Summing;

// The targets are a raster, and scattered ones a raster of one row.
typedef struct {
    uint width;
    uint height;
    bool is_grid;
    uint left;  // Of the work-item's patch.
    uint top;
} Patch;

INLINE uint lane_x(Patch patch, int lane) {
    return patch.left + (patch.is_grid ? lane % PATCH_WIDTH : lane);
}

INLINE uint lane_y(Patch patch, int lane) {
    return patch.top + (patch.is_grid ? lane / PATCH_WIDTH : 0);
}

// On a grid, neighbouring work-items of a GPU take a block of 8 by 8 cells, so that their walks are alike.
INLINE Patch patch_of(uint item, uint width, uint height, bool is_grid) {
    Patch patch = {width, height, is_grid, item * LANES, 0};
    if (is_grid) {
        const uint side = LANES == 1 ? 8 : 1;
        const uint across = (width + side * PATCH_WIDTH - 1) / (side * PATCH_WIDTH);
        const uint block = item / (side * side);
        patch.left = (block % across * side + item % side) * PATCH_WIDTH;
        patch.top = (block / across * side + item / side % side) * PATCH_HEIGHT;
    }
    return patch;
}

// A grid has the x of each column and then the y of each row. Scattered targets have a plane for each
// coordinate. Lanes past the edge repeat the last target.
APART Lanes load_plane(global const double* planes, Patch patch, uint plane) {
    Scalars numbers;
    EACH_LANE(lane) {
        const uint position = patch.is_grid && plane == 1 ? min(lane_y(patch, lane), patch.height - 1)
                                                          : min(lane_x(patch, lane), patch.width - 1);
        numbers.lane[lane] = planes[plane * patch.width + position];
    }
    return numbers.all;
}

INLINE Targets load_targets(global const double* planes, Patch patch, bool leave_one_out) {
    const int coordinates = SPHERE ? 2 : AXES;
    Targets targets;
    EACH(axis, coordinates) targets.site.along[axis] = load_plane(planes, patch, axis);
    targets.leaves_one_out = leave_one_out;
#if SPHERE
    const Lanes longitude = targets.site.along[0];
    const Lanes folded = longitude > 90 ? 180 - longitude : longitude < -90 ? -180 - longitude : longitude;
    targets.site.along[2] = series_cosine(targets.site.along[1]);
    targets.position.along[0] = targets.site.along[2] * series_cosine(longitude) * 0.5;
    targets.position.along[1] = targets.site.along[2] * series_sine(folded) * 0.5;
    targets.position.along[2] = series_sine(targets.site.along[1]) * 0.5;
#else
    targets.position = targets.site;
#endif
    return targets;
}

// For each lane, one of the `stride` numbers of its entry.
APART Lanes gather(global const double* numbers, uint stride, Lanes entries) {
    Scalars lanes = {entries};
    EACH_LANE(lane) lanes.lane[lane] = numbers[stride * (size_t)(uint)lanes.lane[lane]];
    return lanes.all;
}

INLINE Mask is_hit(const Choice* choice, const Summing* summing) {
    return choice->nearest_key == ALL(summing->smoothed ? -1 : 0);
}

INLINE Lanes nearest_squared_distance(const Choice* choice, const Tree* tree, const Targets* targets) {
#if SPHERE
    Site site;
    EACH(axis, AXES) site.along[axis] = gather(tree->sites + axis, AXES, choice->nearest_entry);
    return squared_distance(&targets->site, &site, lesser(choice->nearest_key, ALL(1)));
#else
    return choice->nearest_key;
#endif
}

INLINE void carry_over(LaneSum* sum) {
    const Lanes before = sum->total;
    sum->total = before + sum->rest;
    sum->rest -= sum->total - before;
}

INLINE void start_totals(Totals* totals, const Choice* choice, const Summing* summing, Wanted wanted) {
    totals->weights.total = totals->weights.rest = 0;
    // Where the nearest sample alone is enough, nothing is visited merely to be counted.
    totals->count = choice->nearest_key < ALL(summing->fewest == 1 ? wanted.outside : 0) ? ALL(1) : ALL(0);
}

// Whether the chosen samples were summed before the steps ran out.
INLINE bool sums(Totals* totals, Column* columns, const Choice* choice, Walk* walk, const Tree* tree,
                 const Targets* targets, const Summing* summing, Lanes nearest, int* steps) {
    const Lanes past_ties = choice->last_row < 0 ? choice->limit : next_above(choice->limit);
    const bool splits_ties = any_lane((choice->last_row >= 0) & (choice->last_row < ENDLESS));
    // The lower limit keeps a hit in, where the smoothing is so small that its square is 0.
    const Lanes heavy = greater(negligible_key(nearest, summing->weighting), ALL(DBL_MIN));
    const Lanes mattering = is_hit(choice, summing) ? ALL(0) : lesser(heavy, past_ties);
    while (true) {
        const Lanes bound = totals->count < ALL(summing->fewest) ? past_ties : mattering;
        const Leaf leaf = next_leaf(walk, tree, targets, bound, steps);
        if (leaf.begin == leaf.end) return walk->node == 0;
        for (uint entry = leaf.begin; entry < leaf.end; ++entry) {
            const Lanes key = key_of(tree, entry, targets, bound);
            Mask counts = key < bound;
            if (!any_lane(counts)) continue;
            if (splits_ties) counts &= (key < choice->limit) | (ALL(tree->rows[entry]) <= choice->last_row);
            const Site site = site_at(tree->sites, entry);
            const Lanes squared = squared_distance(&targets->site, &site, key);
            const double multiplicity = summing->multiplicities != 0 ? summing->multiplicities[entry] : 1;
            const Lanes weight =
                counts ? multiplicity * weight_at(squared, nearest, summing->weighting) : ALL(0);
            totals->count += counts ? ALL(multiplicity) : ALL(0);
            totals->weights.rest += weight;
            global const double* values = summing->values + summing->columns * (size_t)entry;
            EACH_COLUMN(column, summing->columns) {
                columns[column].excess.rest += weight * (values[column] - columns[column].base);
            }
        }
        carry_over(&totals->weights);
        EACH_COLUMN(column, summing->columns) carry_over(&columns[column].excess);
    }
}

// Writes NaN for too few samples, and infinity where it cannot settle a target.
APART void write_means(global double* means, Patch patch, const Totals* totals, const Column* columns,
                       const Choice* choice, const Summing* summing, Lanes nearest) {
    const Mask hit = is_hit(choice, summing);
    const Mask doubtful = !hit & (nearest + summing->weighting.squared_smoothing < LEAST_SQUARED_DISTANCE);
    EACH_COLUMN(column, summing->columns) {
        Lanes mean = columns[column].base + columns[column].excess.total / totals->weights.total;
        if (any_lane(hit)) {
            mean = hit ? gather(summing->hit_means + column, summing->columns, choice->nearest_entry) : mean;
        }
        mean = (doubtful | !(magnitude(mean) < ENDLESS)) ? ENDLESS : mean;
        const Scalars result = {totals->count < ALL(summing->fewest) ? ALL(NAN) : mean};
        EACH_LANE(lane) {
            const uint x = lane_x(patch, lane);
            const uint y = lane_y(patch, lane);
            if (x < patch.width && y < patch.height) {
                means[(y * patch.width + x) * summing->columns + column] = result.lane[lane];
            }
        }
    }
}

// Takes a work-item on from `stage`, and gives the stage that it reached. PoCL compiles a kernel's own code
// three times over.
#if ON_CPU
__attribute__((noinline))
#else
INLINE
#endif
int advance(int stage, int steps, Patch patch, Tree tree, Wanted wanted, Summing summing,
            global const double* planes, bool leave_one_out, global Saved* saved, global double* means) {
    const Targets targets = load_targets(planes, patch, leave_one_out);
    Choice choice = all_within_radius(wanted);
    Walk walk;
    if (stage != STARTING) {
        choice = saved->choice;
        walk = saved->walk;
    }

    bool chosen = stage == SUMMING;
    if (!chosen) {
        Selection selection;
        Lanes list[LIST_SIZE];
        if (stage == STARTING) {
            start_selection(&selection, list, &walk, wanted, false, ALL(0) == 0);
        } else {
            selection = saved->of.search.selection;
            EACH_PLACE(place) list[place] = saved->of.search.list[place];
        }
        chosen = chooses(&selection, list, &choice, &walk, &tree, &targets, wanted, &steps);
        if (!chosen) {
            saved->of.search.selection = selection;
            EACH_PLACE(place) saved->of.search.list[place] = list[place];
        }
    }
    if (chosen) {
        Totals totals;
        if (stage == SUMMING) {
            totals = saved->of.sums.totals;
        } else {
            start_totals(&totals, &choice, &summing, wanted);
            walk = walk_from_root();
        }
        Column sums_of[MAX_COLUMNS];
        EACH_COLUMN(column, summing.columns) {
            sums_of[column].base = gather(summing.values + column, summing.columns, choice.nearest_entry);
            sums_of[column].excess.total = sums_of[column].excess.rest = 0;
            if (stage == SUMMING) sums_of[column].excess = saved->of.sums.excesses[column];
        }
        const Lanes nearest = nearest_squared_distance(&choice, &tree, &targets);
        if (sums(&totals, sums_of, &choice, &walk, &tree, &targets, &summing, nearest, &steps)) {
            write_means(means, patch, &totals, sums_of, &choice, &summing, nearest);
            return FINISHED;
        }
        saved->of.sums.totals = totals;
        EACH_COLUMN(column, summing.columns) saved->of.sums.excesses[column] = sums_of[column].excess;
    }
    saved->choice = choice;
    saved->walk = walk;
    return chosen ? SUMMING : CHOOSING;
}

// A work-item visits at most `steps` nodes and samples. One that needs more saves its state and raises a
// flag, and the host launches the same targets again with `resumes` set.
kernel void idw_search(global const double* restrict boxes, global const uint* restrict oriented_box_numbers,
                       global const double* restrict oriented_boxes, global const double* restrict sites,
                       global const double* restrict positions, global const uint* restrict rows,
                       uint entry_count, uint depth, global const double* restrict values,
                       global const double* restrict hit_means, global const double* restrict multiplicities,
                       uint columns, uint neighbours, double outside, uint fewest, double power,
                       double squared_smoothing, uint smoothed, double negligible_ratio, uint leave_one_out,
                       global const double* restrict planes, uint width, uint height, uint is_grid,
                       uint resumes, int steps, global uchar* restrict stages,
                       global double* restrict saved_states, global uint* restrict some_unfinished,
                       global double* restrict means) {
    const uint item = (uint)get_global_id(0);
    const Patch patch = patch_of(item, width, height, is_grid);
    if (patch.left >= width || patch.top >= height) return;
    const int stage = resumes ? stages[item] : STARTING;
    if (stage == FINISHED) return;

    const Tree tree = {boxes, oriented_box_numbers, oriented_boxes, sites, positions,
                       rows,  entry_count,          depth};
    const Wanted wanted = {max(neighbours, 1U), neighbours != 0, !smoothed, outside};
    const Weighting weighting = weighting_of(power, squared_smoothing, negligible_ratio);
    const Summing summing = {values, hit_means, multiplicities, columns, fewest, smoothed, weighting};
    global Saved* saved = (global Saved*)(saved_states + (size_t)item * SAVED_SIZE);
    const int reached =
        advance(stage, steps, patch, tree, wanted, summing, planes, leave_one_out, saved, means);
    stages[item] = (uchar)reached;
    if (reached != FINISHED) atomic_or(some_unfinished, 1);
}

// Shepard interpolation over tiles of nearby samples. Follows idw_weight.cl; tiles.hpp packs its input.
//
// DIMENSIONS, COLUMNS        coordinates and values of a sample
// TILE_SIZE                  samples in every tile but the last
// GRID                       1 where the targets' y goes by row, 0 where each target has its own
// PATCH_WIDTH, PATCH_HEIGHT  Lanes of targets that one work-item takes, across and down
// SHARE_RECIPROCAL           1 to divide once for two samples, at power 2
// UNROLL                     samples in one iteration (Turn) of the hot loop: a multiple of 4

#define PATCH_SIZE (PATCH_WIDTH * PATCH_HEIGHT)
#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); ++index)

typedef struct {
    REAL origin[3];
    REAL weight_limit;   // A tile that weighs no more than this has no sample too near the target,
    REAL squared_reach;  // and neither has one whose origin is further off than this.
} Tile;

typedef struct {
    REAL offset[DIMENSIONS];  // From the tile's origin.
    REAL value[COLUMNS];
} Sample;

// The samples of one iteration of the hot loop, laid out so that a GPU fetches them in wide loads.
#define QUADS (UNROLL * (DIMENSIONS + COLUMNS) / 4)
typedef union {
    Sample samples[UNROLL];
    JOIN(REAL, 4) quads[QUADS];
} Turn;

// Each coordinate is the sum of a high and a low part, which have twice the digits of one.
typedef struct {
    JOIN(REAL, 2) parts[DIMENSIONS];
} Place;

typedef struct {
    Lanes high[DIMENSIONS];
    Lanes low[DIMENSIONS];
} Target;

typedef struct {
    Lanes along[DIMENSIONS];
} Offset;

// The weighted sum of each column, then the sum of the weights.
#define WEIGHTS COLUMNS
#define SUMS (COLUMNS + 1)
typedef struct {
    Lanes of[SUMS];
} Sums;

typedef struct {
    REAL power;
    REAL squared_smoothing;
    REAL squared_resolution;
} Weighting;

typedef union {
    Lanes all;
    REAL each[LANES];
} LaneArray;

// A grid has the x of each column and then the y of each row; scattered targets follow one another.
// An array's struct is filled through a pointer: Rusticl miscompiles `array[i] = returns_a_struct()`.
INLINE void load_target(Target* target, global const REAL* coordinates, uint width, uint x, uint y) {
    EACH(axis, DIMENSIONS) {
        if (GRID && axis == 1) {
            target->high[axis] = coordinates[2 * (width + y)];
            target->low[axis] = coordinates[2 * (width + y) + 1];
        } else {
            LaneArray high;
            LaneArray low;
            EACH(lane, LANES) {
                const uint index = GRID ? x + lane : (x + lane) * DIMENSIONS + axis;
                high.each[lane] = coordinates[2 * index];
                low.each[lane] = coordinates[2 * index + 1];
            }
            target->high[axis] = high.all;
            target->low[axis] = low.all;
        }
    }
}

INLINE void store_means(const Sums* totals, global REAL* means) {
    EACH(column, COLUMNS) {
        const LaneArray mean = {totals->of[column] / totals->of[WEIGHTS]};
        EACH(lane, LANES) means[lane * COLUMNS + column] = mean.each[lane];
    }
}

INLINE void find_offset(Offset* offset, const Tile* tile, const Target* target) {
    EACH(axis, DIMENSIONS)
    offset->along[axis] = (target->high[axis] - tile->origin[axis]) + target->low[axis];
}

// On a grid the compiler shares these differences between the targets of a row and of a column.
INLINE Lanes squared_distance(const Offset* target, const Sample* sample, Weighting weighting) {
    Lanes sum = weighting.squared_smoothing;
    EACH(axis, DIMENSIONS) {
        const Lanes difference = target->along[axis] - sample->offset[axis];
        sum = difference * difference + sum;
    }
    return sum;
}

INLINE void add_sample(Sums* sums, Lanes weight, const Sample* sample) {
    EACH(column, COLUMNS) sums->of[column] += weight * sample->value[column];
    sums->of[WEIGHTS] += weight;
}

INLINE void add_two_samples(Sums* sums, const Offset* target, const Sample* first, const Sample* second,
                            Weighting weighting) {
    const Lanes a = squared_distance(target, first, weighting);
    const Lanes b = squared_distance(target, second, weighting);
#if SHARE_RECIPROCAL
    // u / a + v / b = (u b + v a) / (a b)
    const Lanes shared = reciprocal(a * b);
    EACH(column, COLUMNS) sums->of[column] += (first->value[column] * b + second->value[column] * a) * shared;
    sums->of[WEIGHTS] += (a + b) * shared;
#else
    add_sample(sums, weight_at(a, weighting.power), first);
    add_sample(sums, weight_at(b, weighting.power), second);
#endif
}

// The hot loop.
INLINE void add_tile(Sums* sums, const Offset* targets, global const Turn* turns, Weighting weighting) {
#pragma unroll 1
    for (int index = 0; index < TILE_SIZE / UNROLL; ++index) {
        Turn turn;
#if LANES == 1
        EACH(quad, QUADS) turn.quads[quad] = turns[index].quads[quad];
#else
        EACH(sample, UNROLL) turn.samples[sample] = turns[index].samples[sample];
#endif
        EACH(pair, UNROLL / 2) EACH(slot, PATCH_SIZE) {
            add_two_samples(&sums[slot], &targets[slot], &turn.samples[2 * pair], &turn.samples[2 * pair + 1],
                            weighting);
        }
    }
}

// Offsets are rounded in proportion to the tile's size, which is too coarse for a sample near the target.
INLINE bool may_be_too_near(const Tile* tile, const Offset* target, Lanes tile_weight) {
    if (!ANY_LANE(!(tile_weight <= tile->weight_limit))) return false;
    Lanes squared_length = 0;
    EACH(axis, DIMENSIONS) squared_length += target->along[axis] * target->along[axis];
    return ANY_LANE(squared_length <= tile->squared_reach);
}

// A tile's sums from both parts of every coordinate. Where even those are too coarse the weight is NaN.
INLINE void sum_precisely(Sums* sums, const Target* target, global const Place* places,
                          global const Sample* samples, uint count, Weighting weighting) {
    EACH(sum, SUMS) sums->of[sum] = 0;
    Lanes nearest = INFINITY;
#if NVIDIA_PTX
#pragma unroll 4
#endif
    for (uint index = 0; index < count; ++index) {
        Lanes squared = weighting.squared_smoothing;
        EACH(axis, DIMENSIONS) {
            const JOIN(REAL, 2) parts = places[index].parts[axis];
            const Lanes difference = (target->high[axis] - parts.s0) + (target->low[axis] - parts.s1);
            squared = difference * difference + squared;
        }
        nearest = squared < nearest ? squared : nearest;
        const Sample sample = samples[index];
        add_sample(sums, weight_at(squared, weighting.power), &sample);
    }
    sums->of[WEIGHTS] = nearest < weighting.squared_resolution ? (Lanes)NAN : sums->of[WEIGHTS];
}

// Adds `part` to `total`, and leaves in it what rounding left out, for the next tile to start from.
INLINE void carry_over(Sums* total, Sums* part) {
    EACH(sum, SUMS) {
        const Lanes before = total->of[sum];
        total->of[sum] = before + part->of[sum];
        part->of[sum] -= total->of[sum] - before;
    }
}

APART void sum_patch(uint item, global const REAL* restrict tile_data,
                     global const REAL* restrict sample_data, global const REAL* restrict place_data,
                     uint first_sample, uint end_sample, uint sample_count,
                     global const REAL* restrict coordinates, uint width, uint height, REAL power,
                     REAL squared_smoothing, REAL squared_resolution, global REAL* restrict unfinished,
                     global REAL* restrict means) {
    const uint patches_across = width / (PATCH_WIDTH * LANES);
    const uint left = item % patches_across * (PATCH_WIDTH * LANES);
    const uint top = item / patches_across * PATCH_HEIGHT;
    if (top >= height) return;
    const uint cells = width * height;
    const Weighting weighting = {power, squared_smoothing, squared_resolution};

#define X_OF(slot) (left + (slot) % PATCH_WIDTH * LANES)
#define Y_OF(slot) (top + (slot) / PATCH_WIDTH)
#define CELL(planes, plane, slot) ((planes) + ((plane)*cells + Y_OF(slot) * width + X_OF(slot)))

    Target targets[PATCH_SIZE];
    Sums totals[PATCH_SIZE];
    Sums parts[PATCH_SIZE];
    EACH(slot, PATCH_SIZE) {
        load_target(&targets[slot], coordinates, width, X_OF(slot), Y_OF(slot));
        EACH(sum, SUMS) totals[slot].of[sum] = parts[slot].of[sum] = 0;
    }
    if (first_sample != 0) {
        EACH(slot, PATCH_SIZE) EACH(sum, SUMS) {
            totals[slot].of[sum] = LOAD_LANES(CELL(unfinished, sum, slot));
            parts[slot].of[sum] = LOAD_LANES(CELL(unfinished, SUMS + sum, slot));
        }
    }

    for (uint start = first_sample; start < end_sample; start += TILE_SIZE) {
        const Tile tile = ((global const Tile*)tile_data)[start / TILE_SIZE];
        global const Sample* samples = (global const Sample*)sample_data + start;
        const uint count = min(end_sample - start, (uint)TILE_SIZE);
        const bool full = count == TILE_SIZE;

        Offset offsets[PATCH_SIZE];
        EACH(slot, PATCH_SIZE) find_offset(&offsets[slot], &tile, &targets[slot]);
        if (full) add_tile(parts, offsets, (global const Turn*)samples, weighting);
        EACH(slot, PATCH_SIZE) {
            if (!full || may_be_too_near(&tile, &offsets[slot], parts[slot].of[WEIGHTS])) {
                global const Place* places = (global const Place*)place_data + start;
                sum_precisely(&parts[slot], &targets[slot], places, samples, count, weighting);
            }
            carry_over(&totals[slot], &parts[slot]);
        }
    }

    if (end_sample == sample_count) {
        EACH(slot, PATCH_SIZE)
        store_means(&totals[slot], means + (Y_OF(slot) * width + X_OF(slot)) * COLUMNS);
    } else {
        EACH(slot, PATCH_SIZE) EACH(sum, SUMS) {
            STORE_LANES(totals[slot].of[sum], CELL(unfinished, sum, slot));
            STORE_LANES(parts[slot].of[sum], CELL(unfinished, SUMS + sum, slot));
        }
    }
}

// Adds the samples from `first_sample` up to `end_sample` to a raster of targets, which is a whole number
// of patches wide and high. Scattered targets are a raster of one row. The launch that takes the last
// sample writes the `means` of one target after another, with NaN for one that it cannot vouch for;
// earlier ones leave their sums in `unfinished`.
kernel void idw_tiled(global const REAL* restrict tile_data, global const REAL* restrict sample_data,
                      global const REAL* restrict place_data, uint first_sample, uint end_sample,
                      uint sample_count, global const REAL* restrict coordinates, uint width, uint height,
                      REAL power, REAL squared_smoothing, REAL squared_resolution,
                      global REAL* restrict unfinished, global REAL* restrict means) {
    sum_patch(get_global_id(0), tile_data, sample_data, place_data, first_sample, end_sample, sample_count,
              coordinates, width, height, power, squared_smoothing, squared_resolution, unfinished, means);
}

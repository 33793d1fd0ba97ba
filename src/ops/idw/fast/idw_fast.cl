// Sums sources at proxies and targets, and hands the sums of a box's proxies down to the points inside it.
// Follows idw_chebyshev.cl and idw_distance.cl.
//
// TEAM_SIZE      work-items that share a block
// PATCH_SIZE     Lanes of points that a work-item takes at once
// UNROLL         sources in one iteration of the hot loop
// LEAVE_ONE_OUT  1 where a target ignores the source that `own_sources` names for it

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(unroll times)

// Proxies get a loop of their own where the distance is most of the work.
#define PROXY_LOOP (!SPHERE && (REAL_BITS == 32 || WHOLE_POWER != 0))

// So many sources are summed apart, and only those sums need compensation.
#define CHUNK_SIZE 64

// What a point has gathered so far. It is saved as these numbers, one point after another.
typedef struct {
    Sums totals;
    Sums parts;
    Lanes nearest;  // The least scaled squared distance.
} Tally;
#define TALLY_SIZE (2 * SUMS + 1)
typedef union {
    Tally tally;
    LaneArray numbers[TALLY_SIZE];
} TallyNumbers;

typedef struct {
    REAL power;
    REAL squared_smoothing;
    REAL squared_resolution;
    REAL nearest_allowed;  // Scaled squared distances past these two overflow and underflow a weight.
    REAL furthest_allowed;
} Weighting;

// Past the end of the block its last point repeats.
INLINE uint point_in_lane(const Block* block, uint first, int lane) {
    return min(first + lane, block->end_point - 1);
}

// An array's struct is filled through a pointer: Rusticl miscompiles `array[i] = returns_a_struct()`.
APART void load_places(Places* places, global const Pair* coordinates, const Block* block, uint first) {
    LaneArray high[PAIRS];
    LaneArray low[PAIRS];
    for (int lane = 0; lane < LANES; ++lane) {
        EACH(pair, PAIRS) {
            const Pair parts = pair_at(coordinates, &block->points, point_in_lane(block, first, lane), pair);
            high[pair].each[lane] = parts.s0;
            low[pair].each[lane] = parts.s1;
        }
    }
    EACH(pair, PAIRS) {
        places->high[pair] = high[pair].all;
        places->low[pair] = low[pair].all;
    }
}

APART void resume(Tally* tally, global const REAL* saved, const Block* block, uint first) {
    EACH(sum, SUMS) tally->totals.of[sum] = tally->parts.of[sum] = 0;
    tally->nearest = INFINITY;
    // A work-item past the block's end would read the last point's sums while their owner saves them.
    if (block->resumes_from == NOWHERE || first >= block->end_point) return;
    LaneArray kept[TALLY_SIZE];
    for (int lane = 0; lane < LANES; ++lane) {
        global const REAL* numbers =
            saved + (block->resumes_from + point_in_lane(block, first, lane)) * TALLY_SIZE;
        EACH(number, TALLY_SIZE) kept[number].each[lane] = numbers[number];
    }
    EACH(sum, SUMS) {
        tally->totals.of[sum] = kept[sum].all;
        tally->parts.of[sum] = kept[SUMS + sum].all;
    }
    tally->nearest = kept[2 * SUMS].all;
}

// The position of each target's own place among the sources from `first_source` on.
INLINE Lanes own_positions(global const uint* own_sources, const Block* block, uint first,
                           uint first_source) {
    LaneArray positions;
    EACH(lane, LANES) {
        const uint own = block->points.height == 0
                             ? own_sources[block->first_mean + point_in_lane(block, first, lane)]
                             : NOWHERE;
        positions.each[lane] = own - first_source;
    }
    return positions.all;
}

INLINE Lanes weight_of(Lanes squared, const Weighting* weighting) {
    if (WHOLE_POWER == 0) squared = LESSER(squared, (Lanes)weighting->furthest_allowed);
    return weight_at(squared, weighting->power);
}

// What rounding leaves out of the totals stays in the parts, for the next sources to start from.
INLINE void carry_over(Tally* tallies) {
    EACH(slot, PATCH_SIZE) EACH(sum, SUMS) {
        const Lanes before = tallies[slot].totals.of[sum];
        tallies[slot].totals.of[sum] = before + tallies[slot].parts.of[sum];
        tallies[slot].parts.of[sum] -= tallies[slot].totals.of[sum] - before;
    }
}

// The hot loop for samples.
INLINE void add_chunk(Tally* tallies, const Places* places, const Lanes* own, global const Source* sources,
                      uint count, REAL scale, const Weighting* weighting) {
    UNROLLED(UNROLL)
    for (uint index = 0; index < count; ++index) {
        const Source source = sources[index];
        EACH(slot, PATCH_SIZE) {
            Lanes squared = squared_distance(&places[slot], &source, weighting->squared_smoothing) * scale;
            if (LEAVE_ONE_OUT) squared = own[slot] == (REAL)index ? (Lanes)INFINITY : squared;
            tallies[slot].nearest = LESSER(squared, tallies[slot].nearest);
            Lanes weight = weight_of(squared, weighting);
            if (LEAVE_ONE_OUT) weight = own[slot] == (REAL)index ? (Lanes)0 : weight;
            EACH(sum, SUMS) tallies[slot].parts.of[sum] += weight * source.charges[sum];
        }
    }
    carry_over(tallies);
}

// The hot loop for the proxies of one box. Off the sphere a squared distance is the sum of one term for the
// proxy's column and one for its row.
INLINE void add_proxies(Tally* tallies, const Places* places, global const Source* proxies, REAL scale,
                        const Weighting* weighting) {
    Lanes column_terms[PATCH_SIZE][ORDER];
    Lanes least_column_term[PATCH_SIZE];
    EACH(slot, PATCH_SIZE) least_column_term[slot] = INFINITY;
    EACH(column, ORDER) EACH(slot, PATCH_SIZE) {
        const Lanes across = difference_along(&places[slot], 0, proxies[column].place[0]);
        column_terms[slot][column] = across * across * scale;
        least_column_term[slot] = LESSER(column_terms[slot][column], least_column_term[slot]);
    }
    for (int plane = 0; plane < PROXY_ROWS / ORDER; ++plane) {
        UNROLLED(1)
        for (int row = 0; row < ORDER; ++row, proxies += ORDER) {
            Lanes row_terms[PATCH_SIZE];
            EACH(slot, PATCH_SIZE) {
                Lanes term = weighting->squared_smoothing;
                EACH(other, DIMENSIONS - 1) {
                    const Lanes along = difference_along(&places[slot], 1 + other, proxies->place[1 + other]);
                    term = along * along + term;
                }
                row_terms[slot] = term * scale;
                tallies[slot].nearest =
                    LESSER(row_terms[slot] + least_column_term[slot], tallies[slot].nearest);
            }
            EACH(column, ORDER) EACH(slot, PATCH_SIZE) {
                const Lanes weight = weight_of(row_terms[slot] + column_terms[slot][column], weighting);
                EACH(sum, SUMS) tallies[slot].parts.of[sum] += weight * proxies[column].charges[sum];
            }
        }
        carry_over(tallies);
    }
}

APART void inherit(Sums* totals, const Places* places, const Block* block, global const REAL* saved) {
    Basis basis;
    find_basis(&basis, &block->box, places);
    Sums inherited;
    EACH(sum, SUMS) inherited.of[sum] = 0;
    for (uint row = 0; row < PROXY_ROWS; ++row) {
        global const REAL* proxies = saved + (block->inherits_from + row * ORDER) * TALLY_SIZE;
        EACH(sum, SUMS) {
            Lanes along_row = 0;
            EACH(node, ORDER) along_row += basis.along[0][node] * proxies[node * TALLY_SIZE + sum];
            inherited.of[sum] += along_row * row_basis(&basis, row);
        }
    }
    EACH(sum, SUMS) totals->of[sum] += inherited.of[sum] * block->inherited_scale;
}

// A sample nearer than the resolution has a rough weight. That matters only as far as others share the total.
INLINE Lanes trusted_weights(const Tally* tally, REAL scale, const Weighting* weighting) {
    const Lanes total = tally->totals.of[WEIGHTS];
    const Lanes others =
        LESSER(fabs(1 - weight_of(tally->nearest, weighting) / total) + (REAL)1e-4f, (Lanes)1);
    const Lanes too_near =
        weighting->squared_resolution * scale * others * others + weighting->nearest_allowed;
    return tally->nearest >= too_near ? total : (Lanes)NAN;
}

APART void save(const Tally* tally, const Block* block, uint first, const Weighting* weighting,
                global REAL* saved) {
    TallyNumbers kept = {*tally};
    // The points that inherit these sums do not see the distance.
    kept.tally.totals.of[WEIGHTS] =
        tally->nearest < weighting->nearest_allowed ? (Lanes)NAN : tally->totals.of[WEIGHTS];
    for (int lane = 0; lane < LANES && first + lane < block->end_point; ++lane) {
        global REAL* numbers = saved + (block->saves_to + first + lane) * TALLY_SIZE;
        EACH(number, TALLY_SIZE) numbers[number] = kept.numbers[number].each[lane];
    }
}

APART void store_means(const Tally* tally, const Block* block, uint first, const Weighting* weighting,
                       global REAL* means) {
    const Lanes weights = trusted_weights(tally, block->scale, weighting);
    LaneArray columns[COLUMNS];
    EACH(column, COLUMNS) columns[column].all = tally->totals.of[1 + column] / weights;
    for (int lane = 0; lane < LANES && first + lane < block->end_point; ++lane) {
        const uint row = (first + lane) / block->points.width;
        const uint cell =
            block->first_mean + row * block->mean_stride + (first + lane - row * block->points.width);
        EACH(column, COLUMNS) means[cell * COLUMNS + column] = columns[column].each[lane];
    }
}

APART void sum_block(global const Block* own_block, uint member, global const SourceRun* restrict runs,
                     global const Pair* restrict coordinates, global const Source* restrict sources,
                     uint sample_count, global const uint* restrict own_sources, Weighting weighting,
                     global REAL* saved, global REAL* restrict means) {
    const Block block = *own_block;
#define FIRST_OF(slot) (first + (slot) * (TEAM_SIZE * LANES))
    for (uint first = block.first_point + member * LANES; first < block.end_point;
         first = FIRST_OF(PATCH_SIZE)) {
        Places places[PATCH_SIZE];
        Tally tallies[PATCH_SIZE];
        EACH(slot, PATCH_SIZE) {
            load_places(&places[slot], coordinates, &block, FIRST_OF(slot));
            resume(&tallies[slot], saved, &block, FIRST_OF(slot));
        }

        for (uint next = block.first_run; next < block.end_run; ++next) {
            const SourceRun run = runs[next];
            if (PROXY_LOOP && run.first >= sample_count) {
                add_proxies(tallies, places, sources + run.first, block.scale, &weighting);
                continue;
            }
            for (uint done = 0; done < run.count; done += CHUNK_SIZE) {
                Lanes own[PATCH_SIZE];
                EACH(slot, PATCH_SIZE) {
                    if (LEAVE_ONE_OUT)
                        own[slot] = own_positions(own_sources, &block, FIRST_OF(slot), run.first + done);
                }
                add_chunk(tallies, places, own, sources + run.first + done,
                          min(run.count - done, (uint)CHUNK_SIZE), block.scale, &weighting);
            }
        }

        EACH(slot, PATCH_SIZE) {
            if (block.inherits_from != NOWHERE) inherit(&tallies[slot].totals, &places[slot], &block, saved);
            if (block.saves_to != NOWHERE) {
                save(&tallies[slot], &block, FIRST_OF(slot), &weighting, saved);
            } else {
                store_means(&tallies[slot], &block, FIRST_OF(slot), &weighting, means);
            }
        }
    }
}

// A target that this kernel cannot vouch for gets NaN.
kernel void idw_fast(global const REAL* restrict blocks, uint first_block, uint block_count,
                     global const uint* restrict runs, global const REAL* restrict coordinates,
                     global const REAL* restrict sources, uint sample_count,
                     global const uint* restrict own_sources, REAL power, REAL squared_smoothing,
                     REAL squared_resolution, REAL nearest_allowed, REAL furthest_allowed, global REAL* saved,
                     global REAL* restrict means) {
    const uint index = get_global_id(0) / TEAM_SIZE;
    if (index >= block_count) return;
    const Weighting weighting = {power, squared_smoothing, squared_resolution, nearest_allowed,
                                 furthest_allowed};
    sum_block((global const Block*)blocks + first_block + index, get_global_id(0) % TEAM_SIZE,
              (global const SourceRun*)runs, (global const Pair*)coordinates, (global const Source*)sources,
              sample_count, own_sources, weighting, saved, means);
}

// What the kernels of fast summation are told; tables.hpp writes it. Follows idw_weight.cl.
//
// DIMENSIONS, COLUMNS  coordinates and values of a sample
// SPHERE               1 where the two coordinates are degrees of longitude and latitude

#define EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); ++index)
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define NOWHERE 0xffffffffu

// A coordinate is the sum of two parts. On the sphere a third pair holds the latitude's sine and cosine.
#define PAIRS (DIMENSIONS + SPHERE)
typedef JOIN(REAL, 2) Pair;

// The sum of the weights, then the weighted sum of each column.
#define WEIGHTS 0
#define SUMS (1 + COLUMNS)
typedef struct {
    Lanes of[SUMS];
} Sums;

// A sample, whose charges are 1 and its values; the sum of those at one place; or a proxy, whose charges are
// its share of many samples'.
typedef struct {
    Pair place[PAIRS];
    REAL charges[SUMS];
} Source;

typedef struct {
    uint first;
    uint count;
} SourceRun;

typedef struct {
    REAL centre[3][2];
    REAL inverse_half_sides[3];
} ProxyBox;

// Points whose coordinates lie in a table: proxies, cells of a grid, or scattered targets.
typedef struct {
    uint first[3];
    uint width;
    uint height;  // 0 for scattered targets, which share no coordinate.
} Lattice;

// Some points of a lattice, and the sources that they take.
typedef struct {
    ProxyBox box;          // Of the proxies that are inherited from, or that are being charged.
    REAL scale;            // Squared distances are multiplied by this.
    REAL inherited_scale;  // Brings inherited sums to that scale.
    Lattice points;
    uint first_point;
    uint end_point;
    uint first_run;
    uint end_run;
    uint
        inherits_from;  // These three number saved sums, or are NOWHERE. A block that saves none gives means;
    uint resumes_from;  // one that charges proxies saves to the sources.
    uint saves_to;
    uint first_mean;
    uint mean_stride;
} Block;

typedef struct {
    Lanes high[PAIRS];
    Lanes low[PAIRS];
} Places;

typedef union {
    Lanes all;
    REAL each[LANES];
} LaneArray;

INLINE Pair pair_at(global const Pair* coordinates, const Lattice* lattice, uint point, int pair) {
    const uint row = point / lattice->width;
    const uint height = max(lattice->height, 1u);
    const uint position = pair == 0 || lattice->height == 0 ? point - row * lattice->width
                          : DIMENSIONS == 2                 ? row
                          : pair == 1                       ? row % height
                                                            : row / height;
    return coordinates[lattice->first[pair] + position];
}

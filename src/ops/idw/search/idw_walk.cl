// A walk through a BalancedTree for the LANES targets of a work-item together, nearer nodes first. It
// needs no stack, so it can stop anywhere and go on in the next launch. Follows idw_measure.cl.

typedef struct {
    global const double* boxes;               // For each node its low corner, then its high corner.
    global const uint* oriented_box_numbers;  // For each node; 0 where it has none.
    global const double* oriented_boxes;      // Two corners, then the axes.
    global const double* sites;               // For each entry.
    global const double* positions;           // The same, except on the sphere.
    global const uint* rows;
    uint entry_count;
    uint depth;
} Tree;

typedef struct {
    Site site;
    Site position;
    bool leaves_one_out;  // Whether each ignores the samples at its own site.
} Targets;

typedef struct {
    uint node;   // The next to enter; 0 at the end.
    uint trail;  // Bit n is set where the sibling of the node's nth ancestor is still to be entered.
} Walk;

typedef struct {
    uint begin;
    uint end;
} Leaf;

INLINE Walk walk_from_root(void) {
    const Walk walk = {1, 0};
    return walk;
}

// No sample of the node has a smaller key. In an axis-aligned box rounding keeps the order of differences and
// their squares; an oriented one has the margins of oriented_box.hpp.
INLINE Lanes least_key(const Tree* tree, uint node, const Targets* targets) {
    global const double* box = tree->boxes + 2 * AXES * (size_t)node;
    Site position = targets->position;
    const uint oriented = tree->oriented_box_numbers[node];
    if (oriented != 0) {
        box = tree->oriented_boxes + (2 + AXES) * AXES * (size_t)oriented;
        EACH(axis, AXES) {
            global const double* direction = box + (2 + axis) * AXES;
            position.along[axis] = targets->position.along[0] * direction[0];
            EACH(other, AXES - 1)
            position.along[axis] += targets->position.along[other + 1] * direction[other + 1];
        }
    }
    Site nearest;
    EACH(axis, AXES) nearest.along[axis] = lesser(greater(position.along[axis], box[axis]), box[AXES + axis]);
    return straight_key(&position, &nearest) * (oriented != 0 ? 1 - 0x1p-44 : 1);
}

INLINE void leave_node(Walk* walk) {
    const uint levels = popcount((walk->trail - 1) & ~walk->trail) & 31;
    walk->node = walk->trail == 0 ? 0 : (walk->node >> levels) ^ 1;
    walk->trail = (walk->trail >> levels) & ~1U;
}

// The next leaf that may hold a key below `bound`. It is empty at the end of the walk, or of the `steps`.
INLINE Leaf next_leaf(Walk* walk, const Tree* tree, const Targets* targets, Lanes bound, int* steps) {
    Leaf leaf = {0, 0};
    bool in_bound = false;
    while (walk->node != 0 && *steps > 0) {
        --*steps;
        if (walk->node >> tree->depth != 0) {
            const uint node = walk->node;
            leave_node(walk);
            if (!in_bound && !any_lane(least_key(tree, node, targets) < bound)) continue;
            const ulong across = node - (1U << tree->depth);
            leaf.begin = (uint)(across * tree->entry_count >> tree->depth);
            leaf.end = (uint)((across + 1) * tree->entry_count >> tree->depth);
            *steps -= (int)(leaf.end - leaf.begin);
            break;
        }
        const Lanes lower = least_key(tree, 2 * walk->node, targets);
        const Lanes upper = least_key(tree, 2 * walk->node + 1, targets);
        const bool wants_lower = any_lane(lower < bound);
        const bool wants_upper = any_lane(upper < bound);
        in_bound = wants_lower || wants_upper;
        if (in_bound) {
            // Only the targets that still look here have a say in the order.
            walk->node = 2 * walk->node + (any_lane(lower < lesser(bound, next_above(upper))) ? 0 : 1);
            walk->trail = 2 * walk->trail + (wants_lower && wants_upper ? 1 : 0);
        } else {
            leave_node(walk);
        }
    }
    return leaf;
}

// Infinite for a sample that is left out. It may be so for one that is at or beyond every target's bound.
INLINE Lanes key_of(const Tree* tree, uint entry, const Targets* targets, Lanes bound) {
#if SPHERE
    // A chord is far cheaper than a haversine, and these margins cover its rounding.
    const Site position = site_at(tree->positions, entry);
    if (!any_lane(straight_key(&targets->position, &position) * (1 - 1e-7) - 1e-21 < bound)) return ENDLESS;
#endif
    const Site site = site_at(tree->sites, entry);
    const Lanes key = key_between(&targets->site, &site);
    if (!targets->leaves_one_out) return key;
    return key == 0 ? ENDLESS : key;
}

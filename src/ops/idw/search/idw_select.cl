// Finds the nearest sample, and the key and the row of the kth nearest, for any k, with no memory but
// registers and no branch between lanes. Follows idw_walk.cl.
//
// LIST_SIZE  ranks that one walk can sort
// ON_CPU     1 where the device is one, whatever the number of lanes
//
// Each walk counts the ranks up to a guess and lists the least ones above it. Below LIST_SIZE one walk finds
// the kth; otherwise the counts narrow the guess until the list holds it. A sample's rank is its key. Where
// the kth key is tied the search runs once more, and ranks the tied samples by their rows.

typedef struct {
    uint count;          // k
    bool limited;        // Whether the samples after the kth are dropped, or only the nearest is wanted.
    bool stops_at_hits;  // Whether a target on a sample needs no others.
    double outside;      // The least key beyond the radius.
} Wanted;

// The samples that count are those with a key below `limit`, and at `limit` those up to `last_row`.
typedef struct {
    Lanes nearest_key;
    Lanes nearest_entry;
    Lanes limit;
    Lanes last_row;
} Choice;

// Its list, of LIST_SIZE ranks in rising order, lies apart so that the rest can stay in registers.
typedef struct {
    Lanes guess;
    Lanes counted;
    Lanes greatest_counted;
    Lanes origin;  // The least rank.
    Lanes low;     // The kth rank lies from `low` to `high`, and is found when they meet.
    Lanes high;
    Lanes count_to_low;
    Lanes count_to_high;  // 0 until a guess has been too high.
    Lanes tied;           // 1 where the next rank may equal the kth.
    uint walks;
    uint by_row;
} Selection;

// A GPU keeps the list in registers, which have no addresses. On a CPU it is in memory anyway, where a loop
// is much quicker to compile and can skip the unused places.
#if ON_CPU
#define LIST_LOOP _Pragma("unroll 1") for
#else
#define LIST_LOOP _Pragma("unroll") for
#endif
#define LOWEST_PLACE(wanted) (LANES == 1 ? 1 : max(unused_places(wanted), 1))
#define EACH_PLACE(place) LIST_LOOP(int place = 0; place < LIST_SIZE; ++place)
#define EACH_PLACE_DOWN(place, wanted) \
    LIST_LOOP(int place = LIST_SIZE - 1; place >= LOWEST_PLACE(wanted); --place)

// Unused places at the start of the list make its last the (k + 1)th rank, which bounds the search.
INLINE int unused_places(Wanted wanted) {
    return wanted.count < LIST_SIZE ? LIST_SIZE - 1 - (int)wanted.count : 0;
}

INLINE double beyond_all_ranks(const Selection* selection, Wanted wanted) {
    return selection->by_row ? INFINITY : wanted.outside;
}

APART void start_walk(Selection* selection, Lanes* list, Walk* walk, Wanted wanted) {
    EACH_PLACE(place)
    list[place] = ALL(place < unused_places(wanted) ? -1 : beyond_all_ranks(selection, wanted));
    selection->counted = 0;
    selection->greatest_counted = -1;
    *walk = walk_from_root();
}

INLINE void start_selection(Selection* selection, Lanes* list, Walk* walk, Wanted wanted, bool by_row,
                            Mask searching) {
    selection->walks = 0;
    selection->by_row = by_row;
    selection->guess = -1;
    selection->high = beyond_all_ranks(selection, wanted);
    selection->low = searching ? ALL(-1) : selection->high;
    selection->origin = selection->count_to_low = selection->count_to_high = selection->tied = 0;
    start_walk(selection, list, walk, wanted);
}

// A lane looks at no key from this on.
INLINE Lanes search_bound(const Selection* selection, const Lanes* list, const Choice* choice,
                          Wanted wanted) {
    // Twice the count shows well enough that a guess is too high, and there may be millions more.
    Mask idle = (selection->low >= selection->high) | (selection->counted >= ALL(2.0 * wanted.count));
    if (wanted.stops_at_hits) idle |= choice->nearest_key == 0;
    return idle ? ALL(0) : selection->by_row ? next_above(choice->limit) : list[LIST_SIZE - 1];
}

INLINE void add_rank(Selection* selection, Lanes* list, Lanes rank, Wanted wanted) {
    if (selection->walks != 0 || selection->by_row) {
        const Mask counts = rank <= selection->guess;
        selection->counted += counts ? ALL(1) : ALL(0);
        selection->greatest_counted = greater(selection->greatest_counted, counts ? rank : ALL(-1));
        rank = counts ? ENDLESS : rank;
        if (!any_lane(rank < list[LIST_SIZE - 1])) return;
    }
    EACH_PLACE_DOWN(place, wanted) {
        list[place] = lesser(list[place], greater(list[place - 1], rank));
    }
    list[0] = lesser(list[0], rank);
}

INLINE void rank_leaf(Selection* selection, Lanes* list, Choice* choice, Leaf leaf, const Tree* tree,
                      const Targets* targets, Lanes bound, Wanted wanted) {
    for (uint entry = leaf.begin; entry < leaf.end; ++entry) {
        Lanes rank = key_of(tree, entry, targets, bound);
        if (!any_lane(rank < bound)) continue;
        if (selection->by_row) {
            rank = rank < choice->limit ? ALL(-1) : rank == choice->limit ? ALL(tree->rows[entry]) : ENDLESS;
        } else {
            choice->nearest_entry = rank < choice->nearest_key ? ALL(entry) : choice->nearest_entry;
            choice->nearest_key = lesser(rank, choice->nearest_key);
        }
        add_rank(selection, list, rank, wanted);
    }
}

// Narrows the search by what a walk has found.
INLINE void narrow(Selection* selection, Lanes* list, Wanted wanted) {
    const Lanes wanted_place = ALL(unused_places(wanted) + (wanted.count - 1.0)) - selection->counted;
    Lanes kth = 0;
    Lanes next = 0;
    EACH_PLACE_DOWN(place, wanted) {
        kth = wanted_place == ALL(place - 1) ? list[place - 1] : kth;
        next = wanted_place == ALL(place - 1) ? list[place] : next;
    }
    const Mask searching = selection->low < selection->high;
    const Mask too_high = searching & (selection->counted >= ALL(wanted.count));
    const Mask too_low = searching & (wanted_place >= ALL(LIST_SIZE - 1));
    const Mask found = searching & !too_high & !too_low;
    if (selection->walks++ == 0) selection->origin = list[0];
    selection->tied = found ? (next == kth ? ALL(1) : ALL(0)) : searching ? ALL(1) : selection->tied;
    selection->low = found ? kth : too_low ? list[LIST_SIZE - 1] : selection->low;
    selection->high = found ? kth : too_high ? selection->greatest_counted : selection->high;
    selection->count_to_low = too_low ? selection->counted + LIST_SIZE : selection->count_to_low;
    selection->count_to_high = too_high ? selection->counted : selection->count_to_high;
}

// Aims half a list short of the kth rank, as if ranks were evenly spread; where that is slow, it bisects.
INLINE void guess_again(Selection* selection, Wanted wanted) {
    const Lanes missing = ALL(wanted.count) - selection->count_to_low;
    const Lanes stride = missing < ALL(LIST_SIZE - 1) ? ALL(0) : missing - LIST_SIZE / 2;
    const Mask bracketed = selection->count_to_high != 0;
    const Lanes span = bracketed ? selection->high - selection->low : selection->low - selection->origin;
    const Lanes ranks_in_span =
        bracketed ? selection->count_to_high - selection->count_to_low : selection->count_to_low;
    const bool bisects = selection->walks > 4 && selection->walks % 2 != 0;
    const Lanes share = bisects ? (bracketed ? ALL(0.5) : ALL(3)) : stride / greater(ranks_in_span, ALL(1));
    const Lanes guess = lesser(selection->low + span * share, next_below(selection->high));
    selection->guess = selection->low < selection->high ? guess : ALL(-1);
}

// Ends a walk, and starts the next if there is one.
APART bool concludes(Selection* selection, Lanes* list, Choice* choice, Walk* walk, Wanted wanted) {
    if (!wanted.limited) return true;
    narrow(selection, list, wanted);
    // With a hit, and with fewer than k samples, all within the radius count.
    const Mask hit = choice->nearest_key == ALL(wanted.stops_at_hits ? 0 : -1);
    selection->low = hit ? selection->high : selection->low;
    if (any_lane(selection->low < selection->high)) {
        guess_again(selection, wanted);
        start_walk(selection, list, walk, wanted);
        return false;
    }
    const Mask full = !hit & (selection->high < ALL(beyond_all_ranks(selection, wanted)));
    if (selection->by_row) {
        choice->last_row = full ? selection->high : choice->last_row;
        return true;
    }
    choice->limit = full ? selection->high : choice->limit;
    choice->last_row = full ? ENDLESS : choice->last_row;
    const Mask tied = full & (selection->tied != 0);
    if (!any_lane(tied)) return true;
    start_selection(selection, list, walk, wanted, true, tied);
    return false;
}

INLINE Choice all_within_radius(Wanted wanted) {
    const Choice choice = {ENDLESS, ALL(0), ALL(wanted.outside), ALL(-1)};
    return choice;
}

// Whether the choice was made before the steps ran out.
INLINE bool chooses(Selection* selection, Lanes* list, Choice* choice, Walk* walk, const Tree* tree,
                    const Targets* targets, Wanted wanted, int* steps) {
    while (true) {
        const Lanes bound = search_bound(selection, list, choice, wanted);
        const Leaf leaf = next_leaf(walk, tree, targets, bound, steps);
        if (leaf.begin != leaf.end) {
            rank_leaf(selection, list, choice, leaf, tree, targets, bound, wanted);
        } else if (walk->node != 0) {
            return false;
        } else if (concludes(selection, list, choice, walk, wanted)) {
            return true;
        }
    }
}

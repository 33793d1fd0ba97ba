// Finds the nearest sample, and the key and the row of the kth nearest, for any k, with no memory but
// registers and no branch between lanes. Follows idw_walk.cl.
//
// LIST_SIZE  ranks that one walk can sort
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

typedef struct {
    Lanes list[LIST_SIZE];  // In rising order.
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

// Unused places at the start of the list make its last the (k + 1)th rank, which bounds the search.
INLINE int unused_places(Wanted wanted) {
    return wanted.count < LIST_SIZE ? LIST_SIZE - 1 - (int)wanted.count : 0;
}

INLINE double beyond_all_ranks(const Selection* selection, Wanted wanted) {
    return selection->by_row ? INFINITY : wanted.outside;
}

INLINE void start_walk(Selection* selection, Walk* walk, Wanted wanted) {
    EACH(place, LIST_SIZE) {
        selection->list[place] =
            ALL(place < unused_places(wanted) ? -1 : beyond_all_ranks(selection, wanted));
    }
    selection->counted = 0;
    selection->greatest_counted = -1;
    *walk = walk_from_root();
}

INLINE void start_selection(Selection* selection, Walk* walk, Wanted wanted, bool by_row, Mask searching) {
    selection->walks = 0;
    selection->by_row = by_row;
    selection->guess = -1;
    selection->high = beyond_all_ranks(selection, wanted);
    selection->low = searching ? ALL(-1) : selection->high;
    selection->origin = selection->count_to_low = selection->count_to_high = selection->tied = 0;
    start_walk(selection, walk, wanted);
}

// A lane looks at no key from this on.
INLINE Lanes search_bound(const Selection* selection, const Choice* choice, Wanted wanted) {
    // Twice the count shows well enough that a guess is too high, and there may be millions more.
    Mask idle = (selection->low >= selection->high) | (selection->counted >= ALL(2.0 * wanted.count));
    if (wanted.stops_at_hits) idle |= choice->nearest_key == 0;
    return idle ? ALL(0) : selection->by_row ? next_above(choice->limit) : selection->list[LIST_SIZE - 1];
}

INLINE void add_rank(Selection* selection, Lanes rank) {
    if (selection->walks != 0 || selection->by_row) {
        const Mask counts = rank <= selection->guess;
        selection->counted += counts ? ALL(1) : ALL(0);
        selection->greatest_counted = greater(selection->greatest_counted, counts ? rank : ALL(-1));
        rank = counts ? ENDLESS : rank;
        if (!any_lane(rank < selection->list[LIST_SIZE - 1])) return;
    }
    EACH(step, LIST_SIZE - 1) {
        const int place = LIST_SIZE - 1 - step;
        selection->list[place] = lesser(selection->list[place], greater(selection->list[place - 1], rank));
    }
    selection->list[0] = lesser(selection->list[0], rank);
}

INLINE void rank_leaf(Selection* selection, Choice* choice, Leaf leaf, const Tree* tree,
                      const Targets* targets, Lanes bound) {
    for (uint entry = leaf.begin; entry < leaf.end; ++entry) {
        Lanes rank = key_of(tree, entry, targets, bound);
        if (!any_lane(rank < bound)) continue;
        if (selection->by_row) {
            rank = rank < choice->limit ? ALL(-1) : rank == choice->limit ? ALL(tree->rows[entry]) : ENDLESS;
        } else {
            choice->nearest_entry = rank < choice->nearest_key ? ALL(entry) : choice->nearest_entry;
            choice->nearest_key = lesser(rank, choice->nearest_key);
        }
        add_rank(selection, rank);
    }
}

// Narrows the search by what a walk has found.
INLINE void narrow(Selection* selection, Wanted wanted) {
    const Lanes wanted_place = ALL(unused_places(wanted) + (wanted.count - 1.0)) - selection->counted;
    Lanes kth = 0;
    Lanes next = 0;
    EACH(place, LIST_SIZE - 1) {
        kth = wanted_place == ALL(place) ? selection->list[place] : kth;
        next = wanted_place == ALL(place) ? selection->list[place + 1] : next;
    }
    const Mask searching = selection->low < selection->high;
    const Mask too_high = searching & (selection->counted >= ALL(wanted.count));
    const Mask too_low = searching & (wanted_place >= ALL(LIST_SIZE - 1));
    const Mask found = searching & !too_high & !too_low;
    if (selection->walks++ == 0) selection->origin = selection->list[0];
    selection->tied = found ? (next == kth ? ALL(1) : ALL(0)) : searching ? ALL(1) : selection->tied;
    selection->low = found ? kth : too_low ? selection->list[LIST_SIZE - 1] : selection->low;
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
INLINE bool concludes(Selection* selection, Choice* choice, Walk* walk, Wanted wanted) {
    if (!wanted.limited) return true;
    narrow(selection, wanted);
    // With a hit, and with fewer than k samples, all within the radius count.
    const Mask hit = choice->nearest_key == ALL(wanted.stops_at_hits ? 0 : -1);
    selection->low = hit ? selection->high : selection->low;
    if (any_lane(selection->low < selection->high)) {
        guess_again(selection, wanted);
        start_walk(selection, walk, wanted);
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
    start_selection(selection, walk, wanted, true, tied);
    return false;
}

INLINE Choice all_within_radius(Wanted wanted) {
    const Choice choice = {ENDLESS, ALL(0), ALL(wanted.outside), ALL(-1)};
    return choice;
}

// Whether the choice was made before the steps ran out.
INLINE bool chooses(Selection* selection, Choice* choice, Walk* walk, const Tree* tree,
                    const Targets* targets, Wanted wanted, int* steps) {
    while (true) {
        const Lanes bound = search_bound(selection, choice, wanted);
        const Leaf leaf = next_leaf(walk, tree, targets, bound, steps);
        if (leaf.begin != leaf.end) {
            rank_leaf(selection, choice, leaf, tree, targets, bound);
        } else if (walk->node != 0) {
            return false;
        } else if (concludes(selection, choice, walk, wanted)) {
            return true;
        }
    }
}

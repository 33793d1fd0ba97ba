// Has a sample of a launch log its accesses and blocks. sampling.hpp says how the sample is drawn.
//
// Every function has `__clarion_here`, a uint4 of a record's path, thinning, group and rank. The lanes of a
// request are those that log one site with the same path, so they meet again after they have diverged.

// Added to the thinning while nothing is to be logged.
#define __CLARION_OTHER_GROUP 0x10000u
#define __CLARION_OTHER_WARP 0x20000u
#define __CLARION_OTHER_TURN 0x40000u

// MurmurHash3's finaliser.
__CLARION_INLINE uint __clarion_mix(uint bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return bits ^ bits >> 16;
}

// How many of `count` lie in the same stratum as `index`.
__CLARION_INLINE uint __clarion_stratum_size(uint index, uint count, uint bits) {
    return min(1u << bits, count - (index >> bits << bits));
}

__CLARION_INLINE uint __clarion_group_count(void) {
    return get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
}

__CLARION_INLINE uint4 __clarion_pick_group(uint4 here, uint bits) {
    const uint group =
        get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
    const uint last = __clarion_group_count() - 1, inner = group - 1, stratum = inner >> bits;
    const uint pick = mul_hi(__clarion_mix(stratum + 1), __clarion_stratum_size(inner, last - 1, bits));
    here.z = group == 0 ? 0 : group == last ? 1 : __CLARION_END_GROUPS + stratum;
    here.y |= here.z < __CLARION_END_GROUPS || inner - (stratum << bits) == pick ? 0 : __CLARION_OTHER_GROUP;
    return here;
}

__CLARION_NOINLINE void __clarion_log_shape(__global uint* log, bool is_wanted, uint groups, uint size,
                                            uint width) {
    if (!is_wanted) return;
    __global __clarion_log_head* head = (__global __clarion_log_head*)log;
    atomic_max(&head->groups, groups);
    atomic_max(&head->group_size, size);
    atomic_max(&head->group_width, width);
}

// A group's warps often have different jobs, so each gets its turn. Steps of this prime spread even a few
// picks.
__CLARION_INLINE uint4 __clarion_pick_warp(__private const __clarion_state* state, uint4 here) {
    const uint bits = state->warp_bits, lanes = state->lanes, ranks = __clarion_ranks();
    here.w = __clarion_rank();
    __clarion_log_shape(state->log, (here.y | here.w) == 0, __clarion_group_count(), ranks,
                        get_local_size(0));
    const uint warp = here.w / lanes;
    const uint size = __clarion_stratum_size(warp, (ranks + lanes - 1) / lanes, bits);
    const uint pick = (size / 2 + (here.z + (warp >> bits)) * 173) % size;
    here.y |= (warp & ((1u << bits) - 1)) == pick ? 0 : __CLARION_OTHER_WARP;
    return here;
}

#define __CLARION_BEGIN_SAMPLE()                                                          \
    __clarion_here = __clarion_pick_group(__clarion_here, __clarion->group_bits);         \
    if (!__clarion->runs_all_groups && (__clarion_here.y & __CLARION_OTHER_GROUP) != 0) { \
        __CLARION_SPACER;                                                                 \
        return;                                                                           \
    }                                                                                     \
    __CLARION_SPACER;                                                                     \
    __clarion_here = __clarion_pick_warp(__clarion, __clarion_here)

// After that, in a kernel whose warps need nothing of one another. The first work-item logs the objects.
#define __CLARION_LEAVE_OTHER_WARPS() \
    if ((__clarion_here.y & __CLARION_OTHER_WARP) != 0 && __clarion_here.w != 0) return

// For the call or the loop that has that number.
__CLARION_INLINE uint4 __clarion_descend(uint4 here, uint number) {
    here.x = __clarion_mix(here.x + __clarion_mix(number + 1));
    return here;
}

// Of each stratum of turns a group logs one. Steps of the golden ratio spread the groups' picks evenly, so
// that the right share of them fall beyond the end of a loop.
__CLARION_INLINE uint4 __clarion_take_turn(uint4 loop, uint turn, uint turn_bits) {
    if ((loop.y & (__CLARION_OTHER_GROUP | __CLARION_OTHER_TURN)) != 0) return loop;
    const uint bits = max(31 - (int)clz(turn | 1) - (int)turn_bits, 0);
    const uint first = turn >> bits << bits;
    loop.x = __clarion_mix(loop.x + first + 1);
    const uint pick = (loop.x + loop.z * 0x9e3779b9u) >> 1 >> (31 - bits);
    loop.y += bits + (bits != 0 ? 0x100 : 0);
    loop.y |= turn - first == pick ? 0 : __CLARION_OTHER_TURN;
    return loop;
}

// The first goes before a loop, in a scope of its own, and the second starts its body.
#define __CLARION_BEGIN_LOOP(number)                                        \
    const uint4 __clarion_loop = __clarion_descend(__clarion_here, number); \
    uint4 __clarion_here = __clarion_loop;                                  \
    uint __clarion_turn = 0
#define __CLARION_BEGIN_TURN() \
    __clarion_here = __clarion_take_turn(__clarion_loop, __clarion_turn++, __clarion->turn_bits)

__CLARION_NOINLINE void __clarion_append(__global uint* log, uint site, ulong address, uint path,
                                         uint thinning, uint group, uint rank) {
    volatile __global __clarion_log_head* head = (volatile __global __clarion_log_head*)log;
    if (head->records > head->capacity) return;
    const uint index = atomic_inc(&head->records);
    if (index >= head->capacity) return;
    __global __clarion_log_record* record = (__global __clarion_log_record*)(head + 1) + index;
    record->address = address;
    record->path = path;
    record->site = site;
    record->group = group;
    record->rank = rank;
    record->thinning = thinning;
}

__CLARION_INLINE void __clarion_log_site(__global uint* log, uint site, ulong address, uint path,
                                         uint thinning, uint group, uint rank) {
    if (thinning < __CLARION_OTHER_GROUP) __clarion_append(log, site, address, path, thinning, group, rank);
}

#define __CLARION_LOG(site, address)                                                                        \
    __clarion_log_site(__clarion->log, site, address, __clarion_here.x, __clarion_here.y, __clarion_here.z, \
                       __clarion_here.w)

// One work-item logs these for its whole group, whichever warps are sampled.
#define __CLARION_LOG_FOR_GROUP(site, address, rank, is_wanted)                                       \
    __clarion_log_site(__clarion->log, site, address, __clarion_here.x,                               \
                       (is_wanted) ? __clarion_here.y & ~__CLARION_OTHER_WARP : __CLARION_OTHER_WARP, \
                       __clarion_here.z, rank)
#define __CLARION_LOG_OBJECT(site, address) __CLARION_LOG_FOR_GROUP(site, address, 0, __clarion_here.w == 0)
#define __CLARION_LOG_COPY(site, address, element) \
    __CLARION_LOG_FOR_GROUP(site, address, element % __clarion_ranks(), true)

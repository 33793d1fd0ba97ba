// The log from which the host learns what order atomics and fences made. Both OpenCL C and C++ read this
// file. The events follow the head's 128 bytes, and then come the suspects.

// Traits of an event, beside a narrowing as a manner has it. A fence neither reads nor writes.
#define __CLARION_EVENT_READS 1u
#define __CLARION_EVENT_WRITES 2u
#define __CLARION_ACQUIRES 16u
#define __CLARION_RELEASES 32u
#define __CLARION_OF_LOCAL 64u
#define __CLARION_OF_GLOBAL 128u
#define __CLARION_SEQUENTIAL 256u  // Such an operation orders both spaces, whichever has its object.

// A sub-group is the work-items with `count` numbers from `first` on.
typedef struct {
    uint first, count;
} __clarion_sub_group;

// An atomic operation or a fence. Its place in the log is the time at which it began.
typedef struct {
    ulong address;
    ulong local_stamp, global_stamp;
    __clarion_sub_group sub_group;
    uint end;  // How many events had begun when it was over; UINT_MAX until then.
    uint traits;
} __clarion_event;

// Two accesses that race unless the events order them.
typedef struct {
    ulong earlier, later;  // Stamps.
    ulong rival, offset, object_size;
    __clarion_sub_group sub_group;
    uint site, object;
    uint tally;
    ushort granule;
    uchar is_local, earlier_modifies;
} __clarion_suspect;

typedef struct {
    uint events, suspects;  // These may pass the capacity.
    uint item_bits;
    uint has_released;  // Until then no events can order anything.
    uint lost_count;    // A field of a stamp has overflowed.
} __clarion_log_head;

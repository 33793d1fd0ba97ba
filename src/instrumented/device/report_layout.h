// The buffer in which an instrumented kernel leaves what it found. Both OpenCL C and C++ read this file.

// An object's number is an argument's position, a variable's from __CLARION_MAX_ARGUMENTS on, or one of
// these.
#define __CLARION_MAX_ARGUMENTS 1024
#define __CLARION_NULL 0xffffffu
#define __CLARION_UNKNOWN 0xffffffffu
#define __CLARION_GUESSED 0x1000000u  // Added to the nearest object, for a pointer of unknown provenance.

#define __CLARION_LAUNCHES 256  // That may share a report.
#define __CLARION_SPARE_RECORDS 512
#define __CLARION_EXITS 256

// One occurrence of a fault. The offset, which may stand for a negative one, and the sizes are in bytes.
typedef struct {
    uint tally, object;
    uint launch, unused;  // Its number among those that share the report.
    ulong offset, object_size, size;
    ulong item[3];  // A global position, or what __clarion_count_shadow() puts there.
} __clarion_record;

typedef struct {
    uint count_low, count_high, best_rank;
    uint ended_loop;  // One more than the site of a loop that kept making this fault, and was ended.
    __clarion_record first;
} __clarion_tally;

// Where the work-items of a group agree to leave a loop together.
typedef struct {
    uint group, loop;  // Neither is 0 while a group holds it.
    uint leavers, unused;
} __clarion_exit;

// A tally for each site and kind of fault follows it.
typedef struct {
    uint has_faults, spares_taken;
    uint omissions, unused;                   // Bits for what the kernel found that it could not check.
    uint group_sizes[__CLARION_LAUNCHES][3];  // Only with shadow memory.
    __clarion_record spares[__CLARION_SPARE_RECORDS];
    __clarion_exit exits[__CLARION_EXITS];
} __clarion_report_head;

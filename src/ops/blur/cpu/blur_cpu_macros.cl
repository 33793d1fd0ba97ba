// What the CPU-shaped kernels ask of the compiler, and their vectors.
//
// LANES  how many samples or sums make a vector
// FLAG   the signed integer of a sample's size

// Without AVX-512, Clang prints a note on calling conventions for every wide call, inlined or not.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))  // Keeps a loop's registers to itself, and the build short.
#define SELDOM APART __attribute__((minsize))   // Shorter still, where the time is not spent.
#define LIKELY(condition) __builtin_expect(condition, 1)

// Starts to fetch a cache line while there is arithmetic to do: each loop along a row fetches one row that is
// needed soon. PoCL ignores OpenCL's own prefetch().
#if defined(__x86_64__) || defined(__aarch64__)
#define FETCH_EARLY(address) __builtin_prefetch(address, 0, 2)
#else
#define FETCH_EARLY(address)
#endif

// What runs once for a tile is not worth the optimiser's time at all.
#if defined(__x86_64__) || defined(__aarch64__)
#define ONCE APART __attribute__((optnone))
#else
#define ONCE APART
#endif

#define VECTOR(type) JOIN(type, LANES)
#define CONVERT(type, lanes) JOIN(convert_, VECTOR(type))(lanes)
#define Samples VECTOR(SAMPLE)
#define Sums VECTOR(SUM)
#define Flags VECTOR(FLAG)

// Some files are included once for each type of SUM, and tell their functions apart by it.
#define SIZED(name) JOIN(name##_, SUM)

// A vector at any address. PoCL splits vload16 and vstore16 into pieces, which doubles the time.
#define AT(type, address) \
    ((global struct __attribute__((packed, may_alias)) { type lanes; }*)(address))->lanes
#define SAMPLES_AT(address) AT(Samples, address)
#define SUMS_AT(address) AT(Sums, address)

// -1 for each missing sample of a vector, and 0 for the others. PoCL converts four bytes one by one unless
// Clang is asked.
#if MASKED
#define MISSING_AT(gaps, samples)                    \
    ((Flags)(IS_NODATA(gaps, SAMPLES_AT(samples))) | \
     (__builtin_convertvector(AT(VECTOR(uchar), mask_of(gaps, samples)), Flags) != (FLAG)0))
#else
#define MISSING_AT(gaps, samples) (Flags)(IS_NODATA(gaps, SAMPLES_AT(samples)))
#endif

// The lanes' numbers, and for each lane its pixel's alpha.
#define LANE_NUMBERS JOIN(LANE_NUMBERS_, LANES)
#define LANE_NUMBERS_16 (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LANE_NUMBERS_4 (int4)(0, 1, 2, 3)
#if LANES == 16
#define ALPHAS(v) (CHANNELS == 2 ? (v).s1133557799bbddff : (v).s33337777bbbbffff)
#else
#define ALPHAS(v) (CHANNELS == 2 ? (v).s1133 : (v).s3333)
#endif
#define IS_ALPHA(type) (CONVERT(type, LANE_NUMBERS % CHANNELS) == (VECTOR(type))ALPHA)

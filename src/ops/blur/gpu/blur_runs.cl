// Sums of neighbouring windows with no subtraction, so that a NaN, an infinity or a huge value reaches only
// the windows that hold it. A run of windows is cut into blocks of one window's length, counted from the
// run's end: a window is then the end of one block and the start of the next.
//
// RUN  how many windows a work-item sums at a time, up to 16
// SUM  for floats SAMPLE, and else a type of the samples' sign that holds any window's sum

// Where samples may be missing, a term is a pair: what a sample adds, and its weight in the mean.
#if GAPS
#define TERM(type) JOIN(type, 2)
#else
#define TERM(type) type
#endif

// The sums of floats that are all present turn into means after each axis. The others stay sums.
#if FLOATS && !GAPS
#define MEANS 1
#else
#define MEANS 0
#endif

#if FLOATS
typedef SAMPLE Number;
#define ZERO (-0.0f)  // Adding this one changes nothing, so the compiler leaves the addition out.
#else
typedef SUM Number;
#define ZERO 0
#endif
typedef TERM(SUM) Term;

#if MEANS

// A sum, and the same sum scaled down. The second serves where the first has overflowed; the first keeps
// the digits of values that scaling would lose.
typedef JOIN(SAMPLE, 2) Sum;
#define SCALE_DOWN 0x1p-22f

Sum as_sum(Term term) {
    return (Sum)(term, term * SCALE_DOWN);
}

// `share` is one over the number of terms.
Term mean_of(Sum sum, Number share) {
    if (isfinite(sum.x)) return sum.x * share;
    // Rounding must not take the mean of finite values past the largest float.
    return isfinite(sum.y) ? clamp(sum.y * (share / SCALE_DOWN), -LARGEST_FLOAT, LARGEST_FLOAT) : sum.y;
}

#else

typedef Term Sum;
#define as_sum(term) (term)
#define mean_of(sum, share) (sum)

#endif

// The weight of a sample that is present. With floats it is so small that no window's sum overflows.
Number unit_weight(int area_bits) {
#if FLOATS && GAPS
    return as_float((127 - area_bits) << 23);
#else
    return 1;
#endif
}

bool is_weighed(int channel) {
    return WEIGHTED != 0 && channel != ALPHA;
}

// What a sample adds to its windows. `channel` is its own, and `mask` its byte of the mask.
Term term_of(Gaps gaps, Number unit, global const SAMPLE* sample, global const uchar* mask, int channel) {
    const Number value = *sample;
    Number weight = unit;
    Number term = value * unit;
    bool counts = !is_marked_missing(gaps, sample, mask);
    if (is_weighed(channel)) {
        const int to_alpha = ALPHA - channel;
        const Number alpha = sample[to_alpha];
        weight = alpha * unit;
        term = alpha * value * unit;
        counts &= alpha != 0 && !is_marked_missing(gaps, sample + to_alpha, mask + to_alpha);
    }
#if GAPS
    return (Term)(counts ? term : 0, counts ? weight : 0);
#else
    return counts ? term : 0;
#endif
}

// A sum of any number of parts, which keeps what each addition rounds away.
typedef struct {
    Sum rounded;
    Sum lost;
} LongSum;

void add_part(LongSum* sum, Sum part) {
    const Sum before = sum->rounded;
    sum->rounded += part;
#if FLOATS
    const Sum added = sum->rounded - before;
    sum->lost += (before - (sum->rounded - added)) + (part - added);
#endif
}

Sum value_of(LongSum sum) {
#if MEANS
    // Beside an infinity, what is lost is NaN.
    return (Sum)(sum.rounded.x + sum.lost.x, sum.rounded.y + (isfinite(sum.lost.y) ? sum.lost.y : 0));
#elif FLOATS
    return sum.rounded + (isfinite(sum.lost) ? sum.lost : (Sum)0);
#else
    return sum.rounded;
#endif
}

// The first window's terms from here on are its core: they lie past the block that it starts in.
int core_start(int length) {
    return (RUN - 1) % length + 1;
}

// A sum of up to RUN terms, taken four at a time so that few roundings pile up.
typedef struct {
    Sum earlier;
    Sum latest;
} ShortSum;

Sum add_term(ShortSum* sum, Term term, int step) {
    sum->latest += as_sum(term);
#if FLOATS && RUN > 8
    const Sum all = sum->earlier + sum->latest;
    if (step % 4 == 3) sum->earlier = all, sum->latest = ZERO;
    return all;
#else
    return sum->latest;
#endif
}

// Window j is of `length` terms, from firsts[j] to lasts[j].
void sum_run(Sum windows[RUN], const Term firsts[RUN], const Term lasts[RUN], Sum core, int length) {
    uint block_starts = 0;
    for (int j = RUN - length; j > 0; j -= length) block_starts |= 1 << j;

    const ShortSum nothing = {ZERO, ZERO};
    ShortSum sum = nothing;
#pragma unroll
    for (int j = RUN - 1; j >= 0; --j) {
        if (block_starts >> (j + 1) & 1) sum = nothing;
        windows[j] = add_term(&sum, firsts[j], RUN - 1 - j);
    }
    sum = nothing;
    windows[0] += core;
#pragma unroll
    for (int j = 1; j < RUN; ++j) {
        if (block_starts >> j & 1) {
            sum = nothing;
            core = ZERO;
        } else {
            windows[j] = windows[j] + add_term(&sum, lasts[j], j) + core;
        }
    }
}

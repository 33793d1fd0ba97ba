// Sums of neighbouring windows with no subtraction, so that a NaN, an infinity or a huge value reaches only
// the windows that hold it. A run of windows is cut into blocks of one window's length, counted from the
// run's end: a window is then the end of one block and the start of the next.
//
// RUN  how many windows a work-item sums at a time, up to 16
// SUM  for integers, a type of the samples' sign that holds any window's sum

// Where samples may be missing, a term is a pair: what a sample adds, and its weight in the mean.
#if GAPS
#define TERM(type) JOIN(type, 2)
#else
#define TERM(type) type
#endif

#if FLOATS

// A sum, and the same sum scaled down. The second serves where the first has overflowed; the first keeps
// the digits of values that scaling would lose.
typedef SAMPLE Number;
typedef TERM(SAMPLE) Term;
#if GAPS
typedef JOIN(SAMPLE, 4) Sum;
#else
typedef JOIN(SAMPLE, 2) Sum;
#endif
#define SCALE_DOWN 0x1p-22f
#define ZERO (-0.0f)  // Adding this one changes nothing, so the compiler leaves the addition out.

Sum as_sum(Term term) {
    return (Sum)(term, term * SCALE_DOWN);
}

Number mean_of_either(Number sum, Number scaled, Number share) {
    if (isfinite(sum)) return sum * share;
    // Rounding must not take the mean of finite values past the largest float.
    return isfinite(scaled) ? clamp(scaled * (share / SCALE_DOWN), -LARGEST_FLOAT, LARGEST_FLOAT) : scaled;
}

// `share` is one over the number of terms.
Term mean_of(Sum sum, Number share) {
#if GAPS
    return (Term)(mean_of_either(sum.x, sum.z, share),
                  WEIGHTED ? mean_of_either(sum.y, sum.w, share) : sum.y * share);
#else
    return mean_of_either(sum.x, sum.y, share);
#endif
}

#else

typedef SUM Number;
typedef TERM(SUM) Term;
typedef Term Sum;
#define ZERO 0

Sum as_sum(Term term) {
    return term;
}

#endif

bool is_weighed(int channel) {
    return WEIGHTED != 0 && channel != ALPHA;
}

// What a sample adds to its windows. `channel` is its own.
Term term_of(Gaps gaps, global const SAMPLE* sample, int channel) {
    Number weight = 1;
    if (is_weighed(channel))
        weight = is_missing(gaps, sample + ALPHA - channel) ? 0 : sample[ALPHA - channel];
    if (is_missing(gaps, sample)) weight = 0;
    const Number value = *sample;
    const Number term = weight == 0 ? 0 : is_weighed(channel) ? weight * value : value;
#if GAPS
    return (Term)(term, weight);
#else
    return term;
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
#if FLOATS
    // Beside an infinity, what is lost is NaN.
    return (Sum)(sum.rounded.lo + sum.lost.lo,
                 sum.rounded.hi + (isfinite(sum.lost.hi) ? sum.lost.hi : (Term)0));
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

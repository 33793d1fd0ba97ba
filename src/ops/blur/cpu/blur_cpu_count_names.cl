// Missing samples are counted as integers are summed. So the files on vectors, borders and sliding follow
// this one a second time, and define the same again for counts, under these names.

#undef SUM
#undef LANES
#define SUM COUNT
#define LANES 16

#define Samples CountedSamples
#define Sums Counts
#define Flags CountedFlags
#define LooseSamples LooseCountedSamples
#define LooseSums LooseCounts
#define LooseBytes LooseCountedBytes
#define LineSum LineCount
#define Pixel PixelCounts
#define missing_at counted_missing_at
#define clear clear_counts
#define extend_edge extend_edge_of_counts
#define extend_line extend_line_of_counts
#define running_total running_count
#define running_total_by_halves running_count_by_halves
#define last_of_channel last_count_of_channel
#define sum_pixels count_pixels
#define sum_repeated_pixels count_repeated_pixels
#define fetch_early fetch_early_while_counting
#define sum_windows count_windows

// One direction of the image, with its window and its border.

// BlurAxis in job.hpp, which says what each member means.
typedef struct {
    int size;
    int radius;
    int length;
    int edge_repeats;
    int inner_repeats;
    int period;
    int turn;
    int empty_outside;
    int shrinks;
} Axis;

// The pixel that position i shows, if it is within the axis's radius of the line. Always some pixel.
static int pixel_at(Axis axis, int i) {
    i += i < 0 ? axis.period : i >= axis.period ? -axis.period : 0;
    return max(min(min(i, axis.turn - i), axis.size - 1), 0);
}

// Whether position i adds nothing to a window, whatever pixel_at() says.
static bool is_empty(Axis axis, int i) {
    return axis.empty_outside && (uint)i >= (uint)axis.size;
}

// How often every window holds pixel i, beyond what its folded radius reaches.
static int repeats_of(Axis axis, int i) {
    return i == 0 || i == axis.size - 1 ? axis.edge_repeats : axis.inner_repeats;
}

// How many pixels along the axis the mean at i is of.
static int pixels_averaged(Axis axis, int i) {
    return axis.shrinks ? 1 + min(axis.radius, i) + min(axis.radius, axis.size - 1 - i) : axis.length;
}

// How many of a window's positions along the axis show a pixel.
static int pixels_shown(Axis axis, int i) {
    axis.shrinks = axis.empty_outside;
    return pixels_averaged(axis, i);
}

static bool wraps(Axis axis) {
    return axis.period != 0 && axis.turn > axis.period;
}

// The index that position i shows when an axis of `size` is mirrored without end: cb|abcd|cb.
int mirror(int i, int size) {
    if (i >= 0 && i < size) return i;
    const int period = max(2 * (size - 1), 1);
    const int phase = abs(i) % period;
    return min(phase, period - phase);
}

// Formats that are no literal, which NVIDIA's compiler refuses.

constant char named_format[] = "%d and %d\n";

kernel void either(int which) {
    printf(named_format, 1);
    printf(which ? "%d\n" : "%f\n", 1);
}

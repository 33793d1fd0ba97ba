// numeric
kernel void divisions(global int4* out, int n, float x) {
    int share = 100 / n + n / 4 + x / n;
    share %= n;
    *out /= (int4)(1, 2, 3, share);
}

// default uninit
kernel void inner(global int* out) {
    *out = get_global_id(1);
}

kernel void outer(global int* out) {
    inner(out + 1);
}

// default races uninit races+uninit
kernel void copy(global float* out, global const float* in) {
    const size_t i = get_global_id(0);
    out[i] = in[i];
}

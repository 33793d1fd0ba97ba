float4 fetch(read_only image2d_t from, sampler_t how, int x);

kernel void inner(global float4* out, read_only image2d_t in, int x) {
    const sampler_t unchecked = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    out[get_global_id(0)] = fetch(in, unchecked, x);
}

kernel void outer(int fault, global float4* out, read_only image2d_t first, read_only image2d_t second) {
    inner(out, first, 0);
    inner(out, second, get_global_id(0) + fault);
}

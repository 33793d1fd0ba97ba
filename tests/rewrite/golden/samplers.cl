// default
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

float4 either(sampler_t first, sampler_t second, read_only image2d_t in, float2 at, sampler_t third) {
    return read_imagef(in, first, at);
}

// Each call has to keep the samplers' names.
kernel void sample(read_only image2d_t in, write_only image2d_t out) {
    write_imagef(out, (int2)(0), 2 * read_imagef(in, nearest, (int2)(1, 2)));
    either(linear, (nearest), in, (float2)(1, 2), linear);
}

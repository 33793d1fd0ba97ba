// `fault` is 1, or 0 for the mended form.

float4 fetch(read_only image2d_t from, sampler_t how, int x) {
    return read_imagef(from, how, (int2)(x, 0));  //! out-of-bounds 1 (8, 0) in 'second' (argument 3
}

constant sampler_t elsewhere = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// Unwritten pixels, after the guards of images.cl. An image is accompanied by a map, which is null if all of
// it is written, and by a layout: where its first pixel lies in the map, and the steps along each axis.

// The one or two pixels along an axis that a sampler reads. They may lie outside the image.
__CLARION_INLINE int2 __clarion_sampled(uint sampler, float at, uint side, bool is_layer) {
    const uint mode = sampler & __CLARION_SAMPLER_ADDRESSING;
    const int last = side - 1;
    if (!__clarion_is_finite_coordinate(at)) return -1;
    if (is_layer) return (int)clamp(rint(at), 0.0f, (float)last);
    if (mode == __CLARION_SAMPLER_REPEAT) at -= floor(at);
    if (mode == __CLARION_SAMPLER_MIRRORED_REPEAT) at = fabs(at - 2 * rint(at / 2));
    if (sampler & __CLARION_SAMPLER_NORMALIZED) at *= side;
    at = clamp(at, -2.0f, side + 2.0f);
    const float reach = sampler & __CLARION_SAMPLER_LINEAR ? 0.5f - __CLARION_LEAST_WEIGHT : 0;
    const int2 pixels = (int2)((int)floor(at - reach), (int)floor(at + reach));
    if (mode == __CLARION_SAMPLER_REPEAT) return (pixels + 2 * (int)side) % (int)side;
    return mode == __CLARION_SAMPLER_NONE || mode == __CLARION_SAMPLER_CLAMP ? pixels
                                                                             : clamp(pixels, 0, last);
}

// False, after counting it, for a read of one with an unwritten byte.
__CLARION_INLINE bool __clarion_use_pixel(__global uint* report, uint launch, uint item, uint site,
                                          bool writes, __global uchar* map, ulong4 layout, uint4 image,
                                          uint x, uint y, uint z) {
    if (x >= image.x || y >= image.y || z >= image.z) return true;
    const size_t begin = layout.s0 + x * layout.s1 + y * layout.s2 + z * layout.s3;
    if (writes) __clarion_mark_written(map, begin, begin + layout.s1);
    bool is_written = true;
    for (uint byte = 0; !writes && byte < layout.s1; ++byte)
        is_written &= __clarion_is_marked(map, begin + byte);
    if (!is_written)
        __clarion_count_shadow(report, launch, site, __CLARION_UNINITIALIZED,
                               image.w >> __CLARION_IMAGE_POSITION_SHIFT, x, y, z, item, 0);
    return is_written;
}

__CLARION_NOINLINE void __clarion_use_pixels_int(__global uint* report, uint launch, uint item, uint site,
                                                 bool writes, __global uchar* map, ulong4 layout, uint4 image,
                                                 uint sampler, uint axes, int4 at) {
    const bool clamps = (sampler & __CLARION_SAMPLER_ADDRESSING) == __CLARION_SAMPLER_CLAMP_TO_EDGE;
    const int4 inside = clamp(at, (int4)(0), as_int4(image - 1) & INT_MAX);
    __clarion_use_pixel(report, launch, item, site, writes, map, layout, image, clamps ? inside.x : at.x,
                        clamps || axes < 2 ? inside.y : at.y, clamps || axes < 3 ? inside.z : at.z);
}

__CLARION_NOINLINE void __clarion_use_pixels_float(__global uint* report, uint launch, uint item, uint site,
                                                   bool writes, __global uchar* map, ulong4 layout,
                                                   uint4 image, uint sampler, uint axes, float4 at) {
    const int2 x = __clarion_sampled(sampler, at.x, image.x, false);
    const int2 y = __clarion_sampled(sampler, at.y, image.y, axes < 2);
    const int2 z = __clarion_sampled(sampler, at.z, image.z, axes < 3);
    const uint corners = sampler & __CLARION_SAMPLER_LINEAR ? 1 << axes : 1;
    for (uint corner = 0; corner < corners; ++corner) {
        if (!__clarion_use_pixel(report, launch, item, site, writes, map, layout, image,
                                 corner & 1 ? x.s1 : x.s0, corner & 2 ? y.s1 : y.s0,
                                 corner & 4 ? z.s1 : z.s0))
            return;
    }
}

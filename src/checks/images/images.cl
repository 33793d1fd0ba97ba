// The guards of read_image and write_image. `needs` has the call's bits of image_bits.h. Of the coordinates,
// the first `axes` have to lie in the image; a later one is 0, or a layer that reading clamps.

// One that the rewriter could not follow allows everything.
#define __CLARION_ANY_IMAGE (uint4)(UINT_MAX)

// Devices keep eight bits of a linear filter's weights. A pixel that weighs less counts as not read.
#define __CLARION_LEAST_WEIGHT 0x1p-8f

__CLARION_INLINE bool __clarion_repeats(uint sampler) {
    return (sampler & __CLARION_SAMPLER_ADDRESSING) >= __CLARION_SAMPLER_REPEAT;
}

__CLARION_INLINE bool __clarion_leaves_outside_undefined(uint sampler) {
    return (sampler & __CLARION_SAMPLER_ADDRESSING) == __CLARION_SAMPLER_NONE;
}

// By its bits, since a program may be built to assume that it is.
__CLARION_INLINE bool __clarion_is_finite_coordinate(float at) {
    return (as_uint(at) & 0x7f800000) != 0x7f800000;
}

__CLARION_INLINE bool __clarion_samples_outside(uint sampler, float at, uint side) {
    const float pixels = sampler & __CLARION_SAMPLER_NORMALIZED ? at * side : at;
    const float margin = sampler & __CLARION_SAMPLER_LINEAR ? 0.5f - __CLARION_LEAST_WEIGHT : 0;
    return (pixels < margin) | (pixels >= side - margin);
}

// A record's three numbers get the bits of the coordinates, and the sampler above the last where it has room.
// The result is false for a misuse that could crash.
__CLARION_INLINE bool __clarion_judge_image_access(__private const __clarion_state* state, uint site,
                                                   uint needs, __global __clarion_image_uses* uses,
                                                   uint4 image, uint sampler, uint4 at, bool is_bad_sampler,
                                                   bool is_outside) {
    if (__builtin_expect(uses != 0, 0))
        *(needs & __CLARION_IMAGE_WRITE ? &uses->written : &uses->read) = site + 1;
    const uint lacked = needs & ~image.w;
    const bool is_misused = is_bad_sampler | (lacked != 0);
    if (__builtin_expect(!(is_misused | is_outside), 1)) return true;
    __clarion_count(state->report, state->launch, site,
                    is_misused ? __CLARION_IMAGE_MISUSED : __CLARION_OUTSIDE_IMAGE,
                    image.w >> __CLARION_IMAGE_POSITION_SHIFT, at.x, at.y, (ulong)sampler << 32 | at.z,
                    __CLARION_POSITION);
    const uint integers = __CLARION_IMAGE_INT | __CLARION_IMAGE_UINT;
    const uint harmless = __CLARION_IMAGE_READ | (image.w & integers ? integers : 0);
    return !(lacked & ~harmless) && !(is_bad_sampler && __clarion_repeats(sampler));
}

__CLARION_INLINE bool __clarion_allows_pixel_int(__private const __clarion_state* state, uint site,
                                                 uint needs, __global __clarion_image_uses* uses, uint4 image,
                                                 uint sampler, uint axes, int4 at) {
    const bool is_bad_sampler = __clarion_repeats(sampler) |
                                ((sampler & (__CLARION_SAMPLER_NORMALIZED | __CLARION_SAMPLER_LINEAR)) != 0);
    const bool is_outside =
        __clarion_leaves_outside_undefined(sampler) &
        (((uint)at.x >= image.x) | (axes > 1 && (uint)at.y >= image.y) | (axes > 2 && (uint)at.z >= image.z));
    return __clarion_judge_image_access(state, site, needs, uses, image, sampler, as_uint4(at),
                                        is_bad_sampler, is_outside) &
           !is_outside;
}

// A linear filter that reaches over the edge still reads, since most of its result may be right.
__CLARION_INLINE bool __clarion_allows_pixel_float(__private const __clarion_state* state, uint site,
                                                   uint needs, __global __clarion_image_uses* uses,
                                                   uint4 image, uint sampler, uint axes, float4 at) {
    const bool is_linear = sampler & __CLARION_SAMPLER_LINEAR;
    const bool is_bad_sampler = (__clarion_repeats(sampler) && !(sampler & __CLARION_SAMPLER_NORMALIZED)) |
                                (is_linear && !(needs & __CLARION_IMAGE_FLOAT));
    const bool is_outside = __clarion_leaves_outside_undefined(sampler) &
                            (__clarion_samples_outside(sampler, at.x, image.x) |
                             (axes > 1 && __clarion_samples_outside(sampler, at.y, image.y)) |
                             (axes > 2 && __clarion_samples_outside(sampler, at.z, image.z)));
    const bool is_finite = __clarion_is_finite_coordinate(at.x) & __clarion_is_finite_coordinate(at.y) &
                           __clarion_is_finite_coordinate(at.z);
    return __clarion_judge_image_access(state, site, needs, uses, image, sampler, as_uint4(at),
                                        is_bad_sampler, !is_finite | is_outside) &
           is_finite & (is_linear | !is_outside);
}

// `fault` is 1, or 0 for the mended form. Launches are of 8 work-items. Images are 8 wide, 4 high and 2 deep, and
// arrays have 2 layers.

const sampler_t unchecked = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t unnamed = CLK_FILTER_NEAREST;
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
const sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

float4 fetch(sampler_t how, read_only image2d_t from, int x) {
    return read_imagef(from, how, (int2)(x, 1));  //! out-of-bounds 1 (8, 1) in 'plane' (argument 4,
}

float4 fetch_twice(read_only image2d_t from, sampler_t how, int x) {
    return fetch(how, from, x) + fetch(edge, from, x + 100);
}

kernel void reads(int fault, global float4* out, read_only image1d_t row, read_only image1d_array_t rows,
                  read_only image2d_t plane, read_only image2d_array_t planes, read_only image3d_t volume,
                  sampler_t given) {
    const int x = get_global_id(0);
    const float centre = x + 0.5f;
    float4 sum = 0;
    sum += read_imagef(row, x + fault);  //! out-of-bounds 1 (7, 0, 0) read at (8) in 'row' (argument 2, a 1D image of 8 pixels) with read_imagef
    sum += read_imagef(row, get_global_id(0) - fault * 100000000);  //! out-of-bounds 8 read at (-100000000)
    sum += read_imagef(rows, (int2)(x - fault, 1));  //! out-of-bounds 1 (-1, 1) in 'rows' (argument 3, a 1D image array of 2 layers of 8 pixels)
    sum += read_imagef(plane, unchecked, (int2)(x, 3 + fault));  //! out-of-bounds 8 a 2D image of 8 x 4 pixels
    sum += read_imagef(plane, unnamed, (int2)(x + fault, 0));  //! out-of-bounds 1 CLK_ADDRESS_NONE | CLK_FILTER_NEAREST
    sum += read_imagef(planes, (int4)(x, 3 + fault, 1, 99));  //! out-of-bounds 8 (0, 4, 1) in 'planes'
    sum += read_imagef(volume, (int4)(x, 3, 1 + fault, 99));  //! out-of-bounds 8 a 3D image of 8 x 4 x 2 pixels
    sum += read_imagef(plane, unchecked, (float2)(x - 0.25f * fault, 3.75f));  //! out-of-bounds 1 (-0.25, 3.75)
    sum += read_imagef(plane, smooth, (float2)(centre + 0.25f * fault, 0.5f));  //! out-of-bounds 1 (7.75, 0.5)
    sum += read_imagef(plane, scaled, (float2)((x + fault) / 8.0f, 0));  //! out-of-bounds 1 (1, 0)
    sum += read_imagef(plane, edge, (float2)(fault ? NAN : 0, 0));  //! out-of-bounds 8 nan, 0)
    sum += read_imagef(plane, border, (float2)(0, fault ? INFINITY : 1e6f));  //! out-of-bounds 8 (0, inf)
    sum += fetch_twice(plane, given, x + fault);

    // These are defined.
    sum += read_imagef(plane, edge, (int2)(x - 100, 100)) + read_imagef(plane, border, (float2)(-centre, 100));
    sum += read_imagef(plane, tiled, (float2)(-centre, centre));
    sum += read_imagef(rows, (int2)(x, 5)) + read_imagef(planes, unchecked, (float4)(centre, 0, -3, 0));
    sum += read_imagef(volume, unchecked, (float4)(centre, 0, 0, NAN));
    out[x] = sum;
}

kernel void writes(int fault, write_only image1d_t row, write_only image1d_buffer_t line,
                   write_only image1d_array_t rows, write_only image2d_t plane, write_only image2d_array_t planes) {
    int x = get_global_id(0);
    const float4 value = x + 1;
    write_imagef(row, x - fault, value);  //! out-of-bounds 1 (0, 0, 0) wrote at (-1) in 'row'
    write_imagef(line, x + fault * 1000000, value);  //! out-of-bounds 8 a 1D buffer image of 8 pixels
    write_imagef(rows, (int2)(x, 1 + fault), value);  //! out-of-bounds 8 (0, 2) in 'rows'
    write_imagef(planes, (int4)(x, 0, -fault, 99), value);  //! out-of-bounds 8 (0, 0, -1) in 'planes'
    write_imagef(plane, (int2)(fault + x++, 0), value);  //! out-of-bounds 1 (8, 0) in 'plane'
    write_imagef(plane, (int2)(x - 1, 2), value);
}

// A call that does not run is no fault.
kernel void formats(int fault, global float4* out, read_only image2d_t real, read_only image2d_t whole,
                    read_only image2d_t natural, write_only image2d_t bytes, sampler_t given) {
    const int2 at = (int2)(get_global_id(0), 0);
    const float2 near = convert_float2(at) + 0.5f;
    const sampler_t mirrored = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    float4 reals = read_imagef(real, smooth, near);
    int4 wholes = read_imagei(whole, scaled, near / 8);
    uint4 naturals = read_imageui(natural, edge, near);
    write_imagef(bytes, at, reals);
    if (fault) {
        reals += read_imagef(whole, at);  //! image-format 8 its format {CL_RGBA, CL_SIGNED_INT32} needs read_imagei
        wholes += read_imagei(natural, edge, at) + read_imagei(natural, edge, near);  //! image-format 16 CL_UNSIGNED_INT8} needs read_imageui
        naturals += read_imageui(real, edge, near);  //! image-format 8 CL_FLOAT} needs read_imagef
        write_imageui(bytes, at, naturals);  //! image-format 8 CL_UNORM_INT8} needs write_imagef
        wholes += read_imagei(whole, smooth, near);  //! image-format 8 read_imagei needs CLK_FILTER_NEAREST
        reals += read_imagef(real, smooth, at);  //! image-format 8 integer coordinates need CLK_FILTER_NEAREST
        reals += read_imagef(real, scaled, at);  //! image-format 8 need CLK_NORMALIZED_COORDS_FALSE
        reals += read_imagef(real, mirrored, near);  //! image-format 8 repeating needs CLK_NORMALIZED_COORDS_TRUE
    }
    reals += read_imagef(real, given, at);  //! image-format 8 CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR
    out[at.x] = reals + convert_float4(wholes) + convert_float4(naturals);
}

kernel void copy(int reads_spare, read_only image2d_t in, read_only image2d_t spare, write_only image2d_t out) {
    const int2 at = (int2)(get_global_id(0), 0);
    const float4 value = reads_spare ? read_imagef(spare, at) : read_imagef(in, at);
    write_imagef(out, at, value);  //! arg-alias 1 read 'spare' (argument 2) at line 86 and wrote 'out' (argument 3)
}

// The checker does not follow a sampler that another unit defines.
extern constant sampler_t elsewhere;

kernel void unseen(global float4* out, read_only image2d_t in) {
    out[0] = read_imagef(in, elsewhere, (int2)(0, 0));
}

// The driver's own sampling tells which reads are faults. A mask is red where its image is unwritten, and green
// everywhere but on the border. Each layer has a mask of its own, since PoCL 3 samples arrays wrongly.

kernel void sample(global const float4* points, global float4* seen, sampler_t given, sampler_t defined,
                   read_only image2d_array_t planes, read_only image2d_t first_mask,
                   read_only image2d_t second_mask, read_only image3d_t volume, read_only image3d_t volume_mask) {
    const float4 at = points[get_global_id(0)];
    read_imagef(planes, given, at);
    read_imagef(volume, given, at);
    const float4 layer = rint(at.z) < 1 ? read_imagef(first_mask, defined, at.xy) : read_imagef(second_mask, defined, at.xy);
    seen[get_global_id(0)] = (float4)(layer.xy, read_imagef(volume_mask, defined, at).xy);
}

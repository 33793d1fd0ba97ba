// What a kernel is told of its images and samplers. Both OpenCL C and C++ read this file.

// An image is accompanied by a uint4: its three sides, as a region has them, and then a bit for each of these
// that it allows, below its argument's position. A call needs one bit of each group.
#define __CLARION_IMAGE_READ 0x1u
#define __CLARION_IMAGE_WRITE 0x2u

#define __CLARION_IMAGE_FLOAT 0x4u
#define __CLARION_IMAGE_INT 0x8u
#define __CLARION_IMAGE_UINT 0x10u
#define __CLARION_IMAGE_CHANNELS 0x1cu  // Those three.

#define __CLARION_IMAGE_1D 0x20u
#define __CLARION_IMAGE_1D_BUFFER 0x40u
#define __CLARION_IMAGE_1D_ARRAY 0x80u
#define __CLARION_IMAGE_2D 0x100u
#define __CLARION_IMAGE_2D_ARRAY 0x200u
#define __CLARION_IMAGE_3D 0x400u

#define __CLARION_IMAGE_POSITION_SHIFT 16

// A sampler is accompanied by a uint, with the values that Clang gives the CLK_ constants. It is 0 for a call
// that takes none.
#define __CLARION_SAMPLER_NORMALIZED 0x1u
#define __CLARION_SAMPLER_ADDRESSING 0xeu  // The bits of the next five.
#define __CLARION_SAMPLER_NONE 0x0u
#define __CLARION_SAMPLER_CLAMP_TO_EDGE 0x2u
#define __CLARION_SAMPLER_CLAMP 0x4u
#define __CLARION_SAMPLER_REPEAT 0x6u
#define __CLARION_SAMPLER_MIRRORED_REPEAT 0x8u
#define __CLARION_SAMPLER_NEAREST 0x10u
#define __CLARION_SAMPLER_LINEAR 0x20u

// Where an image that is given twice was last read and written: a site's number plus one, or 0.
typedef struct {
    unsigned int read, written;
} __clarion_image_uses;

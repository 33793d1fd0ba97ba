// Pointers in private structs and arrays. Correct; with -DFAULTY, marked as faults.cl is. There is one group of 16.

#ifdef FAULTY
// An index that leads from one buffer to the start of another, where a check without provenance lets it pass.
#define INTO(other, from) ((global const int*)(other) - (from))
#define PAST 1
#else
#define INTO(other, from) 0
#define PAST 0
#endif

typedef struct {
    int width;
    global const int* pixels;
} Image;

typedef struct {
    float scale;
    Image planes[2];
    local int* tile;
} Scene;

Image image_of(global const int* pixels, int width) {
    Image image = {.pixels = pixels, .width = width};
    return image;
}

int by_value(Image image, long index) {
    return image.pixels[index];                          //! out-of-bounds 16 of 'in' (argument 1
}

global const int* by_pointer(const Image* image, long index) {
    return image->pixels + index;
}

void point_at(Image* image, global const int* pixels) {
    image->pixels = pixels;
}

kernel void views(global int* out, global const int* in, global int* other, local int* scratch, int n) {
    const int i = get_global_id(0);
    const long away = INTO(other, in), back = -away;
    const Image first = {n, in}, second = image_of(other, n);
    int sum = first.pixels[away];                        //! out-of-bounds 16 of 'in' (argument 1
    sum += second.pixels[back];                          //! out-of-bounds 16 of 'other' (argument 2
    sum += by_value(first, away);
    sum += *by_pointer(&second, back);                   //! out-of-bounds 16 of 'other'

    Image copy = first;
    sum += vload2(0, copy.pixels + away).y;              //! out-of-bounds 16 of 'in'
    point_at(&copy, other);
    sum += copy.pixels[back];                            //! out-of-bounds 16 of 'other'
    copy = i < n ? (Image){n, in} : second;
    copy.pixels += away;
    sum += *copy.pixels++;                               //! out-of-bounds 16 of 'in'
    sum += copy.pixels[-1];                              //! out-of-bounds 16 of 'in'

    Scene scene = {0.5f, {first, {n, other}}, scratch};
    sum += scene.planes[i & 1].pixels[i & 1 ? back : 0]; //! out-of-bounds 8 of 'other'
    scene.planes[1] = scene.planes[0];
    sum += scene.planes[1].pixels[away];                 //! out-of-bounds 16 of 'in'
    scene.tile[i + PAST] = sum;                          //! out-of-bounds 1 wrote element 16 of 'scratch'
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = sum + scene.tile[15];
}

typedef struct {
    constant int* table;
    int* own;
} Lookup;

typedef struct {
    const Lookup* lookup;
} Context;

constant int squares[] = {0, 1, 4, 9};

void advance(global const int** cursor, long by) {
    *cursor += by;
}

// These lead outside the arguments too, where a pointer of unknown origin would leave the launch unchecked.
kernel void holders(global int* out, global const int* in, global int* other) {
    const int i = get_global_id(0);
    int own[2] = {i, -i};
    const Lookup lookup = {squares, own};
    const Context context = {&lookup};
    int sum = lookup.table[i % 4 + PAST];                //! out-of-bounds 4 read element 4 of 'squares'
    sum += context.lookup->own[i % 2 + PAST];            //! out-of-bounds 8 read element 2 of 'own'

    global const int* rows[] = {in, other};
    for (int row = 0; row < 2 - (i & 1); ++row)
        sum += rows[row][row * INTO(in, other)];         //! out-of-bounds 8 of 'other'
    advance(&in, INTO(other, rows[0]));
    sum += *in;                                          //! out-of-bounds 16 of 'in'

    // A pointer that was replaced unseen is not held to the buffer of the old one.
    Image image = {0, rows[0]};
    const Image replacement = {1, other};
    for (int byte = 0; byte < sizeof image; ++byte) ((char*)&image)[byte] = ((const char*)&replacement)[byte];
    out[i] = sum + image.pixels[i] + image.pixels[63 + PAST];  //! out-of-bounds 16 the nearest object
    out[16 + i] = sizeof(Scene) + sizeof(by_value(image, 0)) + sizeof(image_of(other, 0));
}

// NVIDIA's compiler keeps `pair` in registers, and would never finish this kernel if it were in memory.
#if defined(__opencl_c_generic_address_space) || defined(__NV_CL_C_VERSION)
typedef struct {
    global const int* far;
    local int* near;
} Pair;

int total(const int* first, int count) {
    int sum = 0;
    for (const int* each = first; each < first + count; ++each) sum += *each;
    return sum;
}

int totals(const Pair* pair, int count) {
    return total(pair->far, count) + total((const int*)pair->near, count);
}

kernel void made_generic(global int* out, global const int* in, local int* scratch) {
    const int i = get_global_id(0);
    const int own[4] = {1, 2, 3, 4};
    const Pair pair = {in, scratch};
    scratch[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = totals(&pair, in[i] & 7) + total(own, in[i] & 3);
}
#endif

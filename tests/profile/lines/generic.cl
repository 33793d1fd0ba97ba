// As language.cl, in OpenCL C 2.0.

int first(const int* p) {
    return *p;  //= global load 2 8 8; local load 4 6 4
}

global int launches;

kernel void spaces(global int* data, local int* given) {
    const int i = get_local_id(0);
    local int own[128];
    given[i] = own[2 * i] = i;                                                      //= local store 4 6 4
    data[i] = first(data + i) + first(own + 2 * i) + first(given + i) + first(&i);  //= global store 2 8 8
}

kernel void counts_launches(global int* out) {
    if (get_global_id(0) == 0) *out = ++launches;
}

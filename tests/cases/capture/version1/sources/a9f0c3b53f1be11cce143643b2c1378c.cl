int thrice(int n);

kernel void triple(global int* n) { n[get_global_id(0)] = thrice(n[get_global_id(0)]); }

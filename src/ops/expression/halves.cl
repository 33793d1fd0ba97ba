float from_half(ushort bits) {
    return vload_half(0, (const half*)&bits);
}

ushort to_half(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half*)&bits);
    return bits;
}

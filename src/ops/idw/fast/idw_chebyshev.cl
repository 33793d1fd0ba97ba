// Interpolation between the proxies of a box. Follows idw_tables.cl.
//
// ORDER         proxies along each axis
// NODES         their places from -1 to 1
// NODE_FACTORS  make each one's Lagrange polynomial 1 there

#define PROXY_ROWS (DIMENSIONS == 2 ? ORDER : ORDER * ORDER)

typedef struct {
    Lanes along[DIMENSIONS][ORDER];
} Basis;

// Products from the left and from the right need no division, and so no care at the nodes themselves.
INLINE void find_basis(Basis* basis, const ProxyBox* box, const Places* places) {
    const REAL nodes[ORDER] = {NODES};
    const REAL factors[ORDER] = {NODE_FACTORS};
    EACH(axis, DIMENSIONS) {
        const Lanes offset =
            (places->high[axis] - box->centre[axis][0]) + (places->low[axis] - box->centre[axis][1]);
        const Lanes place = clamp(offset * box->inverse_half_sides[axis], (REAL)-1, (REAL)1);
        Lanes product = 1;
        EACH(node, ORDER) {
            basis->along[axis][node] = product * factors[node];
            product *= place - nodes[node];
        }
        product = 1;
        EACH(from_end, ORDER) {
            basis->along[axis][ORDER - 1 - from_end] *= product;
            product *= place - nodes[ORDER - 1 - from_end];
        }
    }
}

// The factor that the proxies of one row along x share.
INLINE Lanes row_basis(const Basis* basis, uint row) {
#if DIMENSIONS == 2
    return basis->along[1][row];
#else
    return basis->along[1][row % ORDER] * basis->along[2][row / ORDER];
#endif
}

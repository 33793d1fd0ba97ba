// The squared distance from some points to a source, added to `base`. Follows idw_tables.cl.
//
// REGIONAL  1 where no two places on the sphere are more than 40 degrees apart, and longitudes do not wrap

INLINE Lanes difference_along(const Places* places, int axis, Pair coordinate) {
    return (places->high[axis] - coordinate.s0) + (places->low[axis] - coordinate.s1);
}

#if !SPHERE
INLINE Lanes squared_distance(const Places* places, const Source* source, REAL base) {
    Lanes sum = base;
    EACH(axis, DIMENSIONS) {
        const Lanes difference = difference_along(places, axis, source->place[axis]);
        sum = difference * difference + sum;
    }
    return sum;
}
#else
// Series are several times quicker than a driver's functions, which must take any argument. The compiler
// works out their coefficients.
#if REAL_BITS == 64
#define PI M_PI
#define ROUNDER 0x1.8p52
#define SINE_TERMS (REGIONAL ? 7 : 11)
#define ARC_TERMS (REGIONAL ? 16 : 20)
#else
#define PI M_PI_F
#define ROUNDER 0x1.8p23f
#define SINE_TERMS (REGIONAL ? 4 : 7)
#define ARC_TERMS (REGIONAL ? 7 : 9)
#endif

#define SUM_SERIES(sum, x, coefficients, terms) \
    Lanes sum = coefficients[(terms)-1];        \
    EACH(from_end, (terms)-1) sum = sum * (x) + coefficients[(terms)-2 - from_end]

INLINE Lanes haversine(Lanes degrees) {
    REAL coefficients[SINE_TERMS] = {1};
    EACH(term, SINE_TERMS - 1)
    coefficients[term + 1] = coefficients[term] / -((2 * term + 2) * (2 * term + 3));
    const Lanes square = (degrees * (PI / 360)) * (degrees * (PI / 360));
    SUM_SERIES(sine_over_angle, square, coefficients, SINE_TERMS);
    return square * sine_over_angle * sine_over_angle;
}

#if REGIONAL
// In degrees, from the series of the arc sine's square.
INLINE Lanes squared_distance(const Places* places, const Source* source, REAL base) {
    const Lanes to_source =
        haversine(difference_along(places, 1, source->place[1])) +
        places->low[2] * source->place[2].s1 * haversine(difference_along(places, 0, source->place[0]));
    REAL coefficients[ARC_TERMS] = {(360 / PI) * (360 / PI)};
    EACH(term, ARC_TERMS - 1) {
        coefficients[term + 1] =
            coefficients[term] * (2 * (term + 1) * (term + 1)) / ((term + 2) * (2 * term + 3));
    }
    SUM_SERIES(factor, to_source, coefficients, ARC_TERMS);
    return to_source * factor + base;
}
#else
// Up to the tangent of 22.5 degrees.
INLINE Lanes arc_tangent(Lanes x) {
    REAL coefficients[ARC_TERMS];
    EACH(term, ARC_TERMS) coefficients[term] = (REAL)1 / (2 * term + 1);
    SUM_SERIES(factor, -x * x, coefficients, ARC_TERMS);
    return x * factor;
}

INLINE Lanes square_root(Lanes x) {
#if NVIDIA_PTX
    return x * reciprocal_root(max(x, FLT_MIN));
#else
    return sqrt(x);
#endif
}

// The shorter way round. What rounding takes from a difference of nearly a whole turn is put back.
INLINE Lanes degrees_east(const Places* places, const Source* source) {
    const Lanes high = places->high[0] - source->place[0].s0;
    const Lanes taken = places->high[0] - high;
    const Lanes lost = (places->high[0] - (high + taken)) + (taken - source->place[0].s0);
    const Lanes turns = (high * ((REAL)1 / 360) + ROUNDER) - ROUNDER;
    return fabs((high - 360 * turns) + (lost + (places->low[0] - source->place[0].s1)));
}

// In degrees, from the haversines to the source and to its antipode: the lesser keeps all its digits.
INLINE Lanes squared_distance(const Places* places, const Source* source, REAL base) {
    const Lanes east = degrees_east(places, source);
    const Lanes cosines = places->low[2] * source->place[2].s1;
    const Lanes short_way = cosines * haversine(east < 90 ? east : 180 - east);
    const Lanes sine_sum = places->high[2] + source->place[2].s0;
    const Lanes cosine_difference = places->low[2] - source->place[2].s1;
    const Lanes to_source = haversine(difference_along(places, 1, source->place[1])) +
                            (east < 90 ? short_way : cosines - short_way);
    const Lanes to_antipode = (sine_sum * sine_sum + cosine_difference * cosine_difference) * (REAL)0.25f +
                              (east < 90 ? cosines - short_way : short_way);

    const Lanes lesser = LESSER(to_source, to_antipode);
    const Lanes angle =
        (720 / PI) * arc_tangent(square_root(lesser) * reciprocal(1 + square_root(1 - lesser)));
    const Lanes degrees = to_source < to_antipode ? angle : 180 - angle;
    return degrees * degrees + base;
}
#endif
#endif

// Numbers that look random, for walk.cl and for the host's model of it.

static unsigned draw(unsigned seed, unsigned item, unsigned step, unsigned limit) {
    unsigned bits = seed * 0x9e3779b9u + item * 0x85ebca6bu + step * 0xc2b2ae35u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (bits ^ bits >> 13) % limit;
}

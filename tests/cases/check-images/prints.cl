// `fault` is 1, or 0 for the mended form.

void show(int fault, float value) {
    if (fault) printf("%d\n", value);  //! printf-format 1 '%d' takes an int, but argument 1 is float
}

kernel void prints(int fault, global char* text) {
    const int4 lanes = (int4)(1, 2, 3, 4);
    printf("%v4hld %#v2hhx %5.2f %c %s %u %hd%%\n", lanes, (uchar2)(10, 11), 1.5f, 'x', "text", -1, (short)7, 0);
    printf("%d and %d\n", 1, fault > 1);
    show(fault, 1);
    if (!fault) return;
    printf("%v4d\n", lanes);  //! printf-format 1 '%v4d' lacks the length modifier
    printf("%v2hld\n", lanes);  //! printf-format 1 takes int2, but argument 1 is int4
    printf("%f\n", fault);  //! printf-format 1 takes a floating-point scalar
    printf("%d\n", (ulong)fault);  //! printf-format 1 argument 1 is ulong
    printf("%s\n", text + 100000000);  //! printf-format 1 takes a string literal
    printf("%d and %d\n", 1);  //! printf-format 1 the format takes 2 and gets 1
}

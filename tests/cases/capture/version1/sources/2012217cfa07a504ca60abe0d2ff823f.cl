int thrice(int n) { return FACTOR * n; }

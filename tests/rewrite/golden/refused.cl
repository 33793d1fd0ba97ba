// default
typedef void Helper(int);
Helper helper;
void helper(int n) {}

#define N 1
#define N 2
#undef N /* WARN undef */
int main() { return N != 1; }
#undef N

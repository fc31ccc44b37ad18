int declared(int, int b);
int second(int, int b) { return b; } /* WARN unnamed-parameter */
int main() { return second(1, 2) != 1; }

enum { A = 5 - 3 - 1 }; /* WARN constant-order */
enum { B = 5 + 3 - 1 };
int main() { return A != 3 || B != 7; }

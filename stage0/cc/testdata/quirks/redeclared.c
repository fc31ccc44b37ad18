extern int kept;
int kept = 1;
int lost = 2;
extern int lost; /* WARN redeclared */
int main() { return kept != 1 || lost != 0; }

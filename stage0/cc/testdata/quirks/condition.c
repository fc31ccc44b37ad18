#define SUM 1 + 1
#if 5 - 3 - 1 != 3 /* WARN condition */
#error grouping
#endif
#if 2 && 1 /* WARN condition */
#error bitwise
#elif SUM == 2 /* WARN condition */
#error first token
#elif ~0 /* WARN condition */
#error unknown operator
#elif 1 + 2 * 3 == 7 && (defined SUM || 0)
int main() { return 0; }
#endif

/* Initialised data, whose addresses the firmware must relocate. */
#include <stdio.h>

struct pair { long key; char* name; };

long counter = 41;
long negative = -5;
long* alias = &counter;
char* greeting = "hello";
long primes[] = {2, 3, 5, 7, 11, 13};
void* names[3] = {"zero", "one", "two"};
struct pair origin = {7, "seven"};
long large[5000];
/* This lies pages away from the pointers above. */
char* last = "last";

long next_id(void)
{
	static long id = 100;
	id = id + 1;
	return id;
}

int main(void)
{
	long sum = 0;
	int i;
	counter = counter + 1;
	printf("%ld %ld %s %s\n", alias[0], negative, greeting, last);
	for (i = 0; i < 6; i++) sum += primes[i];
	for (i = 0; i < 5000; i++) sum += large[i];
	for (i = 0; i < 5000; i++) large[i] = i;
	printf("%ld %ld %zu\n", sum, large[4999], sizeof(primes));
	for (i = 0; i < 3; i++) puts(names[i]);
	printf("%ld %s\n", origin.key, origin.name);
	next_id();
	printf("%ld\n", next_id());
	puts("joined " "literals, \"quotes\" and a\ttab");
	return 0;
}

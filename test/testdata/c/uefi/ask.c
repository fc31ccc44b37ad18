/* Reads the keyboard, and writes a file in the working directory. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
	char* line = malloc(100);
	FILE* answers = fopen("answers.txt", "w");
	int a;
	int b;
	printf("in %s, two numbers? ", getcwd(line, 100));
	if (scanf("%d %d ", &a, &b) == 2) fprintf(answers, "%d\n", a * b);
	while (fgets(line, 100, stdin) != NULL) fputs(line, answers);
	fclose(answers);
	assert(a == b);
}

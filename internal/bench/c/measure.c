/* Runs a program, and writes its nanoseconds and peak kilobytes to descriptor 3.
   Linux would count the memory of a Go parent in the peak of its child. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* usage: measure SECONDS PROGRAM ARG... */
int main(int argc, char **argv) {
	struct timespec start, end;
	struct rusage usage;
	int status;
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (fork() == 0) {
		alarm(atoi(argv[1]));
		execv(argv[2], argv + 2);
		_exit(127);
	}
	if (wait4(-1, &status, 0, &usage) < 0)
		return 127;
	clock_gettime(CLOCK_MONOTONIC, &end);
	dprintf(3, "%ld %ld\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec, usage.ru_maxrss);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* What a shell reports for a process that aborted. */
#define ABORT_STATUS 134

struct __handler {
	struct __handler* earlier;
	FUNCTION run;
};

struct __handler* __handlers;
char** __environment;

int main(int argc, char** argv, char** envp);

char* getenv(char* name)
{
	long length = strlen(name);
	char* variable;
	int i;
	for (i = 0; __environment[i] != NULL; i = i + 1) {
		variable = __environment[i];
		if (strncmp(variable, name, length) == 0) {
			if (variable[length] == '=') return variable + length + 1;
		}
	}
	return NULL;
}

int atexit(FUNCTION run)
{
	struct __handler* handler = malloc(sizeof(struct __handler));
	if (handler == NULL) return -1;
	handler->run = run;
	handler->earlier = __handlers;
	__handlers = handler;
	return 0;
}

void _Exit(int status) { __sys_exit(status); }

void abort(void) { __sys_exit(ABORT_STATUS); }

void exit(int status)
{
	FUNCTION run;
	while (__handlers != NULL) {
		run = __handlers->run;
		__handlers = __handlers->earlier;
		run();
	}
	fflush(NULL);
	__sys_exit(status);
}

void __assert(int failed, char* condition, char* file, int line)
{
	if (failed == 0) return;
	fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
	abort();
}

/* For memory that the start-up cannot do without. */
void* __needed(void* memory)
{
	char* message = "not enough memory to start\n";
	if (memory == NULL) {
		__sys_write(STDERR_FILENO, message, strlen(message));
		abort();
	}
	return memory;
}

void __run(int argc, char** argv)
{
	stdin = __needed(__new_file(STDIN_FILENO, O_RDONLY));
	stdout = __needed(__new_file(STDOUT_FILENO, O_WRONLY));
	stderr = __needed(__new_file(STDERR_FILENO, O_WRONLY));
	exit(main(argc, argv, __environment));
}

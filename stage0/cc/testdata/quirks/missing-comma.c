char* list[] = { "a" "b" }; /* WARN missing-comma */
int minus(int a, int b) { return a - b; }
int main()
{
	return minus(3 1) != 2 || sizeof(list) != 16; /* WARN missing-comma */
}

struct node { int value; };
int calls;
int count() { calls += 1; return 1; }
int is_odd(int n) { int rest = n % 2; return rest != 0; }
int never(struct node* p, struct node* q, int n)
{
	if (p != 0 && p->value == 1) return 1; /* WARN short-circuit */
	if (!n || 10 / n == 1) return 1; /* WARN short-circuit */
	return p != 0 && q->value == 1 && is_odd(n);
}
int main()
{
	int n = 0;
	1 || count(); /* WARN short-circuit */
	0 && n++ == 0; /* WARN short-circuit */
	return calls != 1 || n != 1;
}

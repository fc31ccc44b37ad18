int first()
{
	goto done;
done:
	return 1;
}
int second()
{
done: /* WARN label */
	return 2;
}
int main()
{
	if (0) skipped: return first() != 2; /* WARN label */
	return 3;
}

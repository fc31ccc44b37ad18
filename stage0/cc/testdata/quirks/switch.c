int main()
{
	int runs = 0;
	switch (1)
	{
	case 1: return 1;
	case 1: break; /* WARN switch */
	}
	switch (2)
	{
	case 2: if (++runs == 2) break; 2 + 0;
	} /* WARN switch */
	return runs != 2;
}

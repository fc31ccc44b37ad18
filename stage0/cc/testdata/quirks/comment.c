int main()
{
	int n = 0;
	/*/ n += 1; /* WARN comment */
	// WARN comment \
	n += 2;
	/**/ /***/ // nothing \ here
	return n != 3;
}

// The reader's second file.
int twice(int value) { return 2 * value; }

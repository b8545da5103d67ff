enum { DIGITS = 256, PARTS = 64 };

// Sorts by one byte, stably. The parts of the keys are counted in parallel, and then moved.
static void distribute(int n, const unsigned *from, unsigned *to, int shift) {
  int places[PARTS][DIGITS] = {0};
#pragma omp parallel for
  for (long part = 0; part < PARTS; part++)
    for (long i = n * part / PARTS, end = n * (part + 1) / PARTS; i < end; i++)
      places[part][from[i] >> shift & (DIGITS - 1)]++;
  for (int digit = 0, place = 0; digit < DIGITS; digit++)
    for (int part = 0; part < PARTS; part++) {
      int count = places[part][digit];
      places[part][digit] = place;
      place += count;
    }
#pragma omp parallel for
  for (long part = 0; part < PARTS; part++)
    for (long i = n * part / PARTS, end = n * (part + 1) / PARTS; i < end; i++) {
      unsigned key = from[i];
      to[places[part][key >> shift & (DIGITS - 1)]++] = key;
    }
}

// A radix sort, as Thrust's is.
void thrust_sort(int n, const unsigned *in, unsigned *out, unsigned *spare) {
  distribute(n, in, spare, 0);
  distribute(n, spare, out, 8);
  distribute(n, out, spare, 16);
  distribute(n, spare, out, 24);
}

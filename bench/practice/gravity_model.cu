// How strongly a set of cities draws each place on a globe: sin, cos and pow in double precision.
#include "../practice.h"

namespace gravity_model {

__global__ void attract(int places, int cities, double decay, const double *latitude,
                        const double *longitude, const double *population, double *pull) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= places) return;
  double lat = latitude[i], lon = longitude[i], sum = 0;
  for (int city = 0; city < cities; city++) {
    double north = sin((latitude[city] - lat) / 2), east = sin((longitude[city] - lon) / 2);
    double middle = cos((latitude[city] + lat) / 2);
    double haversine = north * north + (middle * middle - north * north) * east * east;
    sum += population[city] * pow(1 + 12742 * sqrt(haversine), -decay);
  }
  pull[i] = sum;
}

void run(int places, int cities, double decay, const double *latitude, const double *longitude,
         const double *population, double *pull) {
  attract<<<blocks_for(places, 128), 128>>>(places, cities, decay, latitude, longitude, population,
                                            pull);
}

// The cities are the first of the places.
PRACTICE(gravity_model) {
  const int places = b->is_small ? 256 : 12000, cities = 64;
  b->tolerance = 1e-10;
  pass_number(b, ELEMENT_INT, places);
  pass_number(b, ELEMENT_INT, cities);
  pass_number(b, ELEMENT_DOUBLE, 1.7);
  pass_random(b, ELEMENT_DOUBLE, places, -1.2, 1.2);
  pass_random(b, ELEMENT_DOUBLE, places, -3.1, 3.1);
  pass_random(b, ELEMENT_DOUBLE, cities, 1e4, 1e7);
  pass_zeros(b, ELEMENT_DOUBLE, places);
}

} // namespace gravity_model

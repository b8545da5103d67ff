#include <math.h>

void gravity_model(int places, int cities, double decay, const double *latitude,
                   const double *longitude, const double *population, double *pull) {
#pragma omp parallel for
  for (int i = 0; i < places; i++) {
    double lat = latitude[i], lon = longitude[i], sum = 0;
    for (int city = 0; city < cities; city++) {
      double north = sin((latitude[city] - lat) / 2), east = sin((longitude[city] - lon) / 2);
      double middle = cos((latitude[city] + lat) / 2);
      double haversine = north * north + (middle * middle - north * north) * east * east;
      sum += population[city] * pow(1 + 12742 * sqrt(haversine), -decay);
    }
    pull[i] = sum;
  }
}

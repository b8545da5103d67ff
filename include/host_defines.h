/* Programs include this by name, for __host__, __device__ and the other qualifiers. */
#include "cuemu/qualifiers.h"

/* Programs include this by name; cuda_runtime.h has what it declares. */
#include "cuda_runtime.h"

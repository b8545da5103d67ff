/* cuBLAS, the dense linear algebra library. Link with -lcublas. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include "cublas_api.h"

#endif

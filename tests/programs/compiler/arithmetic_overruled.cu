// flags: --prec-div=true --ftz=false --use_fast_math
#include "arithmetic_options.h"

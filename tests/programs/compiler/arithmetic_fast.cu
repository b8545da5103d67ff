// flags: --use_fast_math
#include "arithmetic_options.h"

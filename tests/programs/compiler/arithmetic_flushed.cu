// flags: --ftz=true --fmad=false
#include "arithmetic_options.h"

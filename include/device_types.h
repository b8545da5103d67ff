/* Programs include this by name. It has nothing that they need beyond the qualifiers. */
#include "cuemu/qualifiers.h"

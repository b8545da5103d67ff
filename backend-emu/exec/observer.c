#include "backend-emu/exec/observer.h"

const Observer *exec_observer;

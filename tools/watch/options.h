// How a command's options reach the module: as variables, each this prefix and the option's name.
#ifndef CUEMU_TOOLS_WATCH_OPTIONS_H
#define CUEMU_TOOLS_WATCH_OPTIONS_H

#define WATCH_OPTION_PREFIX "CUEMU_WATCH_"

#endif

/* GBDK's name for these headers in code that is written for several consoles. */
#include <gb/cgb.h>
#include <gb/gb.h>

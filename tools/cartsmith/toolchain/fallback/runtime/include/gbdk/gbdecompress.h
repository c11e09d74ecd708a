/* GBDK's name for this header in code that is written for several consoles. */
#include <gb/gbdecompress.h>

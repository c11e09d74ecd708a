/* For clangd alone: GBDK's header, less the macro whose inline assembly clang cannot read. */
#include_next <gbdk/incbin.h>
#undef INCBIN
#define INCBIN(name, path)

/* For clangd alone: GBDK's header, less the macro whose inline assembly clang cannot read. */
#include_next <gb/gb.h>
#undef BANKREF
#define BANKREF(name)

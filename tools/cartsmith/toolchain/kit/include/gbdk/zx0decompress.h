/* GBDK 4.5's zx0_decompress(packed, to), for every toolchain. Where it is missing, the kit's
 * routine stands in for it. */
#include <gbdk/version.h>

#if __GBDK_VERSION >= 450 && !defined(CARTSMITH_RUNTIME)
#include_next <gbdk/zx0decompress.h>
#else
#include <cartsmith/unpack.h>
#define zx0_decompress cs_zx0_unpack
#endif

/* Each song's header includes this one. It brings in the game's own hUGEDriver.h, and checks that
 * this driver lays out a song as cartsmith does: any other would play noise, or crash.
 * cartsmith's docs/guide/music.md says how to add the driver to a game.
 */
#ifndef CARTSMITH_MUSIC_H
#define CARTSMITH_MUSIC_H

#include <stddef.h>

#ifndef HUGEDRIVER_H_INCLUDE
#ifdef __has_include
/* clang-format off */
#if !__has_include("hUGEDriver.h")
#error "A song needs hUGEDriver 6, which the game supplies. In cart.yaml, add the folder of hUGEDriver.h to 'include' and hUGEDriver.lib to 'sources'. See cartsmith's docs/guide/music.md"
#endif
#endif
#include "hUGEDriver.h" /* The game supplies hUGEDriver 6: see cartsmith's docs/guide/music.md. */
#endif

/* On the PC, as in an editor, pointers have another size. */
#ifdef __SDCC
#define CS_MUSIC_NOT_OLDER (sizeof(*((hUGESong_t *)0)->duty_instruments) == 6)
#define CS_MUSIC_NOT_NEWER (sizeof(hUGESong_t) == 21 && offsetof(hUGESong_t, order1) == 3)
_Static_assert(CS_MUSIC_NOT_OLDER, "this hUGEDriver.h is older than cartsmith's songs: use the header and library of hUGEDriver 6.1");
_Static_assert(CS_MUSIC_NOT_NEWER, "this hUGEDriver.h has another hUGESong_t than cartsmith's songs: use the header and library of the release hUGEDriver 6.1");
/* SDCC only warns of a false assertion. A bit-field that is too wide stops the build. */
struct cs_music_check {
    unsigned char songs_need_hUGEDriver_6 : CS_MUSIC_NOT_OLDER && CS_MUSIC_NOT_NEWER ? 1 : 99;
};
/* clang-format on */
#endif

#endif

/* Plays `music` assets on the game's own hUGEDriver, beside the effects of <cartsmith/sound.h>.
 *
 *     cs_music_play(theme);
 *
 * Call these functions from any bank, but not from an interrupt. A song's routine may pause or
 * stop.
 *
 * Each song's header includes this one. It brings in hUGEDriver.h, and checks that this driver lays
 * out a song as cartsmith does: any other would play noise, or crash. cartsmith's
 * docs/guide/music.md says how to add the driver to a game.
 */
#ifndef CARTSMITH_MUSIC_H
#define CARTSMITH_MUSIC_H

#include <stddef.h>
#include <stdint.h>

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

/* Plays the song of that entry, over and over, in place of any other. If it is playing already,
 * nothing changes. This switches sound on, and from then on the song and the effects are ticked
 * from a VBlank handler, which goes after the game's own. A song with a timer-based tempo also
 * takes the timer. */
#define cs_music_play(name) CS_MUSIC_PLAY(name)

/* The same, on the timer whatever the song says, at 4096 / (256 - modulo) ticks a second. */
#define cs_music_play_timed(name, modulo) cs_musictimer_start(BANK(name), &name, modulo)

/* A song as a value, to choose at run time: const cs_song_t songs[] = {CS_SONG(cave), ...}; */
typedef struct {
    uint8_t timer_modulo;
    uint8_t bank;
    const hUGESong_t *data;
    void (*start)(uint8_t bank, const hUGESong_t *data, uint8_t timer_modulo);
} cs_song_t;
#define CS_SONG(name) CS_MUSIC_SONG(name)

/* As cs_music_play. If `song` itself is in a bank, that bank must be in view. */
void cs_music_play_song(const cs_song_t *song);

/* Both silence the song, and leave effects playing. After a pause, cs_music_resume goes on from
 * that place, and each channel comes back with its next note. */
void cs_music_stop(void);
void cs_music_pause(void);
void cs_music_resume(void);

/* 1 while a song plays, and 0 while it is paused or stopped. */
uint8_t cs_music_is_playing(void);

/* The rest is for the macros above. Only a song that uses the timer names the timer's code. */
void cs_music_start(uint8_t bank, const hUGESong_t *data, uint8_t timer_modulo);
void cs_musictimer_start(uint8_t bank, const hUGESong_t *data, uint8_t timer_modulo);
#define CS_MUSIC_START_0 cs_music_start
#define CS_MUSIC_START_1 cs_musictimer_start
#define CS_MUSIC_JOIN(first, second) first##second
#define CS_MUSIC_START(uses_timer) CS_MUSIC_JOIN(CS_MUSIC_START_, uses_timer)
#define CS_MUSIC_PLAY(name)                                                                        \
    CS_MUSIC_START(name##_USES_TIMER)(BANK(name), &name, name##_TIMER_MODULO)
#define CS_MUSIC_SONG(name)                                                                        \
    {name##_TIMER_MODULO, BANK(name), &name, CS_MUSIC_START(name##_USES_TIMER)}

#endif

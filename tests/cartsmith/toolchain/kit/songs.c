/* Carries out `order`, with a stand-in for hUGEDriver that notes what it is asked to do. */
#include <gb/cgb.h>
#include <gb/gb.h>

#include "beep.h"
#include "far.h"
#include "hum.h"
#include "near.h"
#include "quick.h"

enum { NOTHING, NEAR, FAR, QUICK, TIMED, FROM_TABLE, STOP, PAUSE, RESUME, BEEP, HUM };
enum { OWN_TICK = HUM + 1, WATCH, FAST, ONLY_VBLANK, RACE };

volatile uint8_t order, choice, is_playing, lost_bank, late_blanks;
volatile uint8_t hUGE_mute_mask, hUGE_current_wave, tempo, inits, waves, trespasses, stops_itself;
volatile uint16_t ticks;

static const hUGESong_t *song;
static const cs_song_t songs[] = {CS_SONG(near), CS_SONG(far), CS_SONG(quick)};

void play_far(void) BANKED;

void hUGE_init(const hUGESong_t *next)
{
    song = 0; /* A tick at this point would read through it. */
    for (uint8_t i = 50; i; i--)
        hUGE_mute_mask = 0;
    hUGE_current_wave = 100;
    tempo = next->tempo;
    song = next;
    inits++;
}

/* It outlasts the vertical blank, and looks at the mask long before it writes. */
void hUGE_dosound(void)
{
    uint8_t muted = hUGE_mute_mask;

    if (stops_itself)
        cs_music_stop();
    for (volatile uint8_t i = 45; i; i--)
        tempo = song->tempo;
    trespasses |= cs_sound_channels() & ~muted;
    if (!(muted & CS_SOUND_PULSE1))
        NR12_REG = 0xA0;
    if (!(muted & CS_SOUND_PULSE2))
        NR22_REG = 0xA0;
    if (!(muted & CS_SOUND_WAVE) && hUGE_current_wave) {
        hUGE_current_wave = 0;
        waves++;
    }
    NR51_REG = 0xF7;
    ticks++;
}

static void watch(void) { late_blanks += LY_REG < 144; }

static void obey(uint8_t now)
{
    if (now == NEAR)
        cs_music_play(near);
    if (now == FAR)
        play_far();
    if (now == QUICK)
        cs_music_play(quick);
    if (now == TIMED)
        cs_music_play_timed(near, 192);
    if (now == FROM_TABLE)
        cs_music_play_song(&songs[choice]);
    if (now == STOP)
        cs_music_stop();
    if (now == PAUSE)
        cs_music_pause();
    if (now == RESUME)
        cs_music_resume();
    if (now == BEEP)
        cs_sound_play(BANK(beep), beep);
    if (now == HUM)
        cs_sound_play(BANK(hum), hum);
    if (now == OWN_TICK) {
        cs_sound_init();
        add_VBL(cs_sound_tick);
    }
    if (now == WATCH)
        add_VBL(watch);
    if (now == FAST)
        cpu_fast();
    if (now == ONLY_VBLANK)
        set_interrupts(VBL_IFLAG);
}

void main(void)
{
    static const uint8_t races[] = {FAR, BEEP, QUICK, HUM, PAUSE, RESUME, NEAR, STOP, QUICK};
    uint8_t turn = 0;

    SWITCH_ROM(BANK(beep));
    while (1) {
        uint8_t now = order;
        obey(now == RACE ? races[turn++ % sizeof races] : now);
        is_playing = cs_music_is_playing();
        lost_bank |= *(volatile uint8_t *)beep != 0x40 + beep_CHANNELS;
        if (now != RACE) {
            if (now)
                order = NOTHING;
            vsync();
        }
    }
}

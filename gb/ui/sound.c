/* An effect is a list of steps. A step starts one note on one channel, then waits some frames.
 * Every note fades out through its volume envelope, so nothing has to stop it. */
#include "sound.h"

#include <gb/gb.h>

#define APU_ON 0x80
#define FULL_VOLUME 0x77
#define ALL_BUT_WAVE_ON_BOTH_SIDES 0xBB
#define NO_SWEEP 0x00
#define DUTY_QUARTER 0x40
#define DUTY_HALF 0x80
#define TRIGGER 0x80

/* A pulse channel sounds at 131072 / (2048 - period) Hz. */
#define PERIOD(hertz) (2048 - (131072L + (hertz) / 2) / (hertz))

enum {
    C3 = PERIOD(131), D3 = PERIOD(147), DS3 = PERIOD(156), F3 = PERIOD(175), G3 = PERIOD(196),
    A3 = PERIOD(220), C4 = PERIOD(262), E4 = PERIOD(330), F4 = PERIOD(349), G4 = PERIOD(392),
    C5 = PERIOD(523), D5 = PERIOD(587), E5 = PERIOD(659), F5 = PERIOD(698), G5 = PERIOD(784),
    A5 = PERIOD(880), B5 = PERIOD(988), C6 = PERIOD(1047), D6 = PERIOD(1175), E6 = PERIOD(1319)
};

/* Starts at volume 1 to 15, and loses 1 every `pace` 64ths of a second (1 to 7). */
#define FADE(volume, pace) ((volume) << 4 | (pace))
#define FAINT FADE(3, 1)
#define BLIP FADE(8, 1)
#define PLUCK FADE(11, 1)
#define RING FADE(10, 2)
#define HOLD FADE(11, 4)

/* The noise generator is clocked at 262144 / (divider << shift) Hz. */
#define HISS(shift, divider) ((shift) << 4 | (divider))

/* A step's bytes: channel and frames to wait; envelope; pitch; for a pulse, trigger and high pitch.
 * A wait of 0 starts the next step in the same frame. */
#define ON_LEAD 0x40
#define ON_BASS 0x80
#define ON_NOISE 0xC0
#define CHANNEL_MASK 0xC0
#define FRAMES_MASK 0x3F
#define PULSE(head, note, fade) \
    (uint8_t)(head), (uint8_t)(fade), (uint8_t)(note), (uint8_t)(TRIGGER | (note) >> 8)
#define LEAD(note, fade, frames) PULSE(ON_LEAD | (frames), note, fade)
#define BASS(note, fade, frames) PULSE(ON_BASS | (frames), note, fade)
#define NOISE(hiss, fade, frames) (uint8_t)(ON_NOISE | (frames)), (uint8_t)(fade), (uint8_t)(hiss)
#define END 0

static const uint8_t move[] = {BASS(A5, FAINT, 0), END};
static const uint8_t open[] = {NOISE(HISS(3, 2), FADE(5, 1), 0), LEAD(G4, BLIP, 2),
                               LEAD(D5, BLIP, 4), END};
static const uint8_t flood[] = {
    NOISE(HISS(2, 3), FADE(5, 4), 0), LEAD(G4, BLIP, 3), LEAD(D5, BLIP, 3), LEAD(E5, BLIP, 3),
    LEAD(A5, BLIP, 3), LEAD(D6, BLIP, 6), END};
static const uint8_t flag[] = {LEAD(D5, PLUCK, 3), LEAD(B5, PLUCK, 4), END};
static const uint8_t unflag[] = {LEAD(B5, BLIP, 3), LEAD(D5, BLIP, 4), END};
static const uint8_t deny[] = {LEAD(DS3, PLUCK, 6), LEAD(D3, PLUCK, 6), END};
static const uint8_t select[] = {BASS(G5, BLIP, 3), BASS(D6, BLIP, 4), END};
static const uint8_t hint[] = {BASS(A5, RING, 5), LEAD(E6, BLIP, 5), BASS(D6, RING, 12), END};

static const uint8_t lose[] = {
    NOISE(HISS(4, 3), FADE(15, 1), 4), NOISE(HISS(6, 3), FADE(15, 4), 34),
    BASS(G3, RING, 10), BASS(DS3, RING, 10), BASS(D3, RING, 10), BASS(C3, HOLD, 40), END};

static const uint8_t win[] = {
    BASS(C4, RING, 0), LEAD(E5, PLUCK, 6), LEAD(G5, PLUCK, 6), LEAD(E5, PLUCK, 6),
    BASS(F4, RING, 0), LEAD(A5, RING, 12), LEAD(C6, PLUCK, 6),
    BASS(G4, RING, 0), LEAD(B5, PLUCK, 6), LEAD(G5, PLUCK, 6), LEAD(D6, PLUCK, 6),
    BASS(E4, HOLD, 0), LEAD(C6, HOLD, 40), END};

static const uint8_t title[] = {
    BASS(C3, RING, 0), LEAD(G4, PLUCK, 12), LEAD(E5, PLUCK, 6),
    BASS(G3, RING, 0), LEAD(D5, PLUCK, 12), LEAD(C5, PLUCK, 6),
    BASS(F3, RING, 0), LEAD(A5, RING, 18),
    BASS(A3, RING, 0), LEAD(F5, PLUCK, 12), LEAD(A5, PLUCK, 6),
    BASS(G3, RING, 0), LEAD(G5, PLUCK, 12), LEAD(D5, PLUCK, 6),
    BASS(D3, RING, 0), LEAD(F5, PLUCK, 12), LEAD(B5, PLUCK, 6),
    BASS(C3, HOLD, 0), LEAD(C6, HOLD, 40), END};

/* In the order of sound.h. */
static const uint8_t *const effects[] = {move,   open, flood, flag, unflag, deny,
                                         select, hint, lose,  win,  title};

#define NO_EFFECT 0xFF

/* The main loop hands over one byte, so the interrupt never sees half a pointer. */
static volatile uint8_t requested;
static volatile uint8_t frames_left; /* until next_step; 0 when nothing is playing */
static volatile uint8_t is_muted;
static const uint8_t *next_step;

void sound_init(void) {
    is_muted = 1;
    sound_set_muted(0);
}

void sound_set_muted(uint8_t muted) {
    if (muted) {
        is_muted = 1;
        NR52_REG = 0;
    } else if (is_muted) {
        requested = NO_EFFECT;
        frames_left = 0;
        /* Switching the APU off cleared its registers. */
        NR52_REG = APU_ON;
        NR50_REG = FULL_VOLUME;
        NR51_REG = ALL_BUT_WAVE_ON_BOTH_SIDES;
        NR10_REG = NO_SWEEP;
        NR11_REG = DUTY_QUARTER;
        NR21_REG = DUTY_HALF;
        is_muted = 0;
    }
}

void sound_play(uint8_t effect) {
    if (effect > SOUND_TITLE) return;
    /* `requested` is read first: a tick between the two reads moves it into frames_left. */
    if (effect == SOUND_MOVE && (requested != NO_EFFECT || frames_left)) return;
    requested = effect;
}

/* Starts the notes that are due, and returns the frames until the next, or 0 at the end. */
static uint8_t start_notes(const uint8_t *step) {
    uint8_t head;
    do {
        head = *step++;
        if (head == END) return 0;
        if ((head & CHANNEL_MASK) == ON_LEAD) {
            NR12_REG = *step++;
            NR13_REG = *step++;
            NR14_REG = *step++;
        } else if ((head & CHANNEL_MASK) == ON_BASS) {
            NR22_REG = *step++;
            NR23_REG = *step++;
            NR24_REG = *step++;
        } else {
            NR42_REG = *step++;
            NR43_REG = *step++;
            NR44_REG = TRIGGER;
        }
        head &= FRAMES_MASK;
    } while (!head);
    next_step = step;
    return head;
}

void sound_tick(void) {
    if (is_muted) return;
    if (requested != NO_EFFECT) {
        next_step = effects[requested];
        requested = NO_EFFECT;
    } else if (!frames_left || --frames_left) {
        return;
    }
    frames_left = start_notes(next_step);
}

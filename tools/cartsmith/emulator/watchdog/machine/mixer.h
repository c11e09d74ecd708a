/* Turns the channels' levels into samples. Each change of level is spread over four samples, which
 * keeps high notes from aliasing. A leaky sum of those changes is the console's output capacitor.
 */
#include "machine.h"

enum { LEFT, RIGHT, SIDES };
/* 48,000 samples take SECOND_DOTS, so a dot is 375 32,768ths of a sample. */
enum { DOT_PARTS = 375, SAMPLE_PARTS = 32768, TAPS = 4, MOST_SAMPLES = 2048 };
/* Four channels swing by 960 at the most, which this makes just under the whole range. */
enum { GAIN = 32 };
/* The share of its charge that a DMG's capacitor keeps over one sample. */
#define KEPT 0.996337f

/* No save state holds this, since the game cannot tell whether anyone listens. */
static struct {
    bool is_running;
    uint64_t taken; /* Samples since power-on. */
    int32_t levels[CHANNELS][SIDES];
    float changes[MOST_SAMPLES + TAPS][SIDES], output[SIDES];
    struct { /* The last frame's sound, which the host reads. */
        uint32_t count;
        int16_t samples[MOST_SAMPLES][SIDES];
    } heard;
} mixer;

static void set_level(int channel, int side, int32_t level, uint64_t dots)
{
    float change = (level - mixer.levels[channel][side]) * (GAIN / 6.0f);
    uint64_t at = dots * DOT_PARTS / SAMPLE_PARTS - mixer.taken;
    mixer.levels[channel][side] = level;
    if (change == 0 || at >= MOST_SAMPLES || !mixer.is_running)
        return;
    /* A cubic B-spline, whose weights add up to 6. */
    float t = (float)(uint32_t)(dots * DOT_PARTS % SAMPLE_PARTS) / SAMPLE_PARTS, u = 1 - t;
    mixer.changes[at][side] += change * u * u * u;
    mixer.changes[at + 1][side] += change * (4 + t * t * (3 * t - 6));
    mixer.changes[at + 2][side] += change * (4 + u * u * (3 * u - 6));
    mixer.changes[at + 3][side] += change * t * t * t;
}

static void start_mixer(uint64_t dots)
{
    memset(mixer.changes, 0, sizeof mixer.changes);
    memset(mixer.output, 0, sizeof mixer.output);
    mixer.taken = dots * DOT_PARTS / SAMPLE_PARTS;
    mixer.is_running = true;
}

static void take_samples(uint64_t dots)
{
    uint64_t until = dots * DOT_PARTS / SAMPLE_PARTS;
    uint32_t count = until - mixer.taken < MOST_SAMPLES ? until - mixer.taken : MOST_SAMPLES;
    mixer.taken = until;
    mixer.heard.count = count;
    for (int side = LEFT; side < SIDES; side++) {
        float output = mixer.output[side];
        for (uint32_t at = 0; at < count; at++) {
            output = output * KEPT + mixer.changes[at][side];
            mixer.heard.samples[at][side] = (int32_t)output;
        }
        /* Left to decay, it would end among the denormal numbers, which are slow. */
        mixer.output[side] = __builtin_fabsf(output) < 1 ? 0 : output;
    }
    __builtin_memmove(mixer.changes, mixer.changes[count], TAPS * sizeof *mixer.changes);
    memset(mixer.changes[TAPS], 0, count * sizeof *mixer.changes);
}

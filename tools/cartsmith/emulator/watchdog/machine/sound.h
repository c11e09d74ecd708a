/* The four sound channels, after Pan Docs, "Audio Details". They catch up only when something looks
 * at them or changes them. */
#include "machine.h"

enum { PULSE_1, PULSE_2, WAVE, NOISE };
/* A channel's five registers. */
enum { SWEEP, LENGTH, ENVELOPE, PERIOD, TRIGGER, CHANNEL_PORTS };
enum { POWER = 0x80, START = 0x80, USE_LENGTH = 0x40, LOUDER = 8, DOWN = 8, SHORT_NOISE = 8 };
enum { PERIODS = 2048, WAVE_DELAY = 6, LOUDEST = 15, STOPPED_NOISE = 14 };

#define NR(channel, which) PORT(NR10 + CHANNEL_PORTS * (channel) + (which))

static bool is_playing(const Machine *m, int channel) { return PORT(NR52) >> channel & 1; }
static void stop_channel(Machine *m, int channel) { PORT(NR52) &= ~(1 << channel); }
static unsigned pace(unsigned bits) { return bits % 8 ? bits % 8 : 8; }

static bool has_dac_on(const Machine *m, int channel)
{
    return channel == WAVE ? PORT(NR30) & POWER : NR(channel, ENVELOPE) & 0xF8;
}

static unsigned period(const Machine *m, int channel)
{
    return NR(channel, TRIGGER) % 8 << 8 | NR(channel, PERIOD);
}

static uint32_t step_dots(const Machine *m, int channel)
{
    if (channel == NOISE)
        return (PORT(NR43) % 8 ? PORT(NR43) % 8 * 16 : 8) << (PORT(NR43) >> 4);
    return (PERIODS - period(m, channel)) * (channel == WAVE ? 2 : 4);
}

/* From 0 to 15. */
static int channel_output(const Machine *m, int channel)
{
    static const uint8_t duties[] = {0x80, 0x81, 0xE1, 0x7E}, wave_shifts[] = {4, 0, 1, 2};
    const Channel *c = &m->sound.channels[channel];
    if (!is_playing(m, channel))
        return 0;
    if (channel == WAVE) {
        int sample = c->position % 2 ? m->sound.wave_byte & 0x0F : m->sound.wave_byte >> 4;
        return sample >> wave_shifts[PORT(NR32) >> 5 & 3];
    }
    unsigned bits =
        channel == NOISE ? m->sound.noise : duties[NR(channel, LENGTH) >> 6] >> c->position % 8;
    return bits & 1 ? c->volume : 0;
}

OUT_OF_LINE void mix_channel(const Machine *m, int channel, uint64_t dots)
{
    int level = has_dac_on(m, channel) ? 2 * channel_output(m, channel) - LOUDEST : 0;
    for (int side = LEFT; side < SIDES; side++) {
        int shift = side == LEFT ? 4 : 0, volume = (PORT(NR50) >> shift & 7) + 1;
        set_level(channel, side, PORT(NR51) >> shift >> channel & 1 ? level * volume : 0, dots);
    }
}

static void mix_channels(const Machine *m)
{
    for (int channel = 0; channel < CHANNELS && m->setup.listening; channel++)
        mix_channel(m, channel, m->p.dots);
}

static void shift_noise(Machine *m, uint32_t steps)
{
    uint32_t noise = m->sound.noise, inputs = PORT(NR43) & SHORT_NOISE ? 0x8080 : 0x8000;
    while (steps--)
        noise = ((noise ^ noise >> 1) & 1 ? noise & ~inputs : noise | inputs) >> 1;
    m->sound.noise = noise;
}

static void run_channel(Machine *m, int channel)
{
    Channel *c = &m->sound.channels[channel];
    uint32_t each = step_dots(m, channel);
    /* Noise that has faded out is not heard again until a trigger, which resets it. */
    bool is_spent = channel == NOISE && !c->volume && !(PORT(NR42) & LOUDER);
    while (c->next_step <= m->p.dots) {
        bool one_by_one = m->setup.listening && !is_spent;
        uint32_t steps = one_by_one ? 1 : (uint32_t)(m->p.dots - c->next_step) / each + 1;
        uint64_t last = c->next_step + (steps - 1) * each;
        c->next_step = last + each;
        c->position = (c->position + steps) % 32;
        if (channel == WAVE) {
            m->sound.wave_byte = PORT(WAVE_RAM + c->position / 2);
            m->sound.wave_read_at = last;
        } else if (channel == NOISE && !is_spent && PORT(NR43) >> 4 < STOPPED_NOISE) {
            shift_noise(m, steps);
        }
        if (one_by_one)
            mix_channel(m, channel, last);
    }
}

OUT_OF_LINE void run_channels(Machine *m)
{
    for (int channel = 0; channel < CHANNELS; channel++)
        if (is_playing(m, channel))
            run_channel(m, channel);
}

/* The sweep's next period. The channel stops if that is too high. */
static unsigned swept_period(Machine *m)
{
    unsigned now = m->sound.sweep_period, by = now >> PORT(NR10) % 8;
    unsigned next = PORT(NR10) & DOWN ? now - by : now + by;
    m->sound.has_swept_down |= PORT(NR10) & DOWN;
    if (next >= PERIODS)
        stop_channel(m, PULSE_1);
    return next;
}

static void step_sweep(Machine *m)
{
    Sound *s = &m->sound;
    if (!s->sweeping || --s->sweep_left)
        return;
    s->sweep_left = pace(PORT(NR10) >> 4);
    unsigned next = PORT(NR10) & 0x70 ? swept_period(m) : PERIODS;
    if (next < PERIODS && PORT(NR10) % 8) {
        PORT(NR13) = s->sweep_period = next;
        PORT(NR14) = (PORT(NR14) & ~7) | next >> 8;
        swept_period(m);
    }
}

static void step_length(Machine *m, int channel)
{
    Channel *c = &m->sound.channels[channel];
    if (NR(channel, TRIGGER) & USE_LENGTH && c->length && !--c->length)
        stop_channel(m, channel);
}

static void step_envelope(Channel *c, uint8_t envelope)
{
    if (!c->fading || --c->envelope_left)
        return;
    c->envelope_left = pace(envelope);
    if (envelope % 8 == 0)
        return;
    c->fading = c->volume != (envelope & LOUDER ? LOUDEST : 0);
    if (c->fading)
        c->volume += envelope & LOUDER ? 1 : -1;
}

/* The divider calls this 512 times a second. */
static void step_sound(Machine *m)
{
    if (!(PORT(NR52) & POWER))
        return;
    run_channels(m);
    unsigned step = m->sound.step++ % 8;
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (step % 2 == 0)
            step_length(m, channel);
        if (step == 7 && channel != WAVE)
            step_envelope(&m->sound.channels[channel], NR(channel, ENVELOPE));
    }
    if (step % 4 == 2)
        step_sweep(m);
    mix_channels(m);
}

static unsigned longest(int channel) { return channel == WAVE ? 256 : 64; }

/* A DMG spoils the start of its wave if the channel is triggered just as it reads a byte. */
static void spoil_wave(Machine *m)
{
    const Channel *c = &m->sound.channels[WAVE];
    if (!m->setup.dmg || !is_playing(m, WAVE) || c->next_step != m->p.dots + 2)
        return;
    unsigned at = (c->position + 1) % 32 / 2;
    if (at < 4)
        PORT(WAVE_RAM) = PORT(WAVE_RAM + at);
    else
        memcpy(&PORT(WAVE_RAM), &PORT(WAVE_RAM + at / 4 * 4), 4);
}

static void trigger(Machine *m, int channel)
{
    Sound *s = &m->sound;
    Channel *c = &s->channels[channel];
    if (channel == WAVE) {
        spoil_wave(m);
        c->position = 0;
    }
    PORT(NR52) |= has_dac_on(m, channel) << channel;
    c->next_step = m->p.dots + step_dots(m, channel) + (channel == WAVE ? WAVE_DELAY : 0);
    c->volume = NR(channel, ENVELOPE) >> 4;
    c->envelope_left = pace(NR(channel, ENVELOPE)) + (s->step % 8 == 7);
    c->fading = true;
    if (channel == NOISE)
        s->noise = 0;
    if (channel == PULSE_1) {
        s->sweep_period = period(m, PULSE_1);
        s->sweep_left = pace(PORT(NR10) >> 4);
        s->sweeping = PORT(NR10) & 0x77;
        s->has_swept_down = false;
        if (PORT(NR10) % 8)
            swept_period(m);
    }
}

/* Right after a step that counted the lengths, one that is switched on is counted too. */
static void write_trigger(Machine *m, int channel, uint8_t before, uint8_t value)
{
    Channel *c = &m->sound.channels[channel];
    bool counts = m->sound.step % 2 && value & USE_LENGTH;
    if (counts && !(before & USE_LENGTH))
        step_length(m, channel);
    if (value & START) {
        if (!c->length)
            c->length = longest(channel) - counts;
        trigger(m, channel);
    }
}

/* Pan Docs' "zombie" mode, with which drivers change the volume of a playing note. */
static void nudge_volume(Channel *c, uint8_t before, uint8_t value)
{
    c->volume += before % 8 == 0 && c->fading ? 1 : before & LOUDER ? 0 : 2;
    c->volume = ((before ^ value) & LOUDER ? 16 - c->volume : c->volume) & LOUDEST;
}

static void write_channel(Machine *m, int channel, int which, uint8_t value)
{
    Channel *c = &m->sound.channels[channel];
    bool powered = PORT(NR52) & POWER;
    if (which == LENGTH && (powered || m->setup.dmg))
        c->length = longest(channel) - value % longest(channel);
    if (!powered)
        return;
    uint8_t before = NR(channel, which);
    NR(channel, which) = value;
    if (which == TRIGGER)
        write_trigger(m, channel, before, value);
    if (which == ENVELOPE && channel != WAVE)
        nudge_volume(c, before, value);
    bool turned_up = channel == PULSE_1 && m->sound.has_swept_down && !(PORT(NR10) & DOWN);
    if (turned_up || !has_dac_on(m, channel))
        stop_channel(m, channel);
}

static void switch_sound(Machine *m, bool on)
{
    if (on == !!(PORT(NR52) & POWER))
        return;
    memset(&PORT(NR10), 0, NR52 - NR10);
    PORT(NR52) = on ? POWER : 0;
    m->sound.step = m->sound.wave_byte = 0;
    m->sound.sweeping = false;
    for (int channel = 0; channel < CHANNELS; channel++) {
        m->sound.channels[channel].position = 0;
        if (!m->setup.dmg)
            m->sound.channels[channel].length = 0;
    }
}

/* While the wave plays, the CPU reaches only the byte that is playing: on a DMG, just as the
 * channel reads it, and on a GBA never. */
static uint8_t *wave_byte(Machine *m, uint16_t port)
{
    if (!is_playing(m, WAVE))
        return &PORT(port);
    bool reached = m->setup.dmg ? m->sound.wave_read_at == m->p.dots : m->setup.model == MODEL_CGB;
    return reached ? &PORT(WAVE_RAM + m->sound.channels[WAVE].position / 2) : NULL;
}

static uint8_t read_sound(Machine *m, uint16_t port)
{
    /* The bits that always read as 1. */
    static const uint8_t unread[] = {0x80, 0x3F, 0x00, 0xFF, 0xBF, 0xFF, 0x3F, 0x00,
                                     0xFF, 0xBF, 0x7F, 0xFF, 0x9F, 0xFF, 0xBF, 0xFF,
                                     0xFF, 0x00, 0x00, 0xBF, 0x00, 0x00, 0x70};
    if (port < WAVE_RAM)
        return port <= NR52 ? PORT(port) | unread[port - NR10] : OPEN_BUS;
    run_channels(m);
    if (port >= PCM12)
        return channel_output(m, 2 * (port - PCM12)) | channel_output(m, 2 * (port - PCM12) + 1)
                                                           << 4;
    const uint8_t *byte = wave_byte(m, port);
    return byte ? *byte : OPEN_BUS;
}

static void write_sound(Machine *m, uint16_t port, uint8_t value)
{
    run_channels(m);
    if (port >= WAVE_RAM) {
        uint8_t *byte = wave_byte(m, port);
        if (byte)
            *byte = value;
    } else if (port < NR50) {
        write_channel(m, (port - NR10) / CHANNEL_PORTS, (port - NR10) % CHANNEL_PORTS, value);
    } else if (port == NR52) {
        switch_sound(m, value & POWER);
    } else if (PORT(NR52) & POWER) {
        PORT(port) = value;
    }
    mix_channels(m);
}

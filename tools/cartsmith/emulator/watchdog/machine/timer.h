/* The divider, and what counts the falls of its bits: the timer and the sound's steps. */
#include "machine.h"

enum { TIMER_ON = 4, SOUND_STEP_DOTS = SECOND_DOTS / 512 };

static uint64_t divider_dots(const Machine *m) { return m->p.dots - m->divider_reset_at; }

static uint8_t read_divider(const Machine *m) { return divider_dots(m) >> (8 - m->double_speed); }

static uint64_t timer_dots(const Machine *m)
{
    static const uint16_t periods[] = {256, 4, 16, 64};
    return periods[PORT(TAC) & 3] * m->cycle_dots;
}

static bool timer_signal(const Machine *m)
{
    return PORT(TAC) & TIMER_ON && divider_dots(m) & timer_dots(m) / 2;
}

static uint64_t next_fall(const Machine *m, uint64_t period_dots)
{
    return m->divider_reset_at + (divider_dots(m) | (period_dots - 1)) + 1;
}

static void schedule_falls(Machine *m)
{
    schedule(m, TIMER_COUNT, PORT(TAC) & TIMER_ON ? next_fall(m, timer_dots(m)) : NEVER);
    schedule(m, SOUND_STEP, next_fall(m, SOUND_STEP_DOTS));
}

/* After an overflow, TIMA reads 0 for one cycle. */
static void count_timer(Machine *m)
{
    if (++PORT(TIMA) == 0)
        schedule(m, TIMER_RELOAD, m->p.dots + m->cycle_dots);
}

static void reload_timer(Machine *m)
{
    PORT(TIMA) = PORT(TMA);
    PORT(IF) |= INT_TIMER;
    m->timer_reloaded_at = m->p.dots;
}

OUT_OF_LINE void write_timer(Machine *m, uint16_t port, uint8_t value)
{
    bool signal = timer_signal(m);
    if (port == DIV) {
        if (divider_dots(m) & SOUND_STEP_DOTS / 2)
            step_sound(m);
        m->divider_reset_at = m->p.dots;
    } else {
        PORT(port) = value;
    }
    if (port == TIMA)
        m->due[TIMER_RELOAD] = NEVER;
    if (m->timer_reloaded_at == m->p.dots)
        PORT(TIMA) = PORT(TMA);
    if (signal && !timer_signal(m))
        count_timer(m);
    schedule_falls(m);
}

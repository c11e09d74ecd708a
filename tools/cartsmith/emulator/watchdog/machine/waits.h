/* Follows the main program from one wait to the next, to tell a hang and the slowest frame.
 *
 * A sign of life is a `halt` that sleeps and wakes, or a *poll*: a read of the buttons, of the
 * LCD's progress, or of a byte that a handler wrote last. `lived_at` is the time of the latest. */
#include "machine.h"

enum { HANG_DOTS = 10 * SECOND_DOTS, POLLS_OF_A_WAIT = 200, SCREENFUL = 20 * 18 };

/* Work that loads a screen does not count as a slow frame. */
static void end_work(Machine *m)
{
    Work *work = &m->work;
    uint64_t dots = m->p.dots - work->began;
    bool loads_screen = work->is_void || m->p.vram_writes - work->vram_writes >= SCREENFUL;
    if (dots > m->setup.longest_work && !loads_screen && m->p.has_read_buttons) {
        m->setup.longest_work = dots;
        m->setup.frames_after_work = m->setup.frames_left;
    }
    if (m->setup.stops_at_wait && m->p.has_read_buttons && !work->is_told) {
        m->stop |= STOP_WAIT;
        m->needs_care = work->is_told = true;
    }
}

static void begin_work(Machine *m)
{
    m->work.began = m->p.dots;
    m->work.vram_writes = m->p.vram_writes;
    m->work.polls = m->work.is_void = 0;
}

static void note_poll(Machine *m)
{
    if (m->handler_mark)
        return;
    m->p.lived_at = m->p.dots;
    if (++m->work.polls == POLLS_OF_A_WAIT) {
        end_work(m);
        begin_work(m);
    }
}

/* A game may live in a handler, while its main program is one jump to itself. */
static bool main_only_idles(const Machine *m)
{
    unsigned depth = 0;
    while (depth < m->p.depth && !m->calls[depth].in_handler)
        depth++;
    if (depth == m->p.depth || m->calls[depth].from >= m->setup.rom_size - 2)
        return false;
    uint32_t place = m->calls[depth].from;
    const uint8_t *code = rom + place;
    return code[0] == JR ? (int8_t)code[1] == -2
                         : code[0] == JP && place_of(m, code[2] << 8 | code[1]) == place;
}

static void note_port_read(Machine *m, uint16_t port)
{
    if (port == P1 && m->handler_mark && main_only_idles(m))
        m->p.lived_at = m->p.dots;
    m->p.has_read_buttons |= port == P1;
    if (port == P1 || port == IF || (port == LY && PORT(LCDC) & LCDC_ON))
        note_poll(m);
    m->work.has_read_stat |= port == STAT && !m->handler_mark;
}

static bool is_in_delay(const Machine *m)
{
    for (unsigned depth = m->p.depth; depth--;)
        if (notes[m->calls[depth].to] & DELAYS)
            return true;
    return false;
}

/* Comes at the end of each frame. */
static void check_for_hang(Machine *m)
{
    Work *work = &m->work;
    bool is_on = PORT(LCDC) & LCDC_ON, delays = is_in_delay(m);
    /* STAT tells of the vertical blank, but drawing reads it too. */
    bool polls_stat = work->has_read_stat && is_on && m->p.vram_writes == work->frame_vram_writes;
    bool awaits_partner = (PORT(SC) & (SEND | OWN_CLOCK)) == SEND && PORT(IE) & INT_SERIAL;
    if (delays || polls_stat || awaits_partner || (m->p.halted && PORT(IE) & INT_JOYPAD))
        m->p.lived_at = m->p.dots;
    work->is_void |= delays || polls_stat || !is_on;
    work->frame_vram_writes = m->p.vram_writes;
    work->has_read_stat = work->is_told = false;

    uint64_t still = m->p.dots - m->p.lived_at;
    if (still < HANG_DOTS / 2) {
        m->calm_depth = m->p.depth;
    } else if (still >= HANG_DOTS && !m->p.crashed && !(m->stop & STOP_FAULT)) {
        m->instruction = m->p.pc;
        bool is_inner = m->calm_depth < m->p.depth;
        uint32_t place = is_inner ? m->calls[m->calm_depth].from : place_of(m, m->p.pc);
        fault_in(m, (FaultKey){place, NO_ORIGIN, FAULT_HANG, READS}, m->calm_depth, 0);
        m->p.lived_at = m->p.dots;
    }
}

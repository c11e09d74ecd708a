/* Follows the stack: how deep it goes, and whether it meets a variable. */
#include "machine.h"

/* The stack may have all from `top` down to the nearest variable. If it starts in one, that is the
 * room which the game has set aside. Its first word may have a label of its own. */
static void place_stack(Machine *m, uint16_t top)
{
    uint16_t floor = top, start = top > HRAM_START ? HRAM_START : WRAM_START;
    if (marks(m, top - 1) & VARIABLE)
        floor = top - 3;
    bool is_set_aside = floor != top && marks(m, floor) & VARIABLE;
    while (floor > start &&
           !(is_set_aside ? marks(m, floor) & STARTS_VARIABLE : marks(m, floor - 1) & VARIABLE))
        floor--;
    m->p.stack_top = m->p.lowest_sp = top;
    m->p.stack_floor = floor;
}

/* The first `ld sp, n16` places the stack. But a game may start on a stack in HRAM, or borrow SP to
 * clear memory. So until a stack in WRAM has had a call, a later one that gets a call takes over.
 */
OUT_OF_LINE void offer_stack(Machine *m)
{
    if (m->stack_settled || !is_ram(m->p.sp - 1))
        return;
    if (!m->stack_placed)
        place_stack(m, m->p.sp);
    m->stack_placed = true;
    m->offered_top = m->p.sp;
}

OUT_OF_LINE void take_offered_stack(Machine *m)
{
    if (m->offered_top != m->p.stack_top)
        place_stack(m, m->offered_top);
    m->stack_settled = m->offered_top < HRAM_START;
    m->offered_top = 0;
}

/* The floor is also the end of the variable below, where a fill may start. So it counts only once
 * the stack has grown that far. */
static bool on_stack(const Machine *m, uint16_t sp)
{
    return sp <= m->p.stack_top &&
           (sp > m->p.stack_floor || (sp == m->p.stack_floor && m->p.lowest_sp <= sp));
}

static void move_sp(Machine *m, int by)
{
    uint16_t sp = m->p.sp + by;
    if (by < 0 && sp < m->p.stack_floor && on_stack(m, m->p.sp))
        fault(m, FAULT_STACK, m->p.stack_floor - 1);
    if (sp < m->p.lowest_sp && m->p.sp >= m->p.lowest_sp && m->p.sp <= m->p.stack_top)
        m->p.lowest_sp = sp; /* Even among the variables. */
    m->p.sp = sp;
}

/* SP may be loaded with a variable for two reasons. A coroutine has its stack there, and soon calls
 * or returns. A copy or a fill only borrows SP, and an interrupt meanwhile spoils its data. */
static void note_interrupt(Machine *m)
{
    if (!m->sp_has_calls && !m->interrupted_sp && marks(m, m->p.sp - 1) & VARIABLE &&
        !on_stack(m, m->p.sp))
        m->interrupted_sp = m->p.sp;
}

static void note_call_or_return(Machine *m)
{
    if (m->p.sp >= m->interrupted_sp) { /* Or it is the handler's. */
        m->sp_has_calls = true;
        m->interrupted_sp = 0;
    }
}

OUT_OF_LINE void load_sp(Machine *m, uint16_t sp)
{
    if (m->interrupted_sp)
        fault(m, FAULT_STACK, m->interrupted_sp - 1);
    m->sp_has_calls = m->interrupted_sp = m->offered_top = 0;
    m->p.sp = sp;
    if (sp < m->p.lowest_sp && on_stack(m, sp))
        m->p.lowest_sp = sp;
}

/* Follows which calls are open, for backtraces. A call is over once the stack has risen above its
 * return address, however that came about. */
#include "machine.h"

enum { LONGEST_CALL = 8 }; /* In bytes, with the data that may follow it. */

static void set_depth(Machine *m, unsigned depth)
{
    m->p.depth = depth;
    m->handler_mark = depth && m->calls[depth - 1].in_handler ? BY_HANDLER : 0;
    if (depth < m->calm_depth)
        m->calm_depth = depth;
}

static unsigned depth_at(const Machine *m, unsigned sp)
{
    unsigned depth = m->p.depth;
    while (depth && m->calls[depth - 1].sp < sp)
        depth--;
    return depth;
}

/* Deep recursion loses its innermost callers. */
static void add_call(Machine *m, unsigned depth, uint16_t from, uint16_t sp, Way way)
{
    depth -= depth == MAX_OPEN_CALLS;
    set_depth(m, depth);
    bool in_handler = way == BY_INTERRUPT || (m->handler_mark && way != BY_HOST);
    m->calls[depth] = (OpenCall){place_of(m, from), place_of(m, m->p.pc), sp, way, in_handler};
    set_depth(m, depth + 1);
}

/* Comes once the return address is pushed, and PC is at the routine. */
static void note_call(Machine *m, uint16_t from, Way way)
{
    add_call(m, depth_at(m, m->p.sp + 1), from, m->p.sp, way);
}

/* C ends a function with a jump to the last one that it calls. Such jumps may form a circle. */
OUT_OF_LINE void note_tail_call(Machine *m)
{
    uint32_t from = place_of(m, m->instruction);
    unsigned depth = depth_at(m, m->p.sp);
    if (!in_c(from))
        return;
    for (unsigned at = depth; at-- && m->calls[at].way == BY_JUMP;)
        if (m->calls[at].from == from)
            depth = at;
    add_call(m, depth, m->instruction, depth ? m->calls[depth - 1].sp : m->p.sp, BY_JUMP);
}

/* A routine may pop its return address to get at its arguments, and push it back higher up. */
static void note_return_address_moved(Machine *m)
{
    for (unsigned at = depth_at(m, m->p.sp); at < m->p.depth; at++)
        m->calls[at].sp = m->p.sp;
}

/* C may copy a struct that is only partly filled in. */
static bool is_copying(const Machine *m)
{
    return m->p.depth && notes[m->calls[m->p.depth - 1].to] & COPIES;
}

/* Comes once PC is back in the caller. */
static void note_return(Machine *m)
{
    unsigned depth = depth_at(m, m->p.sp);
    if (depth == m->p.depth)
        return;
    uint32_t from = m->calls[depth].from, to = place_of(m, m->p.pc);
    if (to - from > LONGEST_CALL && (to - from) % ROM_BANK_SIZE <= LONGEST_CALL && in_c(from) &&
        from >= ROM_BANK_SIZE && m->p.pc / ROM_BANK_SIZE == 1)
        fault_in(m, (FaultKey){from, NO_ORIGIN, FAULT_WRONG_BANK, RETURNS}, depth, m->p.pc);
    set_depth(m, depth);
}

/* A handler may have moved to another stack. */
static void note_handler_end(Machine *m)
{
    unsigned depth = m->p.depth;
    if (depth && m->calls[depth - 1].in_handler && m->calls[depth - 1].sp - m->p.sp > 0xFF) {
        while (depth && m->calls[depth - 1].in_handler)
            depth--;
        set_depth(m, depth);
    }
}

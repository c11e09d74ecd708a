/* Tells a loop that waits from one that works. A loop polls if its laps take the same time, write
 * to the same places, and either change nothing or read the buttons or LY. That counts only after a
 * whole line, since a shorter wait, as for VRAM, is part of the work. */
#include "machine.h"

enum { LONGEST_LAP = 4 * LINE_DOTS, LOOPS = 256 };

typedef struct {
    uint64_t cycles, dots;
} Time;
typedef struct {
    Trace ended, lap;
    uint64_t idle;
    uint32_t place;
    uint64_t registers;
} Loop;
typedef struct {
    Trace trace;
    uint64_t polls_until;
    Loop loops[LOOPS];
} Polling;

/* Comes at each jump backwards. */
static void end_lap(Machine *m, Polling *p, uint32_t place)
{
    Loop *loop = &p->loops[place % LOOPS];
    Trace now = p->trace, then = loop->ended;
    Trace lap = {now.dots - then.dots, now.addresses - then.addresses, now.values - then.values,
                 now.polls - then.polls};
    bool alike = loop->place == place && lap.dots < LONGEST_LAP && lap.dots == loop->lap.dots &&
                 lap.addresses == loop->lap.addresses;
    uint64_t registers;
    memcpy(&registers, m->p.r, sizeof registers);
    bool still = lap.values == loop->lap.values && registers == loop->registers;
    /* Once it is known to poll, what it reads may change without ending the wait. */
    loop->idle = alike && (still || lap.polls || loop->idle) ? loop->idle + lap.dots : 0;
    if (loop->idle >= LINE_DOTS)
        p->polls_until = now.dots + lap.dots;
    loop->place = place;
    loop->ended = now;
    loop->lap = lap;
    loop->registers = registers;
}

/* Sees each instruction of the main program, and none of an interrupt's. */
static bool is_polling(Machine *m, Polling *p, uint32_t place, Flow flow, Time spent)
{
    p->trace.dots += spent.dots;
    p->trace.addresses += m->trace.addresses;
    p->trace.values += m->trace.values;
    p->trace.polls += m->trace.polls;
    bool polling = p->trace.dots <= p->polls_until;
    if (flow == WENT_ON && m->p.pc <= m->instruction)
        end_lap(m, p, place);
    return polling;
}

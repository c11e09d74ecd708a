/* Charges each cycle to a routine, and follows which routines are open. */
#include "machine.h"

enum { MAX_CALLS = 256, MAX_ROUTINES = 1 << 16 };

/* One routine's M-cycles. meter.py reads these as the columns of a table. */
typedef struct {
    uint64_t own, total, calls, jumps, polled, settled;
} Cost;
typedef struct {
    uint32_t place, routine, payer;
    uint16_t sp;
    Way way;
} Call;

/* No save state holds this. binding.py mirrors it, as far as `depth`. */
typedef struct {
    uint64_t busy, polling, halted;   /* In dots, as double speed halves an M-cycle. */
    uint64_t before_wait, since_wait; /* Busy dots before the first wait, and after the last. */
    uint64_t halted_cycles;
    uint32_t finds_waits, delay;                /* All the time in the routine `delay` is a wait. */
    uint32_t deepest_count, deepest[MAX_CALLS]; /* The routines open at the deepest stack. */
    uint32_t depth;

    Call calls[MAX_CALLS];
    unsigned interrupts;
    uint16_t lowest_sp;
    Flow flow; /* Of the last instruction. */
    uint64_t unsettled, settlements;
    Polling waits;
} Profiler;

static Profiler profiler;
/* For each place. Routine 0 is code with no name, and the next are the interrupts. */
static uint16_t routine_at[LARGEST_ROM + 0x10000 - VRAM_START];
static Cost costs[MAX_ROUTINES];

/* To the profiler, each address of RAM is a place of its own, after those of the ROM. */
static uint32_t place_of_pc(const Machine *m)
{
    return place_of(m, m->p.pc) + (m->p.pc < VRAM_START ? 0 : m->p.pc - VRAM_START);
}

/* Adds the cycles since the last change to the total of each open routine, down to an interrupt. */
static void settle(Profiler *p)
{
    p->settlements++;
    for (unsigned i = p->depth; i-- && p->unsettled;) {
        Cost *cost = &costs[p->calls[i].payer];
        if (cost->settled != p->settlements) /* Recursion counts once. */
            cost->total += p->unsettled;
        cost->settled = p->settlements;
        if (p->calls[i].way == BY_INTERRUPT)
            break;
    }
    p->unsettled = 0;
}

OUT_OF_LINE void close_calls(Profiler *p, unsigned depth)
{
    settle(p);
    while (p->depth > depth)
        p->interrupts -= p->calls[--p->depth].way == BY_INTERRUPT;
}

/* Closes the calls whose return address lies below `sp`, however they were left. */
static void close_below(Profiler *p, unsigned sp)
{
    unsigned depth = p->depth;
    while (depth && p->calls[depth - 1].sp < sp)
        depth--;
    close_calls(p, depth);
}

/* A library's private code has no symbol, and so seems to lie in the middle of another routine.
 * Whatever calls it or jumps there pays for it. */
OUT_OF_LINE void open_call(Profiler *p, uint32_t place, uint16_t sp, Way way)
{
    uint32_t routine = routine_at[place];
    close_below(p, way == BY_JUMP ? 0 : sp + 1);
    bool at_start = !place || routine_at[place - 1] != routine;
    bool returned_to = way == BY_JUMP && p->flow != WENT_ON; /* As after a switch of stacks. */
    bool named = at_start || returned_to || way == BY_INTERRUPT || !p->depth;
    uint32_t payer = named ? routine : p->calls[p->depth - 1].payer;
    uint32_t vector = (place - FIRST_VECTOR) / 8;
    if (way == BY_INTERRUPT && vector < VECTORS && !(at_start && routine)) {
        payer = 1 + vector; /* No label is there. */
        at_start = true;
    }
    costs[payer].calls += at_start && way != BY_JUMP;
    costs[routine].jumps += at_start && way == BY_JUMP && !returned_to;
    if (p->depth == MAX_CALLS) /* Deep recursion loses its innermost callers. */
        close_calls(p, MAX_CALLS - 1);
    p->calls[p->depth++] = (Call){place, routine, payer, sp, way};
    p->interrupts += way == BY_INTERRUPT;
}

/* A jump into another routine opens it until the next return, or until a jump comes back. */
static void arrive(Profiler *p, uint32_t place, uint16_t sp)
{
    for (unsigned depth = p->depth; depth; depth--) {
        const Call *call = &p->calls[depth - 1];
        if (call->routine == routine_at[place]) {
            if (depth < p->depth)
                close_calls(p, depth);
            return;
        }
        if (call->way != BY_JUMP)
            break;
    }
    open_call(p, place, p->depth ? p->calls[p->depth - 1].sp : sp, BY_JUMP);
}

static void note_wait(Profiler *p)
{
    if (!p->polling && !p->halted)
        p->before_wait = p->busy;
    p->since_wait = 0;
}

static void charge(Profiler *p, Time spent, bool polling)
{
    Cost *cost = &costs[p->calls[p->depth - 1].payer];
    if (polling) {
        note_wait(p);
        cost->polled += spent.cycles;
        p->polling += spent.dots;
    } else {
        cost->own += spent.cycles;
        p->unsettled += spent.cycles;
        p->busy += spent.dots;
        p->since_wait += spent.dots;
    }
}

static void note_depth(Machine *m, Profiler *p)
{
    if (m->p.lowest_sp == p->lowest_sp)
        return;
    p->lowest_sp = m->p.lowest_sp;
    for (p->deepest_count = 0; p->deepest_count < p->depth; p->deepest_count++)
        p->deepest[p->deepest_count] = p->calls[p->deepest_count].payer;
}

static void profile_halt(Profiler *p, Time spent)
{
    note_wait(p);
    p->halted += spent.dots;
    p->halted_cycles += spent.cycles;
    p->waits.trace.dots += LONGEST_LAP; /* A loop that halts does not poll. */
}

static void profile_hdma(Machine *m, Profiler *p, uint32_t place, Time spent)
{
    arrive(p, place, m->p.sp);
    charge(p, spent, false);
}

static void profile_interrupt(Machine *m, Profiler *p, Time spent)
{
    m->trace = (Trace){0};
    open_call(p, m->p.pc, m->p.sp, BY_INTERRUPT);
    charge(p, spent, false);
    note_depth(m, p);
}

/* Comes after the instruction at `place`, which found the stack at `sp`. */
OUT_OF_LINE void profile_instruction(Machine *m, Profiler *p, uint32_t place, uint16_t sp,
                                     Flow flow, Time spent)
{
    arrive(p, place, sp);
    bool polling = p->finds_waits && !p->interrupts &&
                   (is_polling(m, &p->waits, place, flow, spent) || routine_at[place] == p->delay);
    m->trace = (Trace){0};
    charge(p, spent, polling);
    /* A call of a lone `jp (hl)` is a call through a pointer. SDCC also returns with that jump. */
    const Call *top = &p->calls[p->depth - 1];
    if (flow == CALLED || (flow == JUMPED_TO_HL && top->way == BY_CALL && top->place == place))
        open_call(p, place_of_pc(m), m->p.sp, BY_CALL);
    else if (flow != WENT_ON)
        close_below(p, m->p.sp);
    p->flow = flow;
    note_depth(m, p);
}

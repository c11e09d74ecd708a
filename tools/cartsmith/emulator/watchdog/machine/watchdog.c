/* The run loop, and the functions that binding.py calls. */
#include <stddef.h>

#include "machine.h"

/* Each of these uses the ones before it. */
#include "lcd.h"
#include "bus.h"
#include "stack.h"
#include "alu.h"
#include "junk.h"
#include "cpu.h"
#include "polling.h"
#include "profiler.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

enum { FIRST_VECTOR = 0x40, ENTRY = 0x100, BOOT_STACK = 0xFFFE };
/* In M-cycles. Games seed from DIV, so a recording replays alike only if DIV is as on PyBoy. */
enum { PYBOY_DIVIDER_LEAD = 10 };

static Time since(const Machine *m, Time start)
{
    return (Time){m->p.cycles - start.cycles, m->dots - start.dots};
}

static void sleep_until_event(Machine *m)
{
    if (!needs_every_cycle(m)) {
        uint64_t dots = CYCLE_DOTS >> m->double_speed, idle = (m->next_event - m->dots - 1) / dots;
        m->p.cycles += idle;
        m->dots += idle * dots;
    }
    cycle(m);
}

static void interrupt(Machine *m)
{
    int source = 0;
    while (!(pending_interrupts(m) >> source & 1))
        source++;
    PORT(IF) &= ~(1 << source);
    m->p.ime = m->p.ime_due = false;
    cycle(m);
    cycle(m);
    call(m, FIRST_VECTOR + 8 * source);
}

static inline void step(Machine *m)
{
    Profiler *profiler = m->setup.profiler;
    Time start = {m->p.cycles, m->dots};
    if (m->p.halted && !pending_interrupts(m)) {
        sleep_until_event(m);
        if (profiler)
            profile_halt(profiler, since(m, start));
        return;
    }
    m->p.halted = false;
    uint16_t pc = m->p.pc, sp = m->p.sp;
    uint32_t place = place_of(m, pc);
    if (m->hdma_due) {
        copy_hdma_block(m);
        if (profiler)
            profile_hdma(m, place, since(m, start));
    } else if (m->p.ime && pending_interrupts(m) && !m->hook_served) {
        interrupt(m);
        if (profiler)
            profile_interrupt(m, profiler, since(m, start));
    } else if (m->setup.hooks[place] && !m->hook_served) {
        m->hook_served = true;
        m->stop = STOP_HOOK;
    } else {
        if (pc >= VRAM_START && (pc < SRAM_START || (pc >= ECHO_START && pc < HRAM_START)))
            fault(m, FAULT_CRASH, pc);
        m->hook_served = false;
        m->instruction = pc;
        Flow flow = execute(m);
        if (profiler)
            profile_instruction(m, place, sp, flow, since(m, start));
    }
}

EXPORT size_t watchdog_machine_size(void) { return sizeof(Machine); }
EXPORT size_t watchdog_profiler_size(void) { return sizeof(Profiler); }
EXPORT size_t watchdog_mirrored_size(void)
{
    return offsetof(Machine, p) + sizeof(Panel) + offsetof(Profiler, calls);
}

/* Takes a zeroed machine whose Setup, memories, marks and registers are filled in. */
EXPORT void watchdog_power_on(Machine *m)
{
    m->p.pc = ENTRY;
    m->p.sp = BOOT_STACK;
    m->p.last_sram_write = UINT64_MAX;
    place_stack(m, BOOT_STACK);
    m->p.rom_offset = ROM_BANK_SIZE;
    m->wram_offset = WRAM_BANK_SIZE;
    m->sram_enabled = m->setup.mapper == MAPPER_NONE && m->setup.sram_size;
    memset(m->palettes[0], 0xFF, sizeof m->palettes[0]);
    memset(m->p.picture, WHITE, sizeof m->p.picture);
    PORT(LCDC) = LCDC_ON | LCDC_LOW_TILES | LCDC_BACKGROUND;
    PORT(BGP) = 0xFC;
    PORT(HDMA5) = 0xFF;
    PORT(IF) = INT_VBLANK;
    /* A DMG's boot ROM hands over late in the last line of the vertical blank. */
    m->line = LINES - 1;
    m->p.recorded_frame = UINT32_MAX;
    m->divider_reset_at -= PYBOY_DIVIDER_LEAD;
    m->mode = MODE_VBLANK;
    m->dots = 400;
    m->next_event = LINE_DOTS;
    update_stat(m);
}

/* Runs until `frames_left` is 0, or to a hook or a fault. */
EXPORT Stop watchdog_run(Machine *m)
{
    read_buttons(m);
    m->stop = m->setup.frames_left ? RUNNING : STOP_DONE;
    while (m->stop == RUNNING)
        step(m);
    return m->stop;
}

EXPORT void watchdog_begin_call(Machine *m)
{
    m->hook_served = m->halt_bug = false;
    m->p.halted = m->p.ime = m->p.ime_due = false;
    memset(m->p.junk, 0, sizeof m->p.junk);
    if (m->setup.profiler) /* As an interrupt, since the game's open routines did not call it. */
        open_call(m->setup.profiler, place_of(m, m->p.pc), m->p.sp, BY_INTERRUPT);
}

/* Runs until PC is `goal` or the cycle count is past `limit`, or to a hook or a fault. */
EXPORT Stop watchdog_run_to(Machine *m, uint16_t goal, uint64_t limit)
{
    m->stop = RUNNING;
    while (m->stop == RUNNING && m->p.pc != goal && m->p.cycles <= limit)
        step(m);
    if (m->stop != RUNNING)
        return m->stop;
    return m->p.cycles <= limit ? STOP_DONE : STOP_LIMIT;
}

EXPORT void watchdog_write(Machine *m, uint16_t address, uint8_t value) { poke(m, address, value); }

/* Brings the ports that are worked out on reading up to date in `high`, for a look from outside. */
EXPORT void watchdog_show_ports(Machine *m)
{
    static const uint16_t ports[] = {P1, DIV, TAC, IF, KEY1, VBK, SVBK};
    for (size_t i = 0; i < sizeof ports / sizeof *ports; i++)
        PORT(ports[i]) = read_port(m, ports[i]);
}

EXPORT uint32_t watchdog_place(const Machine *m) { return place_of(m, m->p.pc); }

/* Brings the totals up to date. */
EXPORT void watchdog_settle(Profiler *profiler) { settle(profiler); }

/* No open call outlives the game's stack. */
EXPORT void watchdog_close_calls(Machine *m)
{
    if (m->setup.profiler)
        close_calls(m->setup.profiler, 0);
}

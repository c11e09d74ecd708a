/* The run loop, and the functions that binding.py and the web page call. */
#include "machine.h"

/* Each of these uses the ones before it. */
#include "faults.h"
#include "calls.h"
#include "waits.h"
#include "novelty.h"
#include "cartridge.h"
#include "mixer.h"
#include "sound.h"
#include "timer.h"
#include "picture.h"
#include "lcd.h"
#include "bus.h"
#include "stack.h"
#include "alu.h"
#include "pointers.h"
#include "junk.h"
#include "cpu.h"
#include "polling.h"
#include "profiler.h"
#include "power_on.h"

#define EXPORT __attribute__((visibility("default")))

/* Each console is an instance of this module. */
static Machine machine;

static Time now(const Machine *m) { return (Time){cycles(m), m->p.dots}; }

static Time since(const Machine *m, Time start)
{
    return (Time){cycles(m) - start.cycles, m->p.dots - start.dots};
}

/* Goes from event to event, until an interrupt or a reason to stop. */
static void sleep(Machine *m)
{
    do {
        if (m->deadline > m->p.dots)
            m->p.dots += (m->deadline - m->p.dots - 1) & -m->cycle_dots;
        cycle(m);
    } while (!pending_interrupts(m) && !m->stop);
    if (!pending_interrupts(m))
        return;
    if (!m->setup.dmg) /* A CGB takes a cycle longer to wake. */
        cycle(m);
    m->p.lived_at = m->p.dots;
    begin_work(m);
}

/* Does whatever comes before the next instruction. Returns whether that may run now. */
static bool attend(Machine *m, uint32_t place)
{
    Time start = now(m);
    if (m->p.halted && !pending_interrupts(m)) {
        sleep(m);
        if (m->setup.profiling)
            profile_halt(&profiler, since(m, start));
        return false;
    }
    m->p.halted = false;
    if (m->hdma_due) {
        copy_hdma_block(m);
        if (m->setup.profiling)
            profile_hdma(m, &profiler, place_of_pc(m), since(m, start));
        return false;
    }
    if (m->p.ime && pending_interrupts(m) && !m->hook_served) {
        interrupt(m);
        if (m->setup.profiling)
            profile_interrupt(m, &profiler, since(m, start));
        return false;
    }
    m->hook_served = notes[place] & HOOKED && !m->hook_served;
    if (m->hook_served)
        m->stop |= STOP_HOOK;
    return !m->hook_served;
}

/* Returns the next opcode, fetched with every check, or -1 if something else came first. */
OUT_OF_LINE int fetch_with_care(Machine *m)
{
    uint16_t pc = m->p.pc;
    if (!attend(m, place_of(m, pc)))
        return -1;
    if (pc >= VRAM_START && (pc < SRAM_START || (pc >= ECHO_START && pc < HRAM_START)))
        fault(m, FAULT_CRASH, pc);
    m->instruction = pc;
    see(place_of(m, pc));
    if (notes[place_of(m, pc)] & ASSERTS) /* Its first argument is the expression's text. */
        fault(m, FAULT_ASSERT, pair(m, DE));
    m->flow = WENT_ON;
    uint8_t opcode = fetch(m);
    m->p.pc -= m->halt_bug;
    m->p.ime |= m->p.ime_due;
    m->p.ime_due = m->halt_bug = false;
    if (holds_junk(m))
        follow_junk(m, opcode);
    m->needs_care =
        m->stop | m->hdma_due | m->in_dma | holds_junk(m) | (m->p.ime && pending_interrupts(m));
    return opcode;
}

/* Takes one step. Returns whether that was an instruction. With `goes_on`, the plain
 * instructions after it run too, which is where nearly all the time goes. */
OUT_OF_LINE bool run_instructions(Machine *m, bool goes_on)
{
    int opcode = fetch_with_care(m);
    if (opcode < 0)
        return false;
    m->needs_care |= !goes_on;
    for (;;) {
        execute(m, opcode);
        uint16_t pc = m->p.pc;
        if (m->needs_care || pc >= VRAM_START ||
            notes[place_of(m, pc)] & (HOOKED | UNSEEN | ASSERTS))
            return true;
        opcode = rom[place_of(m, pc)];
        m->instruction = pc;
        m->p.pc = pc + 1;
        cycle(m);
    }
}

static void step(Machine *m, bool goes_on)
{
    if (!m->setup.profiling) {
        run_instructions(m, goes_on);
        return;
    }
    Time start = now(m);
    uint16_t sp = m->p.sp;
    uint32_t place = place_of_pc(m);
    if (run_instructions(m, false))
        profile_instruction(m, &profiler, place, sp, m->flow, since(m, start));
}

static void begin_run(Machine *m)
{
    m->stop = 0;
    set_depth(m, m->p.depth);
    m->lcd.objects_known = false; /* The host may have written to OAM. */
    if (m->setup.listening && !mixer.is_running) {
        m->setup.listening = false;
        run_channels(m);
        m->setup.listening = true;
        mix_channels(m);
        start_mixer(m->p.dots);
    }
    mixer.is_running = m->setup.listening;
}

static uint8_t end_run(Machine *m)
{
    m->p.cycles = cycles(m);
    return m->stop;
}

/* Where the host finds things in this module's memory. */
EXPORT void *watchdog_machine(void) { return &machine; }
EXPORT void *watchdog_rom(void) { return rom; }
EXPORT void *watchdog_notes(void) { return notes; }
EXPORT void *watchdog_rom_origins(void) { return rom_origins; }
EXPORT void *watchdog_pointees(void) { return pointees; }
EXPORT void *watchdog_incident(void) { return &incident; }
EXPORT void *watchdog_novelty(void) { return &novelty; }
EXPORT void *watchdog_sram(void) { return machine.p.sram; }
EXPORT void *watchdog_picture(void) { return machine.p.picture; }
EXPORT void *watchdog_sound(void) { return &mixer.heard; }
EXPORT void *watchdog_profiler(void) { return &profiler; }
EXPORT void *watchdog_routine_at(void) { return routine_at; }
EXPORT void *watchdog_costs(void) { return costs; }
EXPORT size_t watchdog_machine_size(void) { return sizeof machine; }
EXPORT size_t watchdog_profiler_size(void) { return sizeof profiler; }
EXPORT size_t watchdog_mirrored_size(void)
{
    return offsetof(Machine, stop) + offsetof(Profiler, calls) + sizeof incident + sizeof novelty;
}

/* Takes a zeroed machine whose ROM, memories and marks are filled in. */
EXPORT void watchdog_power_on(Model model, uint32_t rom_size, Mapper mapper, uint32_t sram_size,
                              bool has_battery, bool has_clock)
{
    Setup *setup = &machine.setup;
    setup->model = model;
    setup->dmg = model == MODEL_DMG;
    setup->colour = !setup->dmg && rom[CGB_FLAG_AT] & 0x80;
    setup->rom_size = rom_size;
    setup->mapper = mapper;
    setup->sram_size = sram_size;
    setup->has_battery = has_battery;
    setup->has_clock = has_clock;
    power_on(&machine);
}

/* Runs until `frames_left` is 0, or to any other reason to stop. Only the last frame is drawn. */
EXPORT uint8_t watchdog_run(void)
{
    Machine *m = &machine;
    begin_run(m);
    if (m->setup.buttons & ~m->seen_buttons)
        PORT(IF) |= INT_JOYPAD;
    m->seen_buttons = m->setup.buttons;
    while (m->setup.frames_left && !(m->stop & ~STOP_FRAME)) {
        m->stop = 0;
        m->drawing = m->setup.render && m->setup.frames_left == 1;
        while (!m->stop)
            step(m, true);
        if (m->stop & STOP_FRAME) {
            m->setup.frames_left--;
            check_for_hang(m);
            see_values(m);
        }
    }
    if (m->setup.listening && !m->setup.frames_left) {
        run_channels(m);
        take_samples(m->p.dots);
    }
    return end_run(m);
}

/* Plays one frame with its picture and sound, for the web page. Returns its length in dots. */
EXPORT uint32_t watchdog_play(uint8_t buttons)
{
    uint64_t start = machine.p.dots;
    machine.setup.buttons = buttons;
    machine.setup.frames_left = machine.setup.render = machine.setup.listening = 1;
    watchdog_run();
    return machine.p.dots - start;
}

EXPORT bool watchdog_has_crashed(void) { return machine.p.crashed; }
EXPORT uint32_t watchdog_clock_writes(void) { return machine.p.clock_writes; }
EXPORT uint32_t watchdog_sram_writes(void) { return machine.p.sram_writes; }

/* Brings the clock up to date, moves it on by `seconds`, and returns it. */
EXPORT Clock *watchdog_clock(uint32_t seconds)
{
    for (int unit = 0; unit < CLOCK_REGISTERS; unit++) /* The host may have set any value. */
        machine.p.clock.running[unit] &= clock_bits[unit];
    run_clock(&machine, seconds);
    return &machine.p.clock;
}

EXPORT void watchdog_begin_call(void)
{
    Machine *m = &machine;
    m->hook_served = m->halt_bug = m->drawing = m->setup.render = false;
    m->p.halted = m->p.ime = m->p.ime_due = false;
    memset(m->p.junk, 0, sizeof m->p.junk);
    memset(m->p.origins, 0, sizeof m->p.origins);
    note_call(m, m->p.pc, BY_HOST);
    if (m->setup.profiling) /* As an interrupt, since the game's open routines did not call it. */
        open_call(&profiler, place_of(m, m->p.pc), m->p.sp, BY_INTERRUPT);
}

/* Runs until PC is `goal` or the cycle count is past `limit`, or to a hook or a fault. */
EXPORT uint8_t watchdog_run_to(uint16_t goal, uint64_t limit)
{
    Machine *m = &machine;
    begin_run(m);
    while (!m->stop && m->p.pc != goal && cycles(m) <= limit) {
        step(m, false);
        m->stop &= STOP_HOOK | STOP_FAULT | STOP_MESSAGE;
    }
    if (!m->stop && cycles(m) > limit)
        m->stop = STOP_LIMIT;
    m->p.lived_at = m->p.dots;
    return end_run(m);
}

/* Brings the ports that are worked out on reading up to date in `high`, for a look from outside. */
EXPORT void watchdog_show_ports(void)
{
    static const uint16_t ports[] = {P1, DIV, TAC, IF, NR52, STAT, KEY1, VBK, SVBK};
    Machine *m = &machine;
    for (size_t i = 0; i < sizeof ports / sizeof *ports; i++)
        PORT(ports[i]) = read_port(m, ports[i]);
}

EXPORT uint32_t watchdog_place(void) { return place_of(&machine, machine.p.pc); }

/* Puts the calls that are open now into the incident. */
EXPORT void watchdog_report_calls(void)
{
    report_calls(&machine, place_of(&machine, machine.p.pc), machine.p.depth);
    incident.pc = machine.p.pc;
}

/* Brings the profiler's totals up to date. */
EXPORT void watchdog_settle(void) { settle(&profiler); }

/* Forgets what belongs to the state that is about to be replaced. */
EXPORT void watchdog_power_off(void)
{
    close_calls(&profiler, 0);
    mixer.is_running = false;
}

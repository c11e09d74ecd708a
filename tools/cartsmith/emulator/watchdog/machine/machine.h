/* The watchdog's console: a CPU, bus and LCD, exact to the M-cycle, that stop at a fault.
 * Written from Pan Docs. It has no sound, no link partner, and a real-time clock that reads 0.
 * watchdog.c includes the other files, so that the compiler can inline across them. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    ROM_BANK_SIZE = 0x4000,
    VRAM_START = 0x8000,
    VRAM_BANK_SIZE = 0x2000,
    SRAM_START = 0xA000,
    SRAM_BANK_SIZE = 0x2000,
    SRAM_BANKS = 16,
    WRAM_START = 0xC000,
    WRAM_BANK_SIZE = 0x1000,
    WRAM_BANKS = 8,
    ECHO_START = 0xE000,
    OAM_START = 0xFE00,
    OAM_SIZE = 160,
    OAM_END = OAM_START + OAM_SIZE,
    PORTS_START = 0xFF00,
    HRAM_START = 0xFF80,
    HIGH_SIZE = 0x200,
};

enum {
    P1 = 0xFF00,
    SB,
    SC,
    DIV = 0xFF04,
    TIMA,
    TMA,
    TAC,
    IF = 0xFF0F,
    LCDC = 0xFF40,
    STAT,
    SCY,
    SCX,
    LY,
    LYC,
    DMA,
    BGP,
    OBP0,
    OBP1,
    WY,
    WX,
    KEY1 = 0xFF4D,
    VBK = 0xFF4F,
    HDMA1 = 0xFF51,
    HDMA2,
    HDMA3,
    HDMA4,
    HDMA5,
    BCPS = 0xFF68,
    BCPD,
    OCPS,
    OCPD,
    SVBK = 0xFF70,
    IE = 0xFFFF,
};

enum { INT_VBLANK = 1, INT_STAT = 2, INT_TIMER = 4, INT_SERIAL = 8, INT_JOYPAD = 16, INT_ALL = 31 };
enum {
    LCDC_BACKGROUND = 1,
    LCDC_OBJECTS = 2,
    LCDC_TALL = 4,
    LCDC_BACKGROUND_MAP = 8,
    LCDC_LOW_TILES = 16,
    LCDC_WINDOW = 32,
    LCDC_WINDOW_MAP = 64,
    LCDC_ON = 128,
};
enum { MODE_HBLANK, MODE_VBLANK, MODE_SCAN, MODE_DRAW };
enum {
    WIDTH = 160,
    HEIGHT = 144,
    LINES = 154,
    LINE_DOTS = 456,
    SCAN_DOTS = 80,
    CYCLE_DOTS = 4,
    FRAME_DOTS = LINES * LINE_DOTS,
};

/* In the order that opcodes number them; F takes the place of (hl). */
enum { B, C, D, E, H, L, F, A };
enum { BC, DE, HL, SP_OR_AF };
enum { AT_HL = F, HALT = 0x76 };

/* binding.py has the next three in the same order. */
typedef enum {
    FAULT_VRAM,
    FAULT_PALETTE,
    FAULT_OAM,
    FAULT_LCD_OFF,
    FAULT_UNWRITTEN,
    FAULT_SRAM_DISABLED,
    FAULT_SRAM_LEFT_ENABLED,
    FAULT_OAM_BUG,
    FAULT_ECHO,
    FAULT_STACK,
    FAULT_SPRITE_OVER_WINDOW,
    FAULT_DMA,
    FAULT_CRASH,
} Fault;
typedef enum { RUNNING, STOP_DONE, STOP_HOOK, STOP_FAULT, STOP_LIMIT } Stop;
typedef enum { MAPPER_NONE, MAPPER_MBC1, MAPPER_MBC3, MAPPER_MBC5 } Mapper;

/* What is known of each byte of WRAM, OAM and HRAM. A pushed F that is partly junk counts as
 * unwritten, and has its other flags in SOUND_FLAGS. */
enum { WRITTEN = 1, VARIABLE = 2, SOUND_FLAGS = 0xF0 };

typedef enum { WENT_ON, CALLED, RETURNED, JUMPED_TO_HL } Flow;
typedef enum { BY_CALL, BY_INTERRUPT, BY_JUMP } Way;
enum { MAX_CALLS = 256, LOOPS = 256 };

typedef struct {
    uint64_t cycles, dots;
} Time;
/* One routine's M-cycles. profile.py reads these as the columns of a table. */
typedef struct {
    uint64_t own, total, calls, jumps, polled, settled;
} Cost;
/* A place is an offset into the ROM. One more, after the last, stands for all of RAM. */
typedef struct {
    uint32_t place, routine, payer;
    uint16_t sp;
    Way way;
} Call;
/* Running sums that tell one lap of a loop from another: of time, writes, and reads of P1 or LY. */
typedef struct {
    uint64_t dots, addresses, values, polls;
} Trace;
typedef struct {
    Trace ended, lap;
    uint64_t idle;
    uint32_t place;
    uint8_t r[8];
} Loop;

/* No save state holds this. binding.py mirrors it, as far as `depth`. */
typedef struct {
    const uint32_t *routine_at; /* For each place. */
    Cost *costs;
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
    uint64_t unsettled, settlements, polls_until;
    Trace trace;
    Loop loops[LOOPS];
} Profiler;

/* The part of the state that Python reads and writes: binding.py mirrors it. */
typedef struct {
    uint64_t cycles, sram_writes, last_sram_write;
    uint32_t rom_offset, recorded_frame;
    uint8_t r[8], junk[8]; /* junk.h explains the second. */
    uint16_t sp, pc, stack_top, stack_floor, lowest_sp;
    uint16_t fault_pc, fault_bank, fault_address;
    uint8_t fault, fault_line, ime, ime_due, halted, buttons, blank;
    uint8_t vram[2 * VRAM_BANK_SIZE], sram[SRAM_BANKS * SRAM_BANK_SIZE];
    uint8_t wram[WRAM_BANKS * WRAM_BANK_SIZE], high[HIGH_SIZE];
    uint8_t wram_marks[WRAM_BANKS * WRAM_BANK_SIZE], high_marks[HIGH_SIZE];
    uint8_t picture[HEIGHT][WIDTH][3];
} Panel;

/* What Python sets up, and a save state leaves alone: binding.py mirrors it. */
typedef struct {
    const uint8_t *rom;
    const uint8_t *hooks;     /* A flag for each byte of ROM. */
    const uint8_t *recording; /* The buttons of each frame, or NULL. */
    Profiler *profiler;       /* NULL unless profiling. */
    uint32_t recorded_frames, rom_size, sram_size, allowed, frames_left;
    uint8_t mapper, dmg, colour, render;
} Setup;

typedef struct {
    Setup setup;
    Panel p;
    Stop stop;
    uint16_t instruction; /* Where the instruction under way began. */
    uint16_t junk_from[8];
    bool halt_bug, hook_served, stack_placed, double_speed;

    uint32_t sram_offset, wram_offset, vram_offset;
    uint8_t mbc1_high_bits;
    bool mbc1_ram_banking, sram_enabled, clock_mapped;
    uint64_t sram_enabled_at;

    uint64_t divider_reset_at;
    bool timer_overflowed;
    uint8_t dma_cycles_left, hdma_blocks_left, seen_buttons;
    uint16_t hdma_from, hdma_to, serial_cycles_left;
    bool hdma_due;

    uint64_t dots, line_began, frame_began, next_event;
    uint8_t line, mode, window_line, palettes[2][64];
    bool stat_signal, window_reached, first_frame;

    Trace trace; /* Of the instruction under way. */
} Machine;

#define PORT(address) (m->p.high[(address) - OAM_START])

static void fault(Machine *m, Fault kind, uint16_t address)
{
    if (m->setup.allowed >> kind & 1 || m->stop == STOP_FAULT)
        return;
    m->stop = STOP_FAULT;
    m->p.fault = kind;
    m->p.fault_pc = m->instruction;
    m->p.fault_bank = m->p.rom_offset / ROM_BANK_SIZE;
    m->p.fault_address = address;
    m->p.fault_line = m->line;
}

#endif

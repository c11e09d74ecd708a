/* The watchdog's console: a Game Boy, exact to the M-cycle, that can stop at a fault. It is written
 * from Pan Docs, and is built as WebAssembly for both Python and the browser. This file has its
 * state. watchdog.c includes the other files, so that the compiler can inline across them. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* There is no C library. */
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

enum {
    ROM_BANK_SIZE = 0x4000,
    LARGEST_ROM = 512 * ROM_BANK_SIZE,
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
    OPEN_BUS = 0xFF,
};

/* clang-format off */
enum {
    P1 = 0xFF00, SB, SC,
    DIV = 0xFF04, TIMA, TMA, TAC,
    IF = 0xFF0F,
    NR10 = 0xFF10, NR11, NR12, NR13, NR14,
    NR21 = 0xFF16,
    NR30 = 0xFF1A, NR31, NR32,
    NR41 = 0xFF20, NR42, NR43, NR44, NR50, NR51, NR52,
    WAVE_RAM = 0xFF30,
    LCDC = 0xFF40, STAT, SCY, SCX, LY, LYC, DMA, BGP, OBP0, OBP1, WY, WX,
    KEY1 = 0xFF4D,
    VBK = 0xFF4F,
    HDMA1 = 0xFF51, HDMA2, HDMA3, HDMA4, HDMA5, RP,
    BCPS = 0xFF68, BCPD, OCPS, OCPD,
    SVBK = 0xFF70,
    PCM12 = 0xFF76, PCM34,
    IE = 0xFFFF,
};
/* clang-format on */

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
enum { SEND = 0x80, FAST = 2, OWN_CLOCK = 1 }; /* Of SC. */
enum { MODE_HBLANK, MODE_VBLANK, MODE_SCAN, MODE_DRAW };
/* Time is counted in the LCD's dots, which double speed does not change. */
enum {
    WIDTH = 160,
    HEIGHT = 144,
    LINES = 154,
    LINE_DOTS = 456,
    SCAN_DOTS = 80,
    CYCLE_DOTS = 4,
    FRAME_DOTS = LINES * LINE_DOTS,
    SECOND_DOTS = 1 << 22,
};

/* In the order that opcodes number them; F takes the place of (hl). */
enum { B, C, D, E, H, L, F, A };
enum { BC, DE, HL, SP_OR_AF };
enum { AT_HL = F, JR = 0x18, HALT = 0x76, JP = 0xC3 };

/* Python has the next six in the same order. */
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
    FAULT_BOUNDS,
    FAULT_WRONG_BANK,
    FAULT_NULL,
    FAULT_ASSERT,
    FAULT_HANG,
} Fault;
/* How a pointer was used. RETURNS and SWITCHES are for code that loses its own bank, and SHOWS
 * is the LCD's read of a sprite. */
typedef enum { READS, READS_FOR_VRAM, WRITES, CALLS, RETURNS, SWITCHES, SHOWS } Access;
/* Why a run has stopped. One instruction can give several reasons. */
enum {
    STOP_FRAME = 1,
    STOP_VBLANK = 2,
    STOP_HOOK = 4,
    STOP_FAULT = 8,
    STOP_LIMIT = 16,
    STOP_MESSAGE = 32,
    STOP_WAIT = 64,
};
/* What the host says of each byte of the ROM. novelty.h explains UNSEEN. */
enum {
    HOOKED = 1,
    UNSEEN = 2,
    ASSERTS = 4,
    DELAYS = 8,
    IN_C = 16,
    STARTS_ROUTINE = 32,
    COPIES = 64,
    MEANT_FOR_ZERO = 128
};
typedef enum { MAPPER_NONE, MAPPER_MBC1, MAPPER_MBC2, MAPPER_MBC3, MAPPER_MBC5 } Mapper;
typedef enum { MODEL_DMG, MODEL_CGB, MODEL_GBA } Model;

/* What is known of each byte of WRAM, OAM and HRAM. A pushed F that is partly junk counts as
 * unwritten, and has its other flags in KNOWN_FLAGS. */
enum { WRITTEN = 1, VARIABLE = 2, BY_HANDLER = 4, STARTS_VARIABLE = 8, KNOWN_FLAGS = 0xF0 };

/* What the high byte of a pointer was derived from: pointers.h explains it. */
typedef uint16_t Origin;
enum { NO_ORIGIN, RETURN_ADDRESS = 0x7FFF, LOCALS = 0x8000, INDEXED = 0x4000 };

typedef enum { BY_CALL, BY_INTERRUPT, BY_JUMP, BY_HOST } Way;
enum { MAX_OPEN_CALLS = 64 };
/* `from` and `to` are places, and `sp` is where the return address lies. */
typedef struct {
    uint32_t from, to;
    uint16_t sp;
    uint8_t way, in_handler;
} OpenCall;

typedef enum { WENT_ON, CALLED, RETURNED, JUMPED_TO_HL } Flow;
/* Running sums that tell one lap of a loop from another: of time, writes, and reads of P1 or LY. */
typedef struct {
    uint64_t dots, addresses, values, polls;
} Trace;

/* What happens at a set time. The LCD's events are far more frequent, and are kept apart. */
typedef enum {
    TIMER_RELOAD,
    TIMER_COUNT,
    SOUND_STEP,
    SERIAL_END,
    DMA_START,
    DMA_END,
    EVENTS
} Event;
#define NEVER UINT64_MAX

enum { CLOCK_REGISTERS = 5, OBJECTS_PER_LINE = 10, CHANNELS = 4 };

/* An MBC3's clock, laid out as a .sav file has it after the RAM. */
typedef struct {
    uint32_t running[CLOCK_REGISTERS], latched[CLOCK_REGISTERS];
} Clock;

typedef struct {
    uint32_t low_rom_offset, sram_offset;
    uint16_t rom_bank;
    uint8_t ram_bank, mode; /* As written at $4000 and $6000. */
    bool sram_enabled, is_multicart;
    uint64_t sram_enabled_at, clock_counted_at;
    uint32_t clock_dots; /* Into the present second. */
} Cartridge;

typedef struct {
    uint8_t y, x, tile, flags, at; /* `at` is its offset in OAM. */
} Object;

typedef struct {
    uint64_t due, line_began;
    uint8_t phase, line, mode, sources, window_line;
    bool matches, stat_signal, window_reached, first_frame, shown;
    /* The line that is being drawn. */
    Object objects[OBJECTS_PER_LINE];
    int32_t object_count, window_x, fine_x;
    uint8_t palettes[2][64];
    /* Worked out from OAM and from the palettes, when those have changed. */
    bool objects_known, colours_known;
    uint8_t first_unwritten;
    uint64_t objects_on[HEIGHT];
    uint32_t colours[64];
} Lcd;

typedef struct {
    uint64_t next_step;
    uint16_t length;
    uint8_t position, volume, envelope_left;
    bool fading;
} Channel;

typedef struct {
    Channel channels[CHANNELS];
    uint64_t wave_read_at;
    uint16_t noise, sweep_period;
    uint8_t step, sweep_left, wave_byte;
    bool sweeping, has_swept_down;
} Sound;

/* What the main program has done since it last waited. */
typedef struct {
    uint64_t began, vram_writes, frame_vram_writes;
    uint32_t polls;
    bool is_void, is_told, has_read_stat;
} Work;

/* The part of the state that Python reads and writes: binding.py mirrors it. */
typedef struct {
    uint64_t dots, cycles; /* `cycles` is brought up to date only when a run stops. */
    uint64_t vram_writes, sram_writes, last_sram_write; /* By the CPU. */
    uint64_t lived_at;                                  /* waits.h explains it. */
    Clock clock;
    uint32_t clock_writes, rom_offset;
    uint8_t r[8], junk[8]; /* junk.h explains the second. */
    uint16_t sp, pc, stack_top, stack_floor, lowest_sp;
    Origin origins[8];
    uint8_t ime, ime_due, halted, blank, depth, has_read_buttons;
    uint8_t crashed; /* For good: the CPU is locked, or calls empty ROM for ever. */
    uint8_t vram[2 * VRAM_BANK_SIZE], sram[SRAM_BANKS * SRAM_BANK_SIZE];
    uint8_t wram[WRAM_BANKS * WRAM_BANK_SIZE], high[HIGH_SIZE];
    uint8_t wram_marks[WRAM_BANKS * WRAM_BANK_SIZE], high_marks[HIGH_SIZE];
    uint8_t picture[HEIGHT][WIDTH][3]; /* Red, green and blue, each 0 to 31. */
    Origin wram_origins[WRAM_BANKS * WRAM_BANK_SIZE], high_origins[HIGH_SIZE];
} Panel;

/* What the host sets up, and a save state leaves alone: binding.py mirrors it. */
typedef struct {
    uint32_t checks; /* A bit for each Fault that stops the run. */
    uint32_t frames_left, rom_size, sram_size;
    /* The longest since the host cleared it, in dots; and `frames_left` as it ended. */
    uint32_t longest_work, frames_after_work;
    uint8_t buttons, render, listening, profiling;
    uint8_t stops_at_vblank, stops_at_message, stops_at_wait;
    uint8_t mapper, has_clock, has_battery, model, dmg, colour;
} Setup;

typedef struct {
    Setup setup;
    Panel p;
    uint8_t stop;
    bool needs_care; /* Set by whatever makes the next step more than a plain instruction. */
    bool drawing;
    uint8_t flow;         /* Of the instruction under way. */
    uint16_t instruction; /* Where the instruction under way began. */
    uint16_t junk_from[8];
    uint16_t interrupted_sp, offered_top; /* stack.h explains these five. */
    bool sp_has_calls, stack_placed, stack_settled;
    bool halt_bug, hook_served, double_speed;
    uint32_t wram_offset, vram_offset;

    uint64_t cycle_dots, speed_set_at, cycles_before; /* The last is as of `speed_set_at`. */
    uint64_t due[EVENTS], first_due, deadline;        /* `deadline` takes in the LCD. */
    uint64_t divider_reset_at, timer_reloaded_at;
    uint8_t hdma_blocks_left, seen_buttons;
    uint16_t hdma_from, hdma_to;
    bool in_dma, hdma_due;

    Cartridge cartridge;
    Lcd lcd;
    Sound sound;
    Trace trace; /* Of the instruction under way. */

    OpenCall calls[MAX_OPEN_CALLS];
    uint8_t calm_depth;   /* The calls below this one have stayed open during a hang. */
    uint8_t handler_mark; /* BY_HANDLER while an interrupt is served, and otherwise 0. */
    Origin loaded;        /* Of the last byte that was read. */
    uint64_t faulted_at;
    bool drops_write;
    Work work;
} Machine;

/* Memory that is never touched costs nothing, so these have room for the largest cartridge.
 * A place is an offset into the ROM. One more, after the last, stands for all of RAM. */
static uint8_t rom[LARGEST_ROM];
static Origin rom_origins[LARGEST_ROM];
enum { VALUE_ROWS = 2048, FIRST_VALUE = LARGEST_ROM + 1 };
static uint8_t notes[FIRST_VALUE + VALUE_ROWS * 256];

#define PORT(address) (m->p.high[(address) - OAM_START])

static uint64_t cycles(const Machine *m)
{
    return m->cycles_before + ((m->p.dots - m->speed_set_at) >> (m->double_speed ? 1 : 2));
}

static void schedule(Machine *m, Event event, uint64_t dots)
{
    m->due[event] = dots;
    if (dots < m->first_due)
        m->first_due = dots;
    if (dots < m->deadline)
        m->deadline = dots;
}

static bool checks(const Machine *m, Fault kind) { return m->setup.checks >> kind & 1; }

INLINE uint32_t place_of(const Machine *m, uint16_t address)
{
    if (address >= VRAM_START)
        return m->setup.rom_size;
    return address % ROM_BANK_SIZE +
           (address < ROM_BANK_SIZE ? m->cartridge.low_rom_offset : m->p.rom_offset);
}

static bool is_vram(uint16_t address) { return address >= VRAM_START && address < SRAM_START; }
static bool in_c(uint32_t place) { return notes[place] & IN_C; }

#endif

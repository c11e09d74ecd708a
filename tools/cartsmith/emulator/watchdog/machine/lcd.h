/* The LCD's modes and interrupts, and where a frame ends. The dots of a drawn line:
 *
 *     0        80       249 and later      452      456
 *     | scan   | draw   | horizontal blank | LY moves on
 */
#include "machine.h"

typedef enum { BEGIN_LINE, BEGIN_DRAW, END_DRAW, SIGNAL_HBLANK, MOVE_LY, MATCH_ZERO, OFF } Phase;
enum { SHORTEST_DRAW = 169, WINDOW_PENALTY = 6, OBJECT_PENALTY = 6 };
enum { MOVE_LY_DOT = LINE_DOTS - CYCLE_DOTS, MATCH_ZERO_DOT = 8, FIRST_PIXEL_DOT = 91 };
enum { FIRST_DROP_DOT = 81, TILE_AHEAD = 15, ROW_AHEAD = 11 };
enum { LCDC_TILE_BITS = LCDC_BACKGROUND_MAP | LCDC_LOW_TILES | LCDC_WINDOW_MAP };
enum { STAT_MATCH = 4, ON_HBLANK = 8, ON_VBLANK = 16, ON_SCAN = 32, ON_MATCH = 64 };
enum { STAT_SOURCES = ON_HBLANK | ON_VBLANK | ON_SCAN | ON_MATCH };

static unsigned line_dot(const Machine *m) { return m->p.dots - m->lcd.line_began; }

static uint8_t read_stat(const Machine *m)
{
    return 0x80 | (PORT(STAT) & STAT_SOURCES) | (m->lcd.matches ? STAT_MATCH : 0) | m->lcd.mode;
}

INLINE void update_stat(Machine *m)
{
    bool signal = PORT(STAT) & (m->lcd.sources | (m->lcd.matches ? ON_MATCH : 0));
    if (signal && !m->lcd.stat_signal)
        PORT(IF) |= INT_STAT;
    m->lcd.stat_signal = signal;
}

/* Pan Docs, "Spurious STAT interrupts": a DMG enables every source for a cycle. */
static void write_stat(Machine *m, uint8_t value)
{
    if (m->setup.dmg && PORT(LCDC) & LCDC_ON) {
        PORT(STAT) |= ON_HBLANK | ON_VBLANK | ON_MATCH;
        update_stat(m);
    }
    PORT(STAT) = value;
    if (PORT(LCDC) & LCDC_ON)
        update_stat(m);
}

/* A DMG locks a read one cycle before the mode changes, and lets a write to OAM through then. */
static bool is_about_to_draw(const Machine *m)
{
    return m->setup.dmg && m->lcd.mode == MODE_SCAN && line_dot(m) >= SCAN_DOTS - CYCLE_DOTS;
}

static bool vram_locked(const Machine *m, bool reading)
{
    return m->lcd.mode == MODE_DRAW || (reading && is_about_to_draw(m));
}

static bool oam_locked(const Machine *m, bool reading)
{
    if (m->lcd.mode >= MODE_SCAN)
        return reading || !is_about_to_draw(m);
    bool is_about_to_scan = m->lcd.phase == BEGIN_LINE && PORT(LY) < HEIGHT && !m->double_speed;
    return reading && is_about_to_scan && m->lcd.mode == MODE_HBLANK;
}

OUT_OF_LINE void find_objects(Machine *m)
{
    Lcd *lcd = &m->lcd;
    memset(lcd->objects_on, 0, sizeof lcd->objects_on);
    lcd->first_unwritten = OAM_SIZE;
    for (int at = OAM_SIZE - 4; at >= 0; at -= 4) {
        int top = m->p.high[at] - OBJECT_Y_OFFSET, bottom = top + object_height(m);
        for (int line = top < 0 ? 0 : top; line < bottom && line < HEIGHT; line++)
            lcd->objects_on[line] |= (uint64_t)1 << at / 4;
        if (!(m->p.high_marks[at] & WRITTEN))
            lcd->first_unwritten = at;
    }
    lcd->objects_known = true;
}

/* Lists the line's objects, the foremost first: in colour by their order in OAM, else from the
 * left. */
static void scan_objects(Machine *m)
{
    Lcd *lcd = &m->lcd;
    if (!lcd->objects_known)
        find_objects(m);
    if (lcd->first_unwritten < OAM_SIZE && !lcd->first_frame)
        pointer_fault(m, FAULT_UNWRITTEN, NO_ORIGIN, SHOWS, OAM_START + lcd->first_unwritten);
    uint64_t left = lcd->objects_on[lcd->line];
    for (; left && lcd->object_count < OBJECTS_PER_LINE; left &= left - 1) {
        int at = 4 * __builtin_ctzll(left), slot = lcd->object_count++;
        const uint8_t *entry = &m->p.high[at];
        for (; slot && !m->setup.colour && lcd->objects[slot - 1].x > entry[1]; slot--)
            lcd->objects[slot] = lcd->objects[slot - 1];
        lcd->objects[slot] = (Object){entry[0], entry[1], entry[2], entry[3], at};
    }
}

/* Pan Docs, "Mode 3 length": the leftmost object on each tile also waits for that tile. This counts
 * the objects that begin left of pixel `before`. */
OUT_OF_LINE int object_dots(const Lcd *lcd, int before)
{
    int dots = 0;
    uint8_t waits[2][WIDTH / 8 + 3] = {{0}};
    for (int i = 0; i < lcd->object_count; i++) {
        int x = lcd->objects[i].x;
        if (x >= before + OBJECT_X_OFFSET)
            continue;
        bool in_window = x - OBJECT_X_OFFSET >= lcd->window_x;
        int pixel = in_window ? x - OBJECT_X_OFFSET - lcd->window_x : x + lcd->fine_x;
        int wait = x == 0 ? 5 : 5 - pixel % 8;
        uint8_t *longest_wait = &waits[in_window][pixel / 8];
        dots += OBJECT_PENALTY;
        if (wait > *longest_wait) {
            dots += wait - *longest_wait;
            *longest_wait = wait;
        }
    }
    return dots;
}

static void note_window(Machine *m)
{
    m->lcd.window_reached |= PORT(LCDC) & LCDC_WINDOW && PORT(WY) == m->lcd.line;
}

/* WIDTH or more if the line has no window. */
static int window_start(const Machine *m)
{
    return m->lcd.window_reached && PORT(LCDC) & LCDC_WINDOW ? PORT(WX) - WINDOW_X_OFFSET : WIDTH;
}

/* Returns the length of mode 3. */
static int begin_draw(Machine *m)
{
    Lcd *lcd = &m->lcd;
    lcd->mode = MODE_DRAW;
    lcd->fine_x = PORT(SCX) % 8;
    lcd->window_x = window_start(m);
    lcd->object_count = 0;
    if (PORT(LCDC) & LCDC_OBJECTS && !m->in_dma)
        scan_objects(m);
    bool has_window = lcd->window_x < WIDTH;
    bool may_overlap = has_window && lcd->object_count && checks(m, FAULT_SPRITE_OVER_WINDOW);
    if ((m->drawing || may_overlap) && !lcd->first_frame)
        draw_line(m, 0);
    return SHORTEST_DRAW + lcd->fine_x + (has_window ? WINDOW_PENALTY : 0) +
           (lcd->object_count ? object_dots(lcd, WIDTH) : 0);
}

/* The pixel that the LCD has reached. It is negative while the line's first tiles are fetched. */
static int pixel_reached(const Machine *m)
{
    const Lcd *lcd = &m->lcd;
    int dots = line_dot(m) - FIRST_PIXEL_DOT - lcd->fine_x, x = dots < WIDTH ? dots : WIDTH;
    while (x > 0 && x + object_dots(lcd, x) + (x > lcd->window_x ? WINDOW_PENALTY : 0) > dots)
        x--;
    return x;
}

/* A register that is written in mode 3 changes the rest of the line. Tiles are fetched ahead, so
 * one that chooses them counts from a later tile. */
static void redraw_rest(Machine *m, uint16_t port, uint8_t changed)
{
    Lcd *lcd = &m->lcd;
    if (!m->drawing && (port == SCY || (port >= BGP && port <= OBP1)))
        return;
    int x = pixel_reached(m);
    int dropped = line_dot(m) - FIRST_DROP_DOT, fine_x = PORT(SCX) % 8;
    if (port == SCX && lcd->fine_x >= dropped) { /* It still drops pixels, to scroll the line. */
        lcd->due += fine_x - lcd->fine_x + (fine_x < dropped ? 8 : 0);
        lcd->fine_x = fine_x;
        x = -TILE_AHEAD;
    }
    if (lcd->window_x >= x)
        lcd->window_x = window_start(m) >= x ? window_start(m) : WIDTH;
    if (port == SCX || port == SCY || (port == LCDC && changed & LCDC_TILE_BITS))
        x = ((x + lcd->fine_x + (port == SCY ? ROW_AHEAD : TILE_AHEAD)) & ~7) - lcd->fine_x;
    if (m->drawing && !lcd->first_frame && x < WIDTH)
        draw_line(m, x < 0 ? 0 : x);
}

/* A frame ends as line 0 begins, whenever the LCD is switched, and on time while it is off.
 * Recordings count these frames, so the rule cannot change. */
static void end_frame(Machine *m)
{
    if (m->drawing && !m->lcd.shown)
        memset(m->p.picture, WHITE, sizeof m->p.picture);
    m->lcd.shown = false;
    /* The next frame's first lines can come before this instruction ends, as in a long DMA. */
    m->drawing = m->setup.render && m->setup.frames_left <= 2;
    m->stop |= STOP_FRAME;
}

static void begin_vblank(Machine *m, bool blank)
{
    m->p.blank = blank;
    check_sram_is_closed(m, SRAM_PATIENCE);
    if (m->setup.stops_at_vblank)
        m->stop |= STOP_VBLANK;
}

INLINE void next_phase(Lcd *lcd, Phase phase, unsigned dot)
{
    lcd->phase = phase;
    lcd->due = lcd->line_began + dot;
}

INLINE void begin_line(Machine *m)
{
    Lcd *lcd = &m->lcd;
    lcd->line_began += LINE_DOTS;
    lcd->line = lcd->line == LINES - 1 ? 0 : lcd->line + 1;
    lcd->matches = PORT(LYC) == lcd->line;
    m->hdma_due = false;
    if (lcd->line <= HEIGHT) { /* The scan's interrupt is a pulse, which line 144 has too. */
        lcd->sources = ON_SCAN | (lcd->line == HEIGHT ? ON_VBLANK : 0);
        update_stat(m);
        lcd->sources &= ~ON_SCAN;
    }
    if (lcd->line < HEIGHT) {
        lcd->mode = MODE_SCAN;
        note_window(m);
        next_phase(lcd, BEGIN_DRAW, SCAN_DOTS);
    } else if (lcd->line < LINES - 1) {
        next_phase(lcd, MOVE_LY, MOVE_LY_DOT);
    } else { /* LY reads 0 for nearly all of the last line. */
        PORT(LY) = 0;
        next_phase(lcd, MATCH_ZERO, MATCH_ZERO_DOT);
    }
    if (lcd->line == 0 && lcd->line_began > LINE_DOTS) /* Frame 0 began just before its line 0. */
        end_frame(m);
    if (lcd->line == HEIGHT) {
        lcd->mode = MODE_VBLANK;
        PORT(IF) |= INT_VBLANK;
        begin_vblank(m, lcd->first_frame);
        lcd->shown = !lcd->first_frame;
        lcd->first_frame = lcd->window_reached = false;
        lcd->window_line = 0;
    }
}

INLINE void lcd_event(Machine *m)
{
    Lcd *lcd = &m->lcd;
    switch ((Phase)lcd->phase) {
    case BEGIN_LINE: begin_line(m); break;
    case BEGIN_DRAW: next_phase(lcd, END_DRAW, SCAN_DOTS + begin_draw(m)); return;
    case END_DRAW:
        lcd->mode = MODE_HBLANK;
        lcd->window_line += lcd->window_x < WIDTH;
        m->hdma_due = m->hdma_blocks_left;
        if (PORT(STAT) & ON_HBLANK) {
            lcd->phase = SIGNAL_HBLANK;
            lcd->due += m->p.halted ? 3 : 1; /* A halted CPU looks two dots sooner. */
            return;
        }
        /* fall through */
    case SIGNAL_HBLANK:
        lcd->sources = ON_HBLANK;
        next_phase(lcd, MOVE_LY, MOVE_LY_DOT);
        break;
    case MOVE_LY:
        PORT(LY) = lcd->line + 1;
        lcd->matches &= !m->setup.dmg;
        if (lcd->line < HEIGHT - 1 && !m->p.halted && PORT(STAT) & ON_SCAN) /* Likewise. */
            lcd->sources = ON_SCAN;
        next_phase(lcd, BEGIN_LINE, LINE_DOTS);
        break;
    case MATCH_ZERO:
        lcd->matches = PORT(LYC) == 0;
        next_phase(lcd, BEGIN_LINE, LINE_DOTS);
        break;
    case OFF:
        lcd->due += FRAME_DOTS;
        begin_vblank(m, true);
        end_frame(m);
        return;
    }
    update_stat(m);
}

/* The first line after the LCD is switched on has no scan, and the first frame is not shown. */
static void switch_lcd(Machine *m)
{
    Lcd *lcd = &m->lcd;
    bool on = PORT(LCDC) & LCDC_ON;
    if (!on && lcd->mode != MODE_VBLANK && PORT(LY) != HEIGHT)
        fault(m, FAULT_LCD_OFF, LCDC);
    end_frame(m);
    PORT(LY) = lcd->line = lcd->window_line = lcd->sources = 0;
    lcd->mode = MODE_HBLANK;
    lcd->first_frame = true;
    lcd->window_reached = false;
    lcd->line_began = m->p.dots;
    next_phase(lcd, on ? BEGIN_DRAW : OFF, on ? SCAN_DOTS : FRAME_DOTS);
    m->deadline = 0;
    if (on) {
        lcd->matches = PORT(LYC) == 0;
        update_stat(m);
    }
}

static void write_lcd(Machine *m, uint16_t port, uint8_t value)
{
    uint8_t changed = PORT(port) ^ value;
    if (port == STAT)
        write_stat(m, value);
    if (port == STAT || port == LY || !changed)
        return;
    PORT(port) = value;
    if (port == LYC) {
        if (PORT(LCDC) & LCDC_ON) {
            m->lcd.matches = PORT(LY) == value;
            update_stat(m);
        }
        return;
    }
    if (port == LCDC && changed & LCDC_ON)
        switch_lcd(m);
    if (port == LCDC && changed & LCDC_TALL)
        m->lcd.objects_known = false;
    if (port >= BGP && port <= OBP1)
        m->lcd.colours_known = false;
    if (PORT(LCDC) & LCDC_ON && m->lcd.line < HEIGHT)
        note_window(m);
    if (m->lcd.mode == MODE_DRAW)
        redraw_rest(m, port, changed);
}

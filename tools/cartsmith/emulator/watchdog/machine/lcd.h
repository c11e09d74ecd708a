/* The LCD's modes and interrupts, and a line-at-a-time picture. */
#include "machine.h"

enum { OBJECTS_PER_LINE = 10, SHORTEST_DRAW = 172, WINDOW_PENALTY = 6, OBJECT_PENALTY = 6 };
enum { OBJECT_Y_OFFSET = 16, OBJECT_X_OFFSET = 8, WINDOW_X_OFFSET = 7, WHITE = 31 };
enum { LOW_MAP = 0x1800, HIGH_MAP = 0x1C00, SIGNED_TILES = 0x1000, TILE_BYTES = 16 };
enum { PALETTE = 7, BANK = 8, DMG_PALETTE = 16, FLIP_X = 32, FLIP_Y = 64, BEHIND = 128 };
enum { STAT_MATCH = 4, STAT_ON_HBLANK = 8, STAT_ON_VBLANK = 16, STAT_ON_MATCH = 64 };
enum { SRAM_PATIENCE = 60 * FRAME_DOTS };

typedef struct {
    uint8_t y, x, tile, flags;
} Object;
typedef struct {
    const Object *objects[OBJECTS_PER_LINE];
    int count, window_x;
} Line;

static void update_stat(Machine *m)
{
    if (!(PORT(LCDC) & LCDC_ON)) {
        PORT(STAT) &= ~3;
        return;
    }
    bool match = PORT(LY) == PORT(LYC);
    uint8_t stat = PORT(STAT) = (PORT(STAT) & 0x78) | 0x80 | (match ? STAT_MATCH : 0) | m->mode;
    bool signal = (match && stat & STAT_ON_MATCH) ||
                  (m->mode != MODE_DRAW && stat & STAT_ON_HBLANK << m->mode);
    if (signal && !m->stat_signal)
        PORT(IF) |= INT_STAT;
    m->stat_signal = signal;
}

/* Pan Docs, "Spurious STAT interrupts": a DMG enables every source for a cycle. As in SameBoy,
 * that of the scan does not fire, since it is a pulse at the start of the line. */
static void write_stat(Machine *m, uint8_t value)
{
    if (m->setup.dmg) {
        PORT(STAT) |= STAT_ON_HBLANK | STAT_ON_VBLANK | STAT_ON_MATCH;
        update_stat(m);
    }
    PORT(STAT) = value;
    update_stat(m);
}

static int object_height(const Machine *m) { return PORT(LCDC) & LCDC_TALL ? 16 : 8; }

static void scan_line(Machine *m, Line *line)
{
    m->window_reached |= PORT(WY) == m->line;
    bool window = m->window_reached && PORT(LCDC) & LCDC_WINDOW &&
                  (m->setup.colour || PORT(LCDC) & LCDC_BACKGROUND);
    line->window_x = window ? PORT(WX) - WINDOW_X_OFFSET : WIDTH;
    line->count = 0;
    if (!(PORT(LCDC) & LCDC_OBJECTS) || m->dma_cycles_left)
        return;
    unsigned height = object_height(m), top = m->line + OBJECT_Y_OFFSET;
    for (int at = 0; at < OAM_SIZE && line->count < OBJECTS_PER_LINE; at += sizeof(Object)) {
        if (!(m->p.high_marks[at] & WRITTEN) && !m->first_frame)
            fault(m, FAULT_UNWRITTEN, OAM_START + at);
        if (top - m->p.high[at] < height)
            line->objects[line->count++] = (const Object *)&m->p.high[at];
    }
}

/* Pan Docs, "Mode 3 length": the leftmost object on each tile also waits for that tile. */
static int draw_dots(const Machine *m, const Line *line)
{
    int dots = SHORTEST_DRAW + PORT(SCX) % 8 + (line->window_x < WIDTH ? WINDOW_PENALTY : 0);
    uint8_t waits[2][WIDTH / 8 + 3] = {{0}};
    for (int i = 0; i < line->count; i++) {
        int x = line->objects[i]->x;
        if (x >= WIDTH + OBJECT_X_OFFSET)
            continue;
        bool in_window = x - OBJECT_X_OFFSET >= line->window_x;
        int pixel = in_window ? x - OBJECT_X_OFFSET - line->window_x : x + PORT(SCX) % 8;
        int wait = x == 0 ? 5 : 5 - pixel % 8;
        uint8_t *longest = &waits[in_window][pixel / 8];
        dots += OBJECT_PENALTY;
        if (wait > *longest) {
            dots += wait - *longest;
            *longest = wait;
        }
    }
    return dots;
}

static int tile_pixel(const Machine *m, int tile_at, uint8_t flags, int x, int y, int height)
{
    if (m->setup.colour && flags & BANK)
        tile_at += VRAM_BANK_SIZE;
    const uint8_t *row = &m->p.vram[tile_at + 2 * (flags & FLIP_Y ? height - 1 - y : y)];
    int bit = flags & FLIP_X ? x : 7 - x;
    return (row[0] >> bit & 1) | (row[1] >> bit & 1) << 1;
}

/* The colour number of the background or window at x, and that tile's attributes. */
static int map_pixel(const Machine *m, const Line *line, int x, uint8_t *flags)
{
    *flags = 0;
    if (!m->setup.colour && !(PORT(LCDC) & LCDC_BACKGROUND))
        return 0;
    bool window = x >= line->window_x;
    uint8_t map_x = window ? x - line->window_x : x + PORT(SCX);
    uint8_t map_y = window ? m->window_line : m->line + PORT(SCY);
    int map = PORT(LCDC) & (window ? LCDC_WINDOW_MAP : LCDC_BACKGROUND_MAP) ? HIGH_MAP : LOW_MAP;
    int at = map + map_y / 8 * 32 + map_x / 8;
    uint8_t tile = m->p.vram[at];
    if (m->setup.colour)
        *flags = m->p.vram[VRAM_BANK_SIZE + at];
    int tile_at =
        PORT(LCDC) & LCDC_LOW_TILES ? tile * TILE_BYTES : SIGNED_TILES + (int8_t)tile * TILE_BYTES;
    return tile_pixel(m, tile_at, *flags, map_x % 8, map_y % 8, 8);
}

/* The object that shows at x, if any, and its colour number there. */
static const Object *object_pixel(const Machine *m, const Line *line, int x, int *number)
{
    const Object *front = NULL;
    int height = object_height(m);
    for (int i = 0; i < line->count; i++) {
        const Object *object = line->objects[i];
        unsigned column = x + OBJECT_X_OFFSET - object->x;
        if (column >= 8 || (front && (m->setup.colour || front->x <= object->x)))
            continue;
        int tile = height == 16 ? object->tile & ~1 : object->tile;
        int row = m->line + OBJECT_Y_OFFSET - object->y;
        int found = tile_pixel(m, tile * TILE_BYTES, object->flags, column, row, height);
        if (found) {
            front = object;
            *number = found;
        }
    }
    if (!front)
        return NULL;
    uint8_t flags;
    bool covered = map_pixel(m, line, x, &flags) && (front->flags | flags) & BEHIND;
    return covered && PORT(LCDC) & LCDC_BACKGROUND ? NULL : front;
}

static void paint(Machine *m, int x, bool object, uint8_t flags, int number)
{
    static const uint8_t greys[] = {WHITE, 20, 10, 0};
    uint8_t *pixel = m->p.picture[m->line][x];
    if (m->setup.colour) {
        const uint8_t *entry = &m->palettes[object][(flags & PALETTE) * 8 + number * 2];
        unsigned colour = entry[0] | entry[1] << 8;
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = colour >> 5 * channel & 31;
    } else {
        uint8_t shades = PORT(!object ? BGP : flags & DMG_PALETTE ? OBP1 : OBP0);
        memset(pixel, greys[shades >> 2 * number & 3], 3);
    }
}

static void draw_line(Machine *m, const Line *line)
{
    int number = 0;
    for (int i = 0; i < line->count && line->window_x < WIDTH; i++) {
        int end = line->objects[i]->x;
        for (int x = end - 8; x < end; x++) {
            if (x < 0 || x < line->window_x || x >= WIDTH)
                continue;
            const Object *object = object_pixel(m, line, x, &number);
            if (object)
                fault(m, FAULT_SPRITE_OVER_WINDOW, OAM_START + ((uint8_t *)object - m->p.high));
        }
    }
    for (int x = 0; x < WIDTH && m->setup.render && m->setup.frames_left == 1; x++) {
        const Object *object = object_pixel(m, line, x, &number);
        uint8_t flags = object ? object->flags : 0;
        if (!object)
            number = map_pixel(m, line, x, &flags);
        paint(m, x, object, flags, number);
    }
}

static void read_buttons(Machine *m)
{
    uint32_t frame = m->p.recorded_frame;
    if (m->setup.recording)
        m->p.buttons = frame < m->setup.recorded_frames ? m->setup.recording[frame] : 0;
    if (m->p.buttons & ~m->seen_buttons)
        PORT(IF) |= INT_JOYPAD;
    m->seen_buttons = m->p.buttons;
}

/* Recordings are made on PyBoy, whose frames begin with line 0 and with each switch of the LCD. */
static void begin_recorded_frame(Machine *m)
{
    m->p.recorded_frame++;
    read_buttons(m);
}

static void end_frame(Machine *m, bool blank)
{
    m->p.blank = blank;
    m->frame_began = m->dots;
    if (blank && m->setup.render)
        memset(m->p.picture, WHITE, sizeof m->p.picture);
    if (m->sram_enabled && m->setup.mapper != MAPPER_NONE &&
        m->dots - m->sram_enabled_at > SRAM_PATIENCE)
        fault(m, FAULT_SRAM_LEFT_ENABLED, SRAM_START);
    if (m->setup.frames_left && --m->setup.frames_left == 0 && m->stop == RUNNING)
        m->stop = STOP_DONE;
}

static void begin_line(Machine *m)
{
    m->line_began += LINE_DOTS;
    PORT(LY) = m->line = (m->line + 1) % LINES;
    m->mode = m->line < HEIGHT ? MODE_SCAN : MODE_VBLANK;
    int dots = m->line < HEIGHT ? SCAN_DOTS : m->line == LINES - 1 ? CYCLE_DOTS : LINE_DOTS;
    m->next_event = m->line_began + dots;
    if (m->line == 0)
        begin_recorded_frame(m);
    if (m->line == HEIGHT) {
        PORT(IF) |= INT_VBLANK;
        end_frame(m, m->first_frame);
        m->first_frame = m->window_reached = false;
        m->window_line = 0;
    }
}

static void lcd_event(Machine *m)
{
    uint64_t dot = m->next_event - m->line_began;
    if (!(PORT(LCDC) & LCDC_ON)) {
        m->next_event += FRAME_DOTS;
        end_frame(m, true);
        begin_recorded_frame(m);
    } else if (dot == LINE_DOTS) {
        begin_line(m);
    } else if (m->mode == MODE_VBLANK) { /* LY reads 0 for nearly all of the last line. */
        PORT(LY) = 0;
        m->next_event = m->line_began + LINE_DOTS;
    } else if (dot == SCAN_DOTS) {
        Line line;
        scan_line(m, &line);
        if (!m->first_frame)
            draw_line(m, &line);
        m->window_line += line.window_x < WIDTH;
        m->mode = MODE_DRAW;
        m->next_event += draw_dots(m, &line);
    } else {
        m->mode = MODE_HBLANK;
        m->hdma_due = m->hdma_blocks_left;
        m->next_event = m->line_began + LINE_DOTS;
    }
    update_stat(m);
}

/* The first line after the LCD is switched on has no scan, and the first frame is not shown. */
static void write_lcdc(Machine *m, uint8_t value)
{
    bool switched = (PORT(LCDC) ^ value) & LCDC_ON;
    PORT(LCDC) = value;
    if (!switched)
        return;
    if (!(value & LCDC_ON) && m->mode != MODE_VBLANK)
        fault(m, FAULT_LCD_OFF, LCDC);
    if (m->dots - m->frame_began > 2 * FRAME_DOTS) /* Or endless switching would end no frame. */
        end_frame(m, true);
    begin_recorded_frame(m);
    PORT(LY) = m->line = m->window_line = 0;
    m->mode = MODE_HBLANK;
    m->first_frame = true;
    m->window_reached = false;
    m->line_began = m->dots;
    m->next_event = m->dots + (value & LCDC_ON ? SCAN_DOTS : FRAME_DOTS);
    update_stat(m);
}

static bool vram_locked(const Machine *m) { return m->mode == MODE_DRAW; }
static bool oam_locked(const Machine *m) { return m->mode >= MODE_SCAN; }

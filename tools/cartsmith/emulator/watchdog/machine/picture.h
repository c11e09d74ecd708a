/* Draws the picture, a line at a time. A pixel is first a byte, and then gets its colour:
 *
 *     7       5       4-2      1-0
 *     BEHIND  OBJECT  palette  colour number
 */
#include "machine.h"

enum { OBJECT_Y_OFFSET = 16, OBJECT_X_OFFSET = 8, WINDOW_X_OFFSET = 7, WHITE = 31 };
enum { LOW_MAP = 0x1800, HIGH_MAP = 0x1C00, SIGNED_TILES = 0x1000, TILE_BYTES = 16 };
enum { PALETTE = 7, BANK = 8, DMG_PALETTE = 16, FLIP_X = 32, FLIP_Y = 64, BEHIND = 128 };
enum { NUMBER = 3, OBJECT = 32, COLOURS = 64, MARGIN = 8 };

#define EACH_BYTE 0x0101010101010101u

static int object_height(const Machine *m) { return PORT(LCDC) & LCDC_TALL ? 16 : 8; }

/* Without the CGB flag, BGP, OBP0 and OBP1 choose among the colours that the boot ROM has left. */
OUT_OF_LINE void find_colours(Machine *m)
{
    for (int index = 0; index < COLOURS; index++) {
        int is_object = index >= OBJECT, palette = index / 4 % 8, number = index & NUMBER;
        if (!m->setup.colour)
            number = PORT(is_object ? OBP0 + palette % 2 : BGP) >> 2 * number & NUMBER;
        const uint8_t *entry = &m->lcd.palettes[is_object][palette * 8 + number * 2];
        unsigned colour = entry[0] | entry[1] << 8;
        m->lcd.colours[index] = (colour & 31) | (colour >> 5 & 31) << 8 | (colour >> 10 & 31) << 16;
    }
    m->lcd.colours_known = true;
}

/* The eight colour numbers of a tile's row, with the leftmost in the lowest byte. */
INLINE uint64_t tile_row(const Machine *m, int at, uint8_t flags)
{
    const uint64_t spread = 0x8040201008040201u;
    const uint8_t *row = &m->p.vram[at + (m->setup.colour && flags & BANK ? VRAM_BANK_SIZE : 0)];
    uint64_t numbers = (row[0] * spread >> 7 & EACH_BYTE) | (row[1] * spread >> 6 & 2 * EACH_BYTE);
    return flags & FLIP_X ? __builtin_bswap64(numbers) : numbers;
}

/* Draws whole tiles, from `x` to the end of the line. */
static void draw_map(const Machine *m, uint8_t *pixels, int x, bool high, int column, uint8_t y)
{
    const uint8_t *row = &m->p.vram[(high ? HIGH_MAP : LOW_MAP) + y / 8 * 32];
    for (; x < WIDTH; x += 8, column++) {
        uint8_t tile = row[column % 32];
        uint8_t flags = m->setup.colour ? row[column % 32 + VRAM_BANK_SIZE] : 0;
        int at = PORT(LCDC) & LCDC_LOW_TILES ? tile * TILE_BYTES
                                             : SIGNED_TILES + (int8_t)tile * TILE_BYTES;
        uint64_t eight = tile_row(m, at + 2 * ((flags & FLIP_Y ? ~y : y) & 7), flags) |
                         ((flags & BEHIND) | (flags & PALETTE) << 2) * EACH_BYTE;
        memcpy(pixels + x, &eight, sizeof eight);
    }
}

/* Where objects overlap, only the foremost counts, even if the background then hides it. */
static void draw_objects(Machine *m, uint8_t *pixels)
{
    const Lcd *lcd = &m->lcd;
    bool taken[WIDTH] = {0};
    int height = object_height(m);
    for (const Object *object = lcd->objects; object < lcd->objects + lcd->object_count; object++) {
        int y = lcd->line + OBJECT_Y_OFFSET - object->y;
        int tile = height == 16 ? object->tile & ~1 : object->tile;
        int row = (object->flags & FLIP_Y ? ~y : y) & (height - 1);
        int palette = m->setup.colour ? object->flags & PALETTE : !!(object->flags & DMG_PALETTE);
        uint64_t numbers = tile_row(m, tile * TILE_BYTES + 2 * row, object->flags);
        for (int x = object->x - OBJECT_X_OFFSET; numbers; x++, numbers >>= 8) {
            if (!(numbers & NUMBER) || x < 0 || x >= WIDTH || taken[x])
                continue;
            taken[x] = true;
            if (pixels[x] & NUMBER && (pixels[x] | object->flags) & BEHIND &&
                PORT(LCDC) & LCDC_BACKGROUND)
                continue;
            pixels[x] = OBJECT | palette << 2 | (numbers & NUMBER);
            if (x >= lcd->window_x)
                fault(m, FAULT_SPRITE_OVER_WINDOW, OAM_START + object->at);
        }
    }
}

/* Draws from pixel `from` on, as the registers now stand. */
OUT_OF_LINE void draw_line(Machine *m, int from)
{
    Lcd *lcd = &m->lcd;
    uint8_t padded[MARGIN + WIDTH + MARGIN] = {0}, *pixels = padded + MARGIN, lcdc = PORT(LCDC);
    if (m->setup.colour || lcdc & LCDC_BACKGROUND) {
        int x = from / 8 * 8 - lcd->fine_x;
        if (lcd->window_x > from)
            draw_map(m, pixels, x, lcdc & LCDC_BACKGROUND_MAP, (uint8_t)(PORT(SCX) + x) / 8,
                     lcd->line + PORT(SCY));
        draw_map(m, pixels, lcd->window_x, lcdc & LCDC_WINDOW_MAP, 0, lcd->window_line);
    }
    if (lcd->object_count && lcdc & LCDC_OBJECTS)
        draw_objects(m, pixels);
    if (!m->drawing)
        return;
    if (!lcd->colours_known)
        find_colours(m);
    /* One store of four bytes is quicker than three of one. The next pixel covers the fourth. */
    for (int x = from; x < WIDTH - 1; x++)
        memcpy(m->p.picture[lcd->line][x], &lcd->colours[pixels[x] % COLOURS], 4);
    memcpy(m->p.picture[lcd->line][WIDTH - 1], &lcd->colours[pixels[WIDTH - 1] % COLOURS], 3);
}

#include "room.h"

#include <cartsmith/fade.h>
#include <cartsmith/text.h>
#include <cartsmith/tiles.h>

#include "enemy.h"
#include "panel.h"
#include "player.h"
#include "screen.h"
#include "state.h"

#include "found.h"
#include "items.h"
#include "labels.h"
#include "lines.h"
#include "things.h"

rooms_room_t room;
rooms_object_t objects[rooms_MOST_OBJECTS];
uint8_t lamp_is_lit;

static const cs_world_t world = CS_WORLD(rooms, room, objects);

uint8_t is_near(const rooms_object_t *object, int16_t x, int16_t y, uint8_t reach)
{
    uint8_t span = 2 * reach - 1;

    return (uint16_t)(x - object->x + reach - 1) < span &&
           (uint16_t)(y - object->y + reach - 1) < span;
}

static uint8_t is_solid(uint8_t type)
{
    return type == rooms_TYPE_person || type == rooms_TYPE_chest || type == rooms_TYPE_gate ||
           type == rooms_TYPE_lamp;
}

uint8_t room_blocks(int16_t x, int16_t y)
{
    /* Only the feet count, so a head can overlap the wall behind it. */
    int16_t left = x + 4, right = x + SIDE - 5, top = y + SIDE / 2, bottom = y + SIDE - 3;
    const rooms_object_t *object = objects;

    if (x < 0 || y < 0 || x > room.width - SIDE || y > room.height - SIDE)
        return 1;
    for (uint8_t n = room.object_count; n; n--, object++) {
        if (is_solid(object->type) && is_near(object, x, y, SIDE - 3))
            return 1;
    }
    return cs_map_lookup(left, top, rooms_solid) || cs_map_lookup(right, top, rooms_solid) ||
           cs_map_lookup(left, bottom, rooms_solid) || cs_map_lookup(right, bottom, rooms_solid);
}

/* Shows one frame. The camera follows the hero, in what the panel leaves of the screen. */
static void draw(void)
{
    const rooms_object_t *object = objects;

    cs_map_scroll(player_x - (SCREENWIDTH - SIDE) / 2, player_y - (panel_top - SIDE) / 2);
    player_draw();
    for (uint8_t n = 0; n < room.object_count; n++, object++) {
        if (object->type == rooms_TYPE_foe)
            enemy_draw(n);
        else if (object->type == rooms_TYPE_drop || is_solid(object->type))
            screen_sprite(things_metasprites[object->look], object->x, object->y);
    }
    screen_next_frame();
}

void room_say(uint16_t line)
{
    panel_show_frame();
    cs_viewport_set(0, 0, SCREENWIDTH, DIALOGUE_TOP);
    draw();
    panel_say(line);
    cs_viewport_set(0, 0, SCREENWIDTH, STATUS_TOP);
    panel_show_status(room.name);
}

/* For an object whose item the hero has. The frame after a chest's shows it open. */
static void give_up_item(rooms_object_t *object)
{
    object->item = items_NONE;
    if (object->type == rooms_TYPE_chest)
        object->look++;
    else if (object->type != rooms_TYPE_person)
        object->type = NOTHING;
}

static uint8_t has(uint8_t item) { return item != items_NONE && state.has[item]; }

/* The hero keeps an item, unless it heals. One with no name only marks progress in the story. */
static void take_item(rooms_object_t *object)
{
    uint8_t item = object->item;

    give_up_item(object);
    cs_sound_play(BANK(found), found);
    if (items[item].heals) {
        player_heal(items[item].heals);
        return;
    }
    state.has[item] = 1;
    state_save();
    if (items[item].name != labels_NONE) {
        cs_text_fill_line(lines_FILL_item, CS_TEXT(labels), items[item].name);
        room_say(lines_found);
    }
}

/* An object `says` one line, or `then` another once the hero has what it `needs`. If it needs
 * nothing more, it gives its `item`. */
static void use(rooms_object_t *object)
{
    uint16_t line = has(object->needs) ? object->then : object->says;

    if (object->needs == items_NONE || has(object->needs)) {
        if (object->type == rooms_TYPE_lamp) {
            object->look++;
            lamp_is_lit = 1;
        }
        if (object->item != items_NONE)
            take_item(object);
    }
    if (line != lines_NONE)
        room_say(line);
}

void room_enter(void)
{
    cs_fade_out(CS_FADE_BLACK, FADE_FRAMES);
    cs_viewport_set(0, 0, SCREENWIDTH, STATUS_TOP);
    /* A save from another version of the game may name a place that is gone. */
    if (!cs_world_enter(&world, state.room) || state.arrival >= room.object_count) {
        state.room = rooms_home;
        state.arrival = rooms_home_OBJECT_start;
        cs_world_enter(&world, state.room);
    }
    state_save();
    cs_tiles_play(CS_TILES(rooms));
    player_start(objects[state.arrival].x, objects[state.arrival].y);
    for (uint8_t n = 0; n < room.object_count; n++) {
        if (objects[n].type == rooms_TYPE_foe)
            enemy_start(n);
        if (has(objects[n].item))
            give_up_item(&objects[n]);
    }
    panel_show_status(room.name);
    draw();
    cs_fade_in(FADE_FRAMES);
}

void room_play(void)
{
    rooms_object_t *object = objects;

    player_move();
    for (uint8_t n = 0; n < room.object_count; n++, object++) {
        if (object->type == rooms_TYPE_foe) {
            enemy_move(n);
        } else if (object->type == rooms_TYPE_drop) {
            if (is_near(object, player_x, player_y, SIDE - 4))
                take_item(object);
        } else if (object->type == rooms_TYPE_door) {
            if (is_near(object, player_x, player_y, SIDE / 2)) {
                state.room = object->to;
                state.arrival = object->at;
                room_enter();
                return;
            }
        } else if (object->type != NOTHING && object->type != rooms_TYPE_spot) {
            if ((pressed & J_A) && player_faces(object)) {
                use(object);
                break;
            }
        }
    }
    draw();
}

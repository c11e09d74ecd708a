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

/* `object_types` in assets.yaml lists these together. */
#define IS_SOLID(type)                                                                             \
    ((uint8_t)((type) - rooms_TYPE_person) <= rooms_TYPE_lamp - rooms_TYPE_person)

rooms_room_t room;
rooms_object_t objects[rooms_MOST_OBJECTS];
uint8_t lamp_is_lit;

static const cs_world_t world = CS_WORLD(rooms, room, objects);
static uint8_t view_height; /* what the panel leaves of the screen */

uint8_t is_near(const rooms_object_t *object, int16_t x, int16_t y, uint8_t reach)
{
    uint8_t span = 2 * reach - 1;

    return (uint16_t)(x - object->x + reach - 1) < span &&
           (uint16_t)(y - object->y + reach - 1) < span;
}

uint8_t room_has_wall(int16_t x, int16_t y, uint8_t way)
{
    /* The two corners of the feet that lead the way. A head may overlap the wall behind it. */
    static const uint8_t corners[4][4] = {
        {4, 13, 11, 13}, {4, 8, 11, 8}, {4, 8, 4, 13}, {11, 8, 11, 13}};
    const uint8_t *corner = corners[way];

    return (uint16_t)x > (uint16_t)(room.width - SIDE) ||
           (uint16_t)y > (uint16_t)(room.height - SIDE) ||
           cs_map_lookup(x + corner[0], y + corner[1], rooms_solid) ||
           cs_map_lookup(x + corner[2], y + corner[3], rooms_solid);
}

uint8_t room_has_obstacle(int16_t x, int16_t y)
{
    const rooms_object_t *object = objects;

    for (uint8_t n = room.object_count; n; n--, object++) {
        if (IS_SOLID(object->type) && is_near(object, x, y, SIDE - 3))
            return 1;
    }
    return 0;
}

static void set_view(uint8_t height)
{
    view_height = height;
    cs_viewport_set(0, 0, SCREENWIDTH, height);
}

/* Shows one frame. The camera follows the hero. */
static void draw(void)
{
    const rooms_object_t *object = objects;

    cs_map_scroll(player_x - (SCREENWIDTH - SIDE) / 2, player_y - (view_height - SIDE) / 2);
    player_draw();
    for (uint8_t n = 0; n < room.object_count; n++, object++) {
        uint8_t type = object->type;

        if (type == rooms_TYPE_foe)
            enemy_draw(n);
        else if (type == rooms_TYPE_drop || IS_SOLID(type))
            screen_sprite(things_metasprites[object->look], object->x, object->y);
    }
    screen_next_frame();
}

void room_say(uint16_t line)
{
    panel_show_frame();
    set_view(DIALOGUE_TOP);
    draw();
    panel_say(line);
    set_view(STATUS_TOP);
    draw(); /* before the panel uncovers it */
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
    set_view(STATUS_TOP);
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
        switch (object->type) {
        case NOTHING:
        case rooms_TYPE_spot: break;
        case rooms_TYPE_foe: enemy_move(n); break;
        case rooms_TYPE_drop:
            if (is_near(object, player_x, player_y, SIDE - 4))
                take_item(object);
            break;
        case rooms_TYPE_door:
            if (is_near(object, player_x, player_y, SIDE / 2)) {
                state.room = object->to;
                state.arrival = object->at;
                room_enter();
                return;
            }
            break;
        default:
            if ((pressed & J_A) && player_faces(object)) {
                use(object);
                pressed = 0;
            }
        }
    }
    draw();
}

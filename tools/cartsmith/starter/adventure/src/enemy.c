#pragma bank 255 /* any bank with room, which leaves more of bank 0 for the rest */

#include "enemy.h"

#include "player.h"
#include "screen.h"

#include "foes.h"
#include "hit.h"
#include "items.h"
#include "things.h"

/* Speeds are in eighths of a pixel a frame. Foes move two pixels at a time, which is less work. */
#define STRIDE 2
#define OWED_FOR_A_STRIDE (8 * STRIDE)
#define KNOCK_SPEED 8
#define STUN_FRAMES 20
#define SIGHT 64
#define PUFF_LOOK 7

typedef struct {
    const foes_t *sort;
    uint8_t hp, way;
    uint8_t owed;    /* movement that is not yet a whole stride */
    uint8_t stunned; /* frames left */
} enemy_t;

enemy_t enemies[rooms_MOST_OBJECTS];

/* The same buttons always give the same game, so a recording replays. */
static uint8_t random_byte(void)
{
    static uint16_t seed;

    seed = 5 * seed + 13849;
    return seed >> 8;
}

void enemy_start(uint8_t n) BANKED
{
    enemy_t *enemy = &enemies[n];

    if (objects[n].foe == foes_NONE) {
        objects[n].type = NOTHING;
        return;
    }
    enemy->sort = &foes[objects[n].foe];
    objects[n].item = enemy->sort->drops;
    enemy->hp = enemy->sort->hp;
    enemy->way = random_byte() % 4;
    enemy->owed = n % OWED_FOR_A_STRIDE; /* so that they do not all move in the same frame */
    enemy->stunned = 0;
}

static uint8_t way_to_the_hero(const rooms_object_t *object)
{
    int16_t across = player_x - object->x, down = player_y - object->y;

    if ((across < 0 ? -across : across) > (down < 0 ? -down : down))
        return across < 0 ? LEFT : RIGHT;
    return down < 0 ? UP : DOWN;
}

static void stride(enemy_t *enemy, rooms_object_t *object)
{
    int16_t x, y;

    if (!enemy->stunned) {
        if (enemy->sort->moves == foes_MOVES_chase && is_near(object, player_x, player_y, SIGHT))
            enemy->way = way_to_the_hero(object);
        else if (random_byte() < 16)
            enemy->way = random_byte() % 4;
    }
    x = object->x + STRIDE * step_x[enemy->way];
    y = object->y + STRIDE * step_y[enemy->way];
    if (!room_has_wall(x, y, enemy->way)) {
        object->x = x;
        object->y = y;
    } else if (!enemy->stunned) {
        enemy->way = random_byte() % 4;
    }
}

static void leave_item(rooms_object_t *object)
{
    object->type = NOTHING;
    if (object->item != items_NONE) {
        object->type = rooms_TYPE_drop;
        object->look = items[object->item].look;
    }
}

void enemy_move(uint8_t n) BANKED
{
    enemy_t *enemy = &enemies[n];
    rooms_object_t *object = &objects[n];
    uint8_t harm;

    if (enemy->stunned) {
        if (!--enemy->stunned && !enemy->hp) {
            leave_item(object);
            return;
        }
    } else if ((harm = player_strikes(object))) {
        enemy->hp -= harm < enemy->hp ? harm : enemy->hp;
        enemy->stunned = STUN_FRAMES;
        enemy->way = player_facing;
        cs_sound_play(BANK(hit), hit);
    } else if (is_near(object, player_x, player_y, SIDE - 5)) {
        player_hurt(enemy->sort->damage);
    }
    enemy->owed += enemy->stunned ? KNOCK_SPEED : enemy->sort->speed;
    if (enemy->owed >= OWED_FOR_A_STRIDE) {
        enemy->owed -= OWED_FOR_A_STRIDE;
        stride(enemy, object);
    }
}

/* A foe has two frames in things.png: its `look`, and the next. */
void enemy_draw(uint8_t n) BANKED
{
    const enemy_t *enemy = &enemies[n];
    uint8_t look = enemy->hp ? enemy->sort->look + ((sys_time >> 4) & 1) : PUFF_LOOK;

    if (!(enemy->stunned & 2))
        screen_sprite(things_metasprites[look], objects[n].x, objects[n].y);
}

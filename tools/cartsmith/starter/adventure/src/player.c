#include "player.h"

#include "panel.h"
#include "screen.h"
#include "state.h"

#include "blade.h"
#include "hero.h"
#include "items.h"
#include "ouch.h"
#include "swing.h"

#define REACH 12
#define SWING_FRAMES 12
#define SAFE_FRAMES 60

const int8_t step_x[4] = {0, 0, -1, 1}, step_y[4] = {1, -1, 0, 0};
static const uint8_t buttons[4] = {J_DOWN, J_UP, J_LEFT, J_RIGHT};

int16_t player_x, player_y;
uint8_t player_facing;

static int16_t front_x, front_y; /* where the sword goes */
static uint8_t steps, attack;
static uint8_t swinging, safe; /* frames left */

void player_start(int16_t x, int16_t y)
{
    player_x = x;
    player_y = y;
    steps = swinging = safe = 0;
}

static uint8_t best_attack(void)
{
    uint8_t best = 0;

    for (uint8_t item = 0; item < items_COUNT; item++) {
        if (state.has[item] && items[item].attack > best)
            best = items[item].attack;
    }
    return best;
}

/* Across and down are tried apart, so the hero slides along a wall. */
static void walk(void)
{
    for (uint8_t way = DOWN; way <= RIGHT; way++) {
        int16_t x, y;

        if (!(held & buttons[way]))
            continue;
        if (!(held & buttons[player_facing]))
            player_facing = way;
        x = player_x + step_x[way];
        y = player_y + step_y[way];
        if (!room_has_wall(x, y, way) && !room_has_obstacle(x, y)) {
            player_x = x;
            player_y = y;
        }
    }
    steps = held & (J_DOWN | J_UP | J_LEFT | J_RIGHT) ? steps + 1 : 0;
}

void player_move(void)
{
    if (safe)
        safe--;
    if (swinging) {
        swinging--;
        return;
    }
    walk();
    front_x = player_x + REACH * step_x[player_facing];
    front_y = player_y + REACH * step_y[player_facing];
    if ((pressed & J_B) && (attack = best_attack())) {
        swinging = SWING_FRAMES;
        cs_sound_play(BANK(swing), swing);
    }
}

void player_draw(void)
{
    uint8_t is_mid_step = swinging || (steps & 8);

    if (!(safe & 4)) /* A hurt hero blinks. */
        screen_sprite(hero_metasprites[2 * player_facing + is_mid_step], player_x, player_y);
    if (swinging)
        screen_sprite(blade_metasprites[player_facing], front_x, front_y);
}

uint8_t player_faces(const rooms_object_t *object)
{
    return is_near(object, front_x, front_y, REACH);
}

uint8_t player_strikes(const rooms_object_t *object)
{
    return swinging && is_near(object, front_x, front_y, SIDE) ? attack : 0;
}

void player_hurt(uint8_t damage)
{
    if (safe)
        return;
    safe = SAFE_FRAMES;
    state.health -= damage < state.health ? damage : state.health;
    panel_show_health();
    cs_sound_play(BANK(ouch), ouch);
}

void player_heal(uint8_t hearts)
{
    state.health = state.health + hearts < FULL_HEALTH ? state.health + hearts : FULL_HEALTH;
    panel_show_health();
}

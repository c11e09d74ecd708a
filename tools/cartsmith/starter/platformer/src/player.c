#include "player.h"

#include <gb/gb.h>
#include <cartsmith/map.h>

#include "hero.h"
#include "jump.h"
#include "level.h"
#include "ouch.h"

/* Speeds are in sixteenths of a pixel a frame. Up is negative. */
#define PIXEL 16
#define RUN_SPEED 24
#define JUMP_SPEED (-72)
#define HOP_SPEED (-24) /* what is left of a jump once A is let go */
#define FALL_SPEED 64
#define GRAVITY 3

#define NEAR 3

/* The hit box, from the pivot. */
#define LEFT hero_HITBOX_X
#define RIGHT (hero_HITBOX_X + hero_HITBOX_W - 1)
#define TOP hero_HITBOX_Y
#define BOTTOM (hero_HITBOX_Y + hero_HITBOX_H - 1)

int16_t player_x, player_y;
uint8_t player_is_on_ground;

static int8_t speed_down;
static int8_t owed_across, owed_down; /* movement that is not yet a whole pixel */
static uint8_t faces_left, held_before;
static cs_animator_t animator;

void player_start(void)
{
    player_x = level_start_X;
    player_y = level_start_Y;
    speed_down = owed_across = owed_down = faces_left = 0;
    cs_animation_play(&animator, hero_anim_idle);
}

/* The hit box is smaller than a tile, so two corners stand for a whole side. */
static uint8_t is_wall(int16_t x)
{
    return x < 0 || x >= level_WIDTH || cs_map_lookup(x, player_y + TOP, level_solid) ||
           cs_map_lookup(x, player_y + BOTTOM, level_solid);
}

static uint8_t is_floor_or_roof(int16_t y)
{
    return cs_map_lookup(player_x + LEFT, y, level_solid) ||
           cs_map_lookup(player_x + RIGHT, y, level_solid);
}

static void run(uint8_t buttons)
{
    faces_left = buttons & J_LEFT;
    for (owed_across += RUN_SPEED; owed_across >= PIXEL; owed_across -= PIXEL) {
        if (!is_wall(faces_left ? player_x + LEFT - 1 : player_x + RIGHT + 1))
            player_x += faces_left ? -1 : 1;
    }
}

static void rise_and_fall(void)
{
    if (speed_down < FALL_SPEED)
        speed_down += GRAVITY;
    for (owed_down += speed_down; owed_down <= -PIXEL; owed_down += PIXEL) {
        if (is_floor_or_roof(player_y + TOP - 1))
            speed_down = 0;
        else
            player_y--;
    }
    for (;;) {
        player_is_on_ground = speed_down >= 0 && is_floor_or_roof(player_y + BOTTOM + 1);
        if (player_is_on_ground)
            speed_down = owed_down = 0;
        if (owed_down < PIXEL)
            return;
        owed_down -= PIXEL;
        player_y++;
    }
}

void player_move(uint8_t buttons)
{
    uint8_t pressed = buttons & ~held_before;
    uint8_t is_running = buttons & (J_LEFT | J_RIGHT);

    held_before = buttons;
    if (animator.animation == hero_anim_ouch) {
        if (animator.done)
            player_start();
        return;
    }

    if (is_running)
        run(buttons);
    if ((pressed & J_A) && player_is_on_ground) {
        speed_down = JUMP_SPEED;
        cs_sound_play(BANK(jump), jump);
    }
    if (!(buttons & J_A) && speed_down < HOP_SPEED)
        speed_down = HOP_SPEED;
    rise_and_fall();

    if (player_touches(level_hurts) || player_y + TOP >= level_HEIGHT) {
        cs_sound_play(BANK(ouch), ouch);
        cs_animation_play(&animator, hero_anim_ouch);
    } else if (!player_is_on_ground) {
        cs_animation_play(&animator, hero_anim_jump);
    } else {
        cs_animation_play(&animator, is_running ? hero_anim_run : hero_anim_idle);
    }
}

uint8_t player_touches(const uint8_t *property)
{
    return cs_map_lookup(player_x + (LEFT + RIGHT) / 2, player_y + (TOP + BOTTOM) / 2, property);
}

uint8_t player_is_near(int16_t x, int16_t y)
{
    x -= player_x;
    y -= player_y;
    return x >= LEFT - NEAR && x <= RIGHT + NEAR && y >= TOP - NEAR && y <= BOTTOM + NEAR;
}

uint8_t player_draw(void)
{
    const metasprite_t *frame = hero_metasprites[cs_animation_step(&animator)];
    uint8_t x = player_x - cs_map_x + DEVICE_SPRITE_PX_OFFSET_X;
    uint8_t y = player_y - cs_map_y + DEVICE_SPRITE_PX_OFFSET_Y;

    if (faces_left)
        return move_metasprite_flipx(frame, hero_TILE_ORIGIN, 0, 0, x, y);
    return move_metasprite_ex(frame, hero_TILE_ORIGIN, 0, 0, x, y);
}

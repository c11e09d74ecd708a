#include "camera.h"

#include <gb/gb.h>

#include "board.h"
#include "sprites.h"
#include "tiles.h"

#define MARGIN (3 * TILE_SIDE)
#define FRAME TILE_SIDE

/* A held direction repeats every 3 frames, so at this speed the board scrolls without a stop. */
#define SLOW_STEP 3
#define FAST_STEP 8
#define FAR (2 * TILE_SIDE)

camera_axis_t camera_x, camera_y;
ms_place_t cursor;

static uint8_t aim(camera_axis_t *axis, int16_t target)
{
    uint8_t before = axis->target;
    if (target < axis->least)
        target = axis->least;
    else if (target > axis->most)
        target = axis->most;
    axis->target = (uint8_t)target;
    return (uint8_t)target != before;
}

static uint8_t follow(camera_axis_t *axis, uint8_t cell)
{
    int16_t most = (uint8_t)(cell * TILE_SIDE) + (CAMERA_BIAS - MARGIN);
    int16_t least = most - (uint8_t)(axis->view - (2 * MARGIN + TILE_SIDE));
    int16_t target = axis->target;
    return aim(axis, target > most ? most : target < least ? least : target);
}

uint8_t camera_follow(void)
{
    sprites_moved = 1;
    return follow(&camera_x, cursor.col) | follow(&camera_y, cursor.row);
}

static void fit(camera_axis_t *axis, uint8_t cells, uint8_t view_cells)
{
    axis->view = view_cells * TILE_SIDE;
    if (cells <= view_cells) {
        axis->least = axis->most = CAMERA_BIAS - (uint8_t)(view_cells - cells) * (TILE_SIDE / 2);
    } else {
        axis->least = CAMERA_BIAS - FRAME;
        axis->most = CAMERA_BIAS + (uint8_t)(cells - view_cells) * TILE_SIDE + FRAME;
    }
}

void camera_jump(void)
{
    camera_x.position = camera_x.target;
    camera_y.position = camera_y.target;
    sprites_moved = 1;
}

void camera_fit(uint8_t view_rows)
{
    fit(&camera_x, ms_width, SCREENWIDTH / TILE_SIDE);
    fit(&camera_y, ms_height, view_rows);
    aim(&camera_x, camera_x.target);
    aim(&camera_y, camera_y.target);
    camera_jump();
}

static void centre(camera_axis_t *axis, uint8_t cell)
{
    aim(axis, (uint8_t)(cell * TILE_SIDE) + (CAMERA_BIAS + TILE_SIDE) - (uint8_t)(axis->view / 2u));
}

void camera_centre(uint8_t view_rows)
{
    camera_fit(view_rows);
    centre(&camera_x, cursor.col);
    centre(&camera_y, cursor.row);
    camera_jump();
}

uint8_t camera_pan(uint8_t direction)
{
    camera_axis_t *axis = direction & (J_LEFT | J_RIGHT) ? &camera_x : &camera_y;
    return aim(axis, axis->target + (direction & (J_LEFT | J_UP) ? -TILE_SIDE : TILE_SIDE));
}

static uint8_t step_for(uint8_t distance)
{
    return distance > FAR ? FAST_STEP : distance > SLOW_STEP ? SLOW_STEP : distance;
}

static uint8_t step_towards(uint8_t position, uint8_t target)
{
    sprites_moved = 1;
    if (position < target)
        return position + step_for(target - position);
    return position - step_for(position - target);
}

void camera_glide(void)
{
    if (camera_x.position != camera_x.target)
        camera_x.position = step_towards(camera_x.position, camera_x.target);
    if (camera_y.position != camera_y.target)
        camera_y.position = step_towards(camera_y.position, camera_y.target);
}

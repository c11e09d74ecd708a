/* All that the game remembers when it is switched off. */
#ifndef STATE_H
#define STATE_H

#include <stdint.h>

#define FULL_HEALTH 5
/* More than the game needs yet, so that a bigger game still reads its old saves. */
#define MOST_ITEMS 64

/* Add new fields at the end. An older save leaves them as a new game has them.
 * Items and rooms are saved by their numbers, so add new ones at the end of their lists too. */
typedef struct {
    uint8_t language;
    uint8_t room, arrival; /* the room, and the object in it where the hero came in */
    uint8_t health;
    uint8_t has[MOST_ITEMS];
} state_t;

extern state_t state;

/* Returns 0 if there is no save. The state is then that of a new game. */
uint8_t state_load(void);
void state_save(void);
/* Starts a new game in the same language. */
void state_reset(void);

#endif

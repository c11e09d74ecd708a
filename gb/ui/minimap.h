/* A picture of the board at half a pixel a cell, with the part in view lit. */
#ifndef MINIMAP_H
#define MINIMAP_H

/* Draws where the camera is heading. It is blank while the whole board is in view. */
void minimap_draw(void);

#endif

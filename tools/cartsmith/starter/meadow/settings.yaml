# templates/settings.h.j2 turns these into C.
speed: 1    # pixels a frame

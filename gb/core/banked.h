/* Marks a function that the cartridge calls from another ROM bank. */
#ifndef MS_BANKED_H
#define MS_BANKED_H

#ifdef __SDCC
#define MS_BANKED __banked
#else
#define MS_BANKED
#endif

#endif

/* GBDK's spellings of SDCC's keywords, and its older names for the integer types. */
#ifndef CARTSMITH_TYPES_H
#define CARTSMITH_TYPES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __SDCC
#define BANKED __banked
#define NONBANKED __nonbanked
#define CRITICAL __critical
#define INTERRUPT __interrupt
#define NAKED __naked
#define OLDCALL __sdcccall(0)
#define SFR __sfr
#define AT(address) __at(address)
#if __SDCC_VERSION_MAJOR == 4 && __SDCC_VERSION_MINOR == 2
/* It calls `SFR AT(0xFFA0)` out of range, and yet makes the right code. */
#pragma disable_warning 182
#endif
#define PRESERVES_REGS(...) __preserves_regs(__VA_ARGS__)
#else /* An editor's C parser is reading. */
#define BANKED
#define NONBANKED
#define CRITICAL
#define INTERRUPT
#define NAKED
#define OLDCALL
#define SFR uint8_t
#define AT(address)
#define PRESERVES_REGS(...)
#endif

#define FALSE 0
#define TRUE 1

typedef int8_t BOOLEAN, BYTE, INT8;
typedef uint8_t UBYTE, UINT8;
typedef int16_t WORD, INT16;
typedef uint16_t UWORD, UINT16;
typedef int32_t INT32;
typedef uint32_t UINT32;

#endif

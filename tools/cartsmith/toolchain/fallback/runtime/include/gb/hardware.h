/* The Game Boy's registers and their bits (Pan Docs), under the names that GBDK gives them. */
#ifndef CARTSMITH_GB_HARDWARE_H
#define CARTSMITH_GB_HARDWARE_H

#include <stdint.h>

#ifdef __SDCC
#define __REGISTER extern volatile __sfr /* The addresses are in registers.s. */
#else                                    /* An editor's C parser is reading. */
#define __REGISTER extern volatile uint8_t
#endif

/* Memory */
#define _VRAM ((uint8_t *)0x8000)
#define _VRAM8000 ((uint8_t *)0x8000)
#define _VRAM8800 ((uint8_t *)0x8800)
#define _VRAM9000 ((uint8_t *)0x9000)
#define _SCRN0 ((uint8_t *)0x9800)
#define _SCRN1 ((uint8_t *)0x9C00)
#define _SRAM ((uint8_t *)0xA000)
#define _RAM ((uint8_t *)0xC000)
#define _RAMBANK ((uint8_t *)0xD000)
#define _OAMRAM ((uint8_t *)0xFE00)
#define _IO ((volatile uint8_t *)0xFF00)
#define _AUD3WAVERAM ((volatile uint8_t *)0xFF30)
#define AUD3WAVE ((volatile uint8_t *)0xFF30)
#define _HRAM ((volatile uint8_t *)0xFF80)

/* Mapper: write only */
#define rRAMG (*(volatile uint8_t *)0x0000)
#define rROMB0 (*(volatile uint8_t *)0x2000)
#define rROMB1 (*(volatile uint8_t *)0x3000)
#define rRAMB (*(volatile uint8_t *)0x4000)

/* Buttons */
__REGISTER P1_REG;
#define rP1 P1_REG
#define P1F_0 0x01
#define P1F_1 0x02
#define P1F_2 0x04
#define P1F_3 0x08
#define P1F_4 0x10
#define P1F_5 0x20
#define P1F_GET_BTN 0x10
#define P1F_GET_DPAD 0x20
#define P1F_GET_NONE 0x30

/* Serial port */
__REGISTER SB_REG;
__REGISTER SC_REG;
#define rSB SB_REG
#define rSC SC_REG
#define SIOF_CLOCK_EXT 0x00
#define SIOF_CLOCK_INT 0x01
#define SIOF_SPEED_1X 0x00
#define SIOF_SPEED_32X 0x02
#define SIOF_XFER_START 0x80

/* Timer */
__REGISTER DIV_REG;
__REGISTER TIMA_REG;
__REGISTER TMA_REG;
__REGISTER TAC_REG;
#define rDIV DIV_REG
#define rTIMA TIMA_REG
#define rTMA TMA_REG
#define rTAC TAC_REG
#define TACF_4KHZ 0x00
#define TACF_262KHZ 0x01
#define TACF_65KHZ 0x02
#define TACF_16KHZ 0x03
#define TACF_STOP 0x00
#define TACF_START 0x04

/* Interrupts */
__REGISTER IF_REG;
__REGISTER IE_REG;
#define rIF IF_REG
#define rIE IE_REG
#define IEF_VBLANK 0x01
#define IEF_STAT 0x02
#define IEF_TIMER 0x04
#define IEF_SERIAL 0x08
#define IEF_HILO 0x10

/* Sound */
__REGISTER NR10_REG;
__REGISTER NR11_REG;
__REGISTER NR12_REG;
__REGISTER NR13_REG;
__REGISTER NR14_REG;
__REGISTER NR21_REG;
__REGISTER NR22_REG;
__REGISTER NR23_REG;
__REGISTER NR24_REG;
__REGISTER NR30_REG;
__REGISTER NR31_REG;
__REGISTER NR32_REG;
__REGISTER NR33_REG;
__REGISTER NR34_REG;
__REGISTER NR41_REG;
__REGISTER NR42_REG;
__REGISTER NR43_REG;
__REGISTER NR44_REG;
__REGISTER NR50_REG;
__REGISTER NR51_REG;
__REGISTER NR52_REG;
__REGISTER PCM12_REG;
__REGISTER PCM34_REG;
#define rPCM12 PCM12_REG
#define rPCM34 PCM34_REG
#define AUD1SWEEP_UP 0x00
#define AUD1SWEEP_DOWN 0x08
#define AUDLEN_DUTY_12_5 0x00
#define AUDLEN_DUTY_25 0x40
#define AUDLEN_DUTY_50 0x80
#define AUDLEN_DUTY_75 0xC0
#define AUDENV_DOWN 0x00
#define AUDENV_UP 0x08
#define AUDHIGH_LENGTH_OFF 0x00
#define AUDHIGH_LENGTH_ON 0x40
#define AUDHIGH_RESTART 0x80
#define AUD4POLY_WIDTH_15BIT 0x00
#define AUD4POLY_WIDTH_7BIT 0x08
#define AUDVOL_VIN_RIGHT 0x08
#define AUDVOL_VIN_LEFT 0x80
#define AUDTERM_1_RIGHT 0x01
#define AUDTERM_2_RIGHT 0x02
#define AUDTERM_3_RIGHT 0x04
#define AUDTERM_4_RIGHT 0x08
#define AUDTERM_1_LEFT 0x10
#define AUDTERM_2_LEFT 0x20
#define AUDTERM_3_LEFT 0x40
#define AUDTERM_4_LEFT 0x80
#define AUDENA_OFF 0x00
#define AUDENA_ON 0x80
#define AUD1SWEEP_TIME(x) ((x) << 4)
#define AUD1SWEEP_LENGTH(x) (x)
#define AUDLEN_LENGTH(x) (x)
#define AUDENV_VOL(x) ((x) << 4)
#define AUDENV_LENGTH(x) (x)
#define AUDVOL_VOL_LEFT(x) ((x) << 4)
#define AUDVOL_VOL_RIGHT(x) (x)

/* LCD */
__REGISTER LCDC_REG;
__REGISTER STAT_REG;
__REGISTER SCY_REG;
__REGISTER SCX_REG;
__REGISTER LY_REG;
__REGISTER LYC_REG;
__REGISTER DMA_REG;
__REGISTER BGP_REG;
__REGISTER OBP0_REG;
__REGISTER OBP1_REG;
__REGISTER WY_REG;
__REGISTER WX_REG;
#define rLCDC LCDC_REG
#define rSTAT STAT_REG
#define rSCY SCY_REG
#define rSCX SCX_REG
#define rLY LY_REG
#define rLYC LYC_REG
#define rDMA DMA_REG
#define rBGP BGP_REG
#define rOBP0 OBP0_REG
#define rOBP1 OBP1_REG
#define rWY WY_REG
#define rWX WX_REG
#define LCDCF_BGOFF 0x00
#define LCDCF_BGON 0x01
#define LCDCF_OBJOFF 0x00
#define LCDCF_OBJON 0x02
#define LCDCF_OBJ8 0x00
#define LCDCF_OBJ16 0x04
#define LCDCF_BG9800 0x00
#define LCDCF_BG9C00 0x08
#define LCDCF_BG8800 0x00
#define LCDCF_BG8000 0x10
#define LCDCF_WINOFF 0x00
#define LCDCF_WINON 0x20
#define LCDCF_WIN9800 0x00
#define LCDCF_WIN9C00 0x40
#define LCDCF_OFF 0x00
#define LCDCF_ON 0x80
#define STATF_HBL 0x00
#define STATF_VBL 0x01
#define STATF_OAM 0x02
#define STATF_LCD 0x03
#define STATF_BUSY 0x02
#define STATF_LYCF 0x04
#define STATF_MODE00 0x08
#define STATF_MODE01 0x10
#define STATF_MODE10 0x20
#define STATF_LYC 0x40

/* Attributes of sprites and of CGB map entries */
#define OAMF_PALMASK 0x07
#define OAMF_BANK0 0x00
#define OAMF_BANK1 0x08
#define OAMF_PAL0 0x00
#define OAMF_PAL1 0x10
#define OAMF_XFLIP 0x20
#define OAMF_YFLIP 0x40
#define OAMF_PRI 0x80
#define OAMF_CGB_PAL0 0
#define OAMF_CGB_PAL1 1
#define OAMF_CGB_PAL2 2
#define OAMF_CGB_PAL3 3
#define OAMF_CGB_PAL4 4
#define OAMF_CGB_PAL5 5
#define OAMF_CGB_PAL6 6
#define OAMF_CGB_PAL7 7
#define BKGF_BANK0 0x00
#define BKGF_BANK1 0x08
#define BKGF_XFLIP 0x20
#define BKGF_YFLIP 0x40
#define BKGF_PRI 0x80
#define BKGF_CGB_PAL0 0
#define BKGF_CGB_PAL1 1
#define BKGF_CGB_PAL2 2
#define BKGF_CGB_PAL3 3
#define BKGF_CGB_PAL4 4
#define BKGF_CGB_PAL5 5
#define BKGF_CGB_PAL6 6
#define BKGF_CGB_PAL7 7

/* CGB only */
__REGISTER KEY1_REG;
__REGISTER VBK_REG;
__REGISTER HDMA1_REG;
__REGISTER HDMA2_REG;
__REGISTER HDMA3_REG;
__REGISTER HDMA4_REG;
__REGISTER HDMA5_REG;
__REGISTER RP_REG;
__REGISTER BCPS_REG;
__REGISTER BCPD_REG;
__REGISTER OCPS_REG;
__REGISTER OCPD_REG;
__REGISTER SVBK_REG;
#define rKEY1 KEY1_REG
#define rVBK VBK_REG
#define rHDMA1 HDMA1_REG
#define rHDMA2 HDMA2_REG
#define rHDMA3 HDMA3_REG
#define rHDMA4 HDMA4_REG
#define rHDMA5 HDMA5_REG
#define rRP RP_REG
#define rBCPS BCPS_REG
#define rBCPD BCPD_REG
#define rOCPS OCPS_REG
#define rOCPD OCPD_REG
#define rSVBK SVBK_REG
#define KEY1F_PREPARE 0x01
#define KEY1F_DBLSPEED 0x80
#define VBK_BANK_0 0x00
#define VBK_BANK_1 0x01
#define VBK_TILES 0x00
#define VBK_ATTRIBUTES 0x01
#define HDMA5F_MODE_GP 0x00
#define HDMA5F_MODE_HBL 0x80
#define HDMA5F_BUSY 0x80
#define RPF_WRITE_LO 0x00
#define RPF_WRITE_HI 0x01
#define RPF_DATAIN 0x02
#define RPF_ENREAD 0xC0
#define BCPSF_AUTOINC 0x80
#define OCPSF_AUTOINC 0x80

/* The screen, in tiles and in pixels */
#define DEVICE_SCREEN_X_OFFSET 0
#define DEVICE_SCREEN_Y_OFFSET 0
#define DEVICE_SCREEN_WIDTH 20
#define DEVICE_SCREEN_HEIGHT 18
#define DEVICE_SCREEN_BUFFER_WIDTH 32
#define DEVICE_SCREEN_BUFFER_HEIGHT 32
#define DEVICE_SCREEN_MAP_ENTRY_SIZE 1
#define DEVICE_SCREEN_PX_WIDTH 160
#define DEVICE_SCREEN_PX_HEIGHT 144
#define DEVICE_SPRITE_PX_OFFSET_X 8
#define DEVICE_SPRITE_PX_OFFSET_Y 16
#define DEVICE_WINDOW_PX_OFFSET_X 7
#define DEVICE_WINDOW_PX_OFFSET_Y 0

#endif

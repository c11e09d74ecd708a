"""Sound effects: notes or a VGM file in, bytes for <cartsmith/sound.h> out."""

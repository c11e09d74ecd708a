"""The names of a project's files and folders."""

CART_FILES = ("cart.yaml", "gb/cart.yaml")
BUILD_FOLDER = "build"
GENERATED_FOLDER = "generated"
GENERATED_NAME = f"{BUILD_FOLDER}/{GENERATED_FOLDER}"
OBJECTS_FOLDER = "obj"
PROFILES = ("release", "debug")

SOURCE_SUFFIXES = (".c", ".s", ".asm")
# A folder gives these too, in a game that is all RGBDS assembly.
ASSEMBLY_SUFFIXES = (".z80", ".sm83", ".gbz80")
# In the commands of `finish` and of `measure`, these stand for the ROM and the first link's map.
ROM_WORD, MAP_WORD = "{rom}", "{map}"
# In a define, this stands for the name of the source that is being compiled.
STEM = "{stem}"
# The check that a header of the project hides no generated one.
OLD_HEADER = "old-header"

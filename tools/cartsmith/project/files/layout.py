"""The names of a project's files and folders."""

CART_FILES = ("cart.yaml", "gb/cart.yaml")
BUILD_FOLDER = "build"
GENERATED_FOLDER = "generated"
GENERATED_NAME = f"{BUILD_FOLDER}/{GENERATED_FOLDER}"
OBJECTS_FOLDER = "obj"
PROFILES = ("release", "debug")

SOURCE_SUFFIXES = (".c", ".s", ".asm")
# In a define, this stands for the name of the source that is being compiled.
STEM = "{stem}"
# The check that a header of the project hides no generated one.
OLD_HEADER = "old-header"

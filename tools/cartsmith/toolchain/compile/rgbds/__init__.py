"""RGBDS source in the same ROM as the C: rgbasm assembles it, and its object is translated.

dialect       tells RGBDS source from sdasgb's
program       finds RGBDS
rgbasm        runs its assembler
assembler     takes the result through the steps below
options       picks the flags that are rgbasm's
messages      gives each of rgbasm's messages, and of ours, a file and a line
reader        reads rgbasm's object
placement     gives each section a place in one of SDCC's areas
values        arithmetic on addresses that only the link will know
patches       works out the bytes that rgbasm left open, and checks assertions
writer        writes SDCC's object
"""

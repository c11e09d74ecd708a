"""Finds mistakes that link in silence and go wrong at run time. See docs/reference/checks.md.

Reading cart.yaml imports this module, so it holds only names. `run.py` lists the checks.
"""

from cartsmith.toolchain import bank_checks
from cartsmith.toolchain.differences import GBDK_DIFFERENCE

# The names by which cart.yaml silences a whole check. None is a possible name in C.
AT_OVERLAP = "at-overlap"
STACK_ROOM = "stack-room"
HEADER_LACKS = "header-lacks"
PLAIN_HANDLER = "plain-handler"
INTERRUPT_OFF = "interrupt-off"
SRAM_INITIALISED = "sram-initialised"
TOO_MANY_HANDLERS = "too-many-handlers"
PRINTF_ARGUMENTS = "printf-arguments"
PARTLY_OVERRIDDEN = "partly-overridden"
MISSING_LIBRARY = "missing-library"
ROM_HEADER = "rom-header"
SAME_FILE_NAME = "same-file-name"
LINKER_WARNING = "linker-warning"
RGBDS_ASSERT = "rgbds-assert"

CHECKS = (
    *bank_checks.CHECKS,
    AT_OVERLAP,
    STACK_ROOM,
    HEADER_LACKS,
    PLAIN_HANDLER,
    INTERRUPT_OFF,
    SRAM_INITIALISED,
    TOO_MANY_HANDLERS,
    PRINTF_ARGUMENTS,
    GBDK_DIFFERENCE,
    PARTLY_OVERRIDDEN,
    MISSING_LIBRARY,
    ROM_HEADER,
    SAME_FILE_NAME,
    LINKER_WARNING,
    RGBDS_ASSERT,
)

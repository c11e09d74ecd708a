"""The names by which cart.yaml silences a whole check. A hyphen keeps each apart from C's."""

# Mistakes with banks: docs/reference/bank-checks.md.
PLAIN_CALL = "plain-call"
MISSING_BANKED = "missing-banked"
FAR_READ = "far-read"
SELF_SWITCH = "self-switch"
BANKED_HANDLER = "banked-handler"
NO_BANK = "no-bank"
FAR_ARGUMENT = "far-argument"
HANDLER_BANK = "handler-bank"
BANKED_MAIN = "banked-main"
BANK_NUMBER = "bank-number"
MBC2_SWITCH = "mbc2-switch"
BANK_CHECKS = tuple(name for key, name in globals().items() if key.isupper())

# All others: docs/reference/checks.md.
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
GBDK_DIFFERENCE = "gbdk-difference"
CHECKS = tuple(name for key, name in globals().items() if key.isupper() and isinstance(name, str))

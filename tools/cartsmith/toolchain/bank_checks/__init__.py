"""Finds mistakes with banks that link in silence and go wrong at run time. See docs/guide/banks.md.

The symbols of the objects tell which of them could hold a mistake. Only those are read, and only
around the places that use such a symbol, since this runs at every link.
"""

# The names by which cart.yaml silences a whole check. None is a possible name in C.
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
CHECKS = (
    PLAIN_CALL,
    MISSING_BANKED,
    FAR_READ,
    SELF_SWITCH,
    BANKED_HANDLER,
    NO_BANK,
    FAR_ARGUMENT,
    HANDLER_BANK,
    BANKED_MAIN,
    BANK_NUMBER,
    MBC2_SWITCH,
)

"""Building with plain SDCC: the runtime that replaces GBDK's, and what differs."""

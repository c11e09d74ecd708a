"""`kind: text`."""

KINDS = ()

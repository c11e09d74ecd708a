"""`kind: table`."""

KINDS = ()

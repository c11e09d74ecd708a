"""`kind: world`."""

KINDS = ()

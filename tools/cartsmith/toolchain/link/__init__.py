"""Objects in, ROMs out: libraries, the linker, and the errors that stop a link."""

"""A toolchain's programs: where they are, how to run them, and what they print."""

"""Spares the compiler what it has already done: whole files, and the functions of edited ones."""

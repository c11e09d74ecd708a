"""Works out what a ROM's bytes mean in its source. No build does this: a console asks for it."""

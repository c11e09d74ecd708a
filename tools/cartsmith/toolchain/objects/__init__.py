"""What object files hold, and where the linker puts it. No program runs here."""

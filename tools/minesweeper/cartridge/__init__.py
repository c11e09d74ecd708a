"""The built ROM, played by its buttons in an emulator."""

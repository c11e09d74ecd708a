"""What the consoles and their buttons are called."""

from typing import Literal, get_args

Model = Literal["dmg", "cgb", "gba"]
# In the order of their bits in GBDK's joypad().
Button = Literal["right", "left", "up", "down", "a", "b", "select", "start"]
BUTTONS: tuple[Button, ...] = get_args(Button)

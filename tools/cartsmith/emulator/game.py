"""What is to be played: the ROMs of one game, whether a project built them or not."""

from dataclasses import dataclass

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.names import Model
from cartsmith.rom import Target

# The targets that each model runs, the likeliest to ship first.
TARGETS_OF: dict[Model, tuple[Target, ...]] = {
    "dmg": (Target.DUAL, Target.DMG),
    "cgb": (Target.DUAL, Target.CGB, Target.DMG),
    "gba": (Target.DUAL, Target.CGB, Target.DMG),
}


@dataclass(frozen=True)
class Game:
    """`silence` is cart.yaml's, and so also has names that only the build knows."""

    cartridges: tuple[Cartridge, ...]
    silence: tuple[str, ...] = ()
    variant: str = ""

    @property
    def models(self) -> list[Model]:
        """Those that the game is made for, the slower first."""
        targets = {cartridge.target for cartridge in self.cartridges}
        unsuited: dict[Model, Target] = {"dmg": Target.CGB, "cgb": Target.DMG}
        return [model for model, other in unsuited.items() if targets != {other}]

    def cartridge_for(self, model: Model) -> Cartridge:
        """The one that a test would take, so that a recording means the same everywhere."""
        for target in TARGETS_OF[model]:
            for cartridge in self.cartridges:
                if cartridge.target is target:
                    return cartridge
        file = self.cartridges[0].path
        raise CartsmithError("it runs only on a CGB", file=file, hint="add --model cgb")

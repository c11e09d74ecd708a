"""What is to be played: the ROMs of one game, whether a project built them or not."""

from dataclasses import dataclass

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.names import Check, Model
from cartsmith.rom import Target


@dataclass(frozen=True)
class Game:
    """`silence` is cart.yaml's, and so also has names that only the build knows."""

    cartridges: tuple[Cartridge, ...]
    silence: tuple[str, ...] = ()

    @property
    def allowed(self) -> list[str]:
        return checks_among(self.silence)

    @property
    def models(self) -> list[Model]:
        """Those that the game is made for, the slower first."""
        targets = {cartridge.target for cartridge in self.cartridges}
        unsuited: dict[Model, Target] = {"dmg": Target.CGB, "cgb": Target.DMG}
        return [model for model, other in unsuited.items() if targets != {other}]

    def cartridge_for(self, model: Model) -> Cartridge:
        """The first that the console runs."""
        for cartridge in self.cartridges:
            if model != "dmg" or cartridge.target is not Target.CGB:
                return cartridge
        file = self.cartridges[0].path
        raise CartsmithError("it runs only on a CGB", file=file, hint="add --model cgb")


def checks_among(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if name in list(Check)]

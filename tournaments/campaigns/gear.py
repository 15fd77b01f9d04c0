"""A knight's horse, lance and shield, as the scene and the herald know them. No rule reads them."""

from dataclasses import dataclass

from django.db import models

GEAR_NAME_LENGTH = 30


class Coat(models.TextChoices):
    """Each is painted in static/css/scene.css, under its value."""

    WHITE = "white"
    GREY = "grey"
    BLACK = "black"
    BAY = "bay", "Bay: brown, with a black mane"
    CHESTNUT = "chestnut", "Chestnut: red-brown"
    DUN = "dun", "Dun: sandy, with a black mane"
    PALOMINO = "palomino", "Palomino: gold, with a white mane"


@dataclass(frozen=True)
class Gear:
    horse_name: str = ""
    coat: str = ""
    lance_name: str = ""
    shield_name: str = ""

    def sentence(self, knight: str) -> str:
        """Empty where nothing has a name."""
        named = {"lance": self.lance_name, "shield": self.shield_name}
        borne = " and ".join(f"the {thing} {name}" for thing, name in named.items() if name)
        deeds = ", and ".join(
            filter(None, [self.horse_name and f"rides {self.horse_name}", borne and f"bears {borne}"])
        )
        return deeds and f"{knight} {deeds}."


GEAR_FIELDS = tuple(Gear.__dataclass_fields__)


class Geared(models.Model):
    horse_name = models.CharField(max_length=GEAR_NAME_LENGTH, blank=True)
    coat = models.CharField(max_length=10, choices=Coat, blank=True)
    lance_name = models.CharField(max_length=GEAR_NAME_LENGTH, blank=True)
    shield_name = models.CharField(max_length=GEAR_NAME_LENGTH, blank=True)

    class Meta:
        abstract = True

    @property
    def gear(self) -> Gear:
        return Gear(self.horse_name, self.coat, self.lance_name, self.shield_name)

"""The states that one knight can be in during a bout of Chainmail Revisited, and how a ride moves them on."""

from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from rules.odds.clash import Stance
from rules.odds.wounds import Ladder, damages, stays_awake
from rules.revisited import Revisited, lance_can_break
from rules.sheet import Helm, Sheet

# The two states in which a knight rides no more follow all the others.
UNCONSCIOUS, DEAD = -2, -1


class Plight(NamedTuple):
    stance: Stance
    helm: Helm
    hp: int


def kits(ruleset: Revisited, sheet: Sheet, opponent: Sheet) -> list[tuple[Stance, Helm]]:
    lances = dict.fromkeys([sheet.lance_bonus, 0 if lance_can_break(sheet, opponent) else sheet.lance_bonus])
    helms = [Helm.FRAGILE, Helm.NONE] if sheet.helm == Helm.FRAGILE else [sheet.helm]
    return [
        (Stance(lance, forced), helm)
        for lance, forced, helm in product(lances, (False, True)[: 1 + ruleset.forced_seat], helms)
        # Whatever forces the seat has cost this knight the lance or the helm.
        if not (forced and lance and helm == Helm.FRAGILE)
    ]


class Rider:
    """`moves[unhorsed, helm struck x lance broken, plight, next plight]` holds the chances of one ride."""

    def __init__(self, ruleset: Revisited, sheet: Sheet, opponent: Sheet, ladder: Ladder, rungs: list[int]) -> None:
        self.sheet = sheet
        self.plights = [Plight(stance, helm, hp) for stance, helm in kits(ruleset, sheet, opponent) for hp in rungs]
        self.count = len(self.plights)
        index = {plight: number for number, plight in enumerate(self.plights)}
        self.stances: dict[Stance, slice] = {}
        for stance, group in groupby(self.plights, lambda plight: plight.stance):
            numbers = [index[plight] for plight in group]
            self.stances[stance] = slice(numbers[0], numbers[-1] + 1)

        unhurt, hurt = np.zeros((2, 2, 4, self.count, self.count + 2))
        awake, breakable = stays_awake(sheet), lance_can_break(sheet, opponent)
        for unhorsed, struck, broken in product((False, True), repeat=3):
            fate = int(unhorsed), 2 * struck + broken
            for number, (stance, helm, hp) in enumerate(self.plights):
                next_stance = Stance(
                    0 if broken and breakable else stance.lance_bonus, ruleset.forced_seat and (struck or broken)
                )
                next_helm = Helm.NONE if struck and helm == Helm.FRAGILE else helm
                if (next_stance, next_helm, hp) not in index:
                    continue
                row = hurt[fate][number]
                for damage, chance in damages(ruleset, sheet, helm, unhorsed, struck).items():
                    if damage == 0:
                        unhurt[fate][number, index[Plight(next_stance, next_helm, hp)]] += chance
                    elif damage is None or damage >= hp:
                        row[DEAD if damage is None and ruleset.deadly else UNCONSCIOUS] += chance
                    else:
                        row[UNCONSCIOUS] += chance * (1 - awake)
                        for rung, share in ladder.footing(hp - damage, rungs):
                            row[index[Plight(next_stance, next_helm, rung)] if rung else UNCONSCIOUS] += (
                                chance * awake * share
                            )
        self.moves = unhurt + hurt
        self.moves_until_hurt = unhurt
        self.moves_until_hurt[..., UNCONSCIOUS] = hurt.sum(axis=-1)

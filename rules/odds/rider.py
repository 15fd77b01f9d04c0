"""The states that one knight can be in during a bout of Chainmail Revisited, and how a ride moves them on."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from rules.odds.clash import Stance
from rules.odds.ladder import Ladder
from rules.odds.wounds import damages, stays_awake
from rules.revisited import Revisited, lance_can_break
from rules.sheet import Helm, Sheet

# The two states in which a knight rides no more follow all the others.
UNCONSCIOUS, DEAD = -2, -1
EITHER = (False, True)


class Kit(NamedTuple):
    stance: Stance
    helm: Helm


def ladders_by_helm(ruleset: Revisited, sheet: Sheet, caution: float, ties: float) -> dict[Helm, Ladder]:
    """A ladder for each helm that the knight can come to wear, ending with the one that lasts."""
    helms = (Helm.FRAGILE, Helm.NONE) if sheet.helm == Helm.FRAGILE else (sheet.helm,)
    return {helm: Ladder(ruleset, sheet, helm, caution, ties) for helm in helms}


def rungs_by_kit(
    ruleset: Revisited, sheet: Sheet, opponent: Sheet, ladders: dict[Helm, Ladder], most: int
) -> dict[Kit, int]:
    """Each kit that the knight can come to have, and how many rungs it gets when none may have more than `most`.

    A lance or helm that can break seldom lasts until a knight is badly hurt, so it gives up rungs sooner.
    """
    lances = [sheet.lance_bonus, 0] if sheet.lance_bonus and lance_can_break(sheet, opponent) else [sheet.lance_bonus]
    seats = EITHER if ruleset.forced_seat else (False,)
    return {
        Kit(Stance(lance, forced), helm): min(
            len(ladders[helm].rungs), (2 * most + 1) // 3 if lance != lances[-1] or helm == Helm.FRAGILE else most
        )
        for lance, forced, helm in product(lances, seats, ladders)
        # Whatever forces the seat breaks the lance or shatters a fragile helm.
        if not (forced and lance and helm == Helm.FRAGILE)
    }


class RiderStates:
    """A knight's states: each kit, on each of its rungs. A kit's first state has the present hit points.

    `moves[unhorsed, helm struck x hard blow, state, next state]` holds the chances of one ride.
    """

    def __init__(
        self, ruleset: Revisited, sheet: Sheet, opponent: Sheet, ladders: dict[Helm, Ladder], sizes: dict[Kit, int]
    ) -> None:
        self.sheet, self.count = sheet, 0
        self.kits: dict[Kit, slice] = {}
        self.stances: dict[Stance, slice] = {}
        for kit, size in sizes.items():
            self.kits[kit] = slice(self.count, self.count + size)
            self.count += size
            self.stances[kit.stance] = slice(self.stances.get(kit.stance, self.kits[kit]).start, self.count)

        blends = {kit: ladders[kit.helm].blends(size) for kit, size in sizes.items()}
        unhurt, hurt = np.zeros((2, 2, 4, self.count, self.count + 2))
        awake = stays_awake(sheet)
        for kit, unhorsed, struck, hard in product(sizes, EITHER, EITHER, EITHER):
            broken = hard and lance_can_break(replace(sheet, lance_bonus=kit.stance.lance_bonus), opponent)
            after = Kit(
                Stance(0 if broken else kit.stance.lance_bonus, ruleset.forced_seat and (struck or broken)),
                Helm.NONE if struck and kit.helm == Helm.FRAGILE else kit.helm,
            )
            if after not in sizes:
                continue  # No blow leads there.
            fate, blend = (int(unhorsed), 2 * struck + hard), blends[after]
            wounds = damages(ruleset, sheet, kit.helm, unhorsed, struck).items()
            for state, hp in enumerate(ladders[kit.helm].rungs[: sizes[kit]], self.kits[kit].start):
                to_hurt = hurt[fate][state]
                for damage, chance in wounds:
                    if damage == 0:
                        unhurt[fate][state, self.kits[after]] = chance * blend[hp - 1]
                    elif damage is None or damage >= hp:
                        to_hurt[DEAD if damage is None and ruleset.deadly else UNCONSCIOUS] += chance
                    else:
                        to_hurt[UNCONSCIOUS] += chance * (1 - awake)
                        to_hurt[self.kits[after]] += chance * awake * blend[hp - damage - 1]
        self.moves = unhurt + hurt
        # The same ride, if any wound ended the bout: the chance of such an end is the chance of an injury.
        self.moves_until_hurt = unhurt
        self.moves_until_hurt[..., UNCONSCIOUS] = hurt.sum(axis=-1)

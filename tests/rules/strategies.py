from dataclasses import replace

from hypothesis import strategies as st

from rules.rulesets import RULESETS
from rules.sheet import RANGES, Helm, LanceSkill, Sheet


@st.composite
def sheets(draw):
    numbers = {name: draw(st.integers(*limits)) for name, limits in RANGES.items()}
    sheet = Sheet(
        "Knight",
        helm=draw(st.sampled_from(Helm)),
        warrior=draw(st.booleans()),
        lance_skill=draw(st.sampled_from(LanceSkill)),
        **numbers,
    )
    return replace(sheet, hp=draw(st.integers(1, sheet.max_hp)))


@st.composite
def rulesets(draw):
    kind = draw(st.sampled_from(list(RULESETS.values())))
    limits = {option.name: option.metadata.get("range") for option in kind.plain_options()}
    return kind(**{name: draw(st.integers(*span) if span else st.booleans()) for name, span in limits.items()})

"""What marks a backup. docs/backups.md defines the format, and every version ever written must stay readable."""

FORMAT = "jousting-campaign"
VERSION = 2

# What version 1 must hold. Spelt out, so that a figure or option added later takes its default in old files.
FIGURES = (
    *("level", "max_hp", "hp", "constitution", "lance_bonus", "shield_bonus", "helm"),
    *("warrior", "strength", "exceptional", "dexterity", "armor_class", "lance_skill"),
)
OPTIONS = {
    "revisited": ("falls_to_lose", "deadly", "max_lance_damage", "forced_seat"),
    "birthright": ("falls_to_lose", "modified_checks"),
}
# Who entered a pick, where it was not a guest.
BY_A_DM = "dm"

import io

from bs4 import BeautifulSoup

from tests.cast import Actor, new_dm


class Desk(Actor):
    """A DM at the import pages of a campaign of their own."""

    def __init__(self, name):
        dm = new_dm(name)
        super().__init__(dm.campaign)
        self.client = dm.client

    def preview(self, roster):
        sent = {"cells": roster} if isinstance(roster, str) else {"file": io.BytesIO(roster)}
        return BeautifulSoup(self.post("roster-import", **sent).content, "html.parser")

    def confirm(self, preview, **choices):
        previewed = preview.select_one("[name=previewed]")["value"]
        return self.post("roster-confirm", previewed=previewed, **choices)

    def choices(self, preview):
        """What the preview's form would send, untouched."""
        chosen = {each.parent["name"]: each["value"] for each in preview.select("#next option[selected]")}
        inputs = preview.select("#next input:is([type=hidden], [checked])")
        return chosen | {each["name"]: each.get("value", "on" if each.has_attr("checked") else "") for each in inputs}

    def accept(self, preview, **changed):
        return self.post("roster-confirm", **self.choices(preview) | changed)

    def imports(self, roster, **changed):
        preview = self.preview(roster)
        if "take_out_dexterity" not in self.choices(preview):
            changed = {"take_out_dexterity": True} | changed
        assert self.accept(preview, **changed).status_code == 302

    def edit(self, name, **figures):
        knight = self.campaign.knights.get(name=name, on_roster=True)
        knight.figures |= figures
        knight.save()

    def sheet(self, name):
        return self.campaign.knights.get(name=name).sheet

    def knights(self):
        return [(knight.sheet, knight.arms, knight.played_by) for knight in self.campaign.knights.all()]

"""What a site shows of a campaign, as plain data with no database id in it. A release records this of its fixtures."""

from tournaments.core.live import Moment
from tournaments.wagers.purses import purses


def shown(dm, guest):
    campaign, readers = dm.campaign, {"dm": dm, "guest": guest}
    opened = campaign.tournaments.exclude(opened_at=None)

    def downloads(route, row):
        answers = {who: reader.get(route, row.pk) for who, reader in readers.items()}
        return {who: answer.json() if answer.status_code == 200 else None for who, answer in answers.items()}

    return {
        "exports": {each.name: downloads("export", each) for each in opened},
        "records": [downloads("record", bout) for bout in campaign.bouts.order_by("pk")],
        "sheets": [
            knight.sheet.to_data() | {"arms": knight.arms, "seat": knight.guest and knight.guest.name}
            for knight in campaign.knights.order_by("pk")
        ],
        "purses": {each.name: {purse.guest.name: purse.gold for purse in purses(each, Moment())} for each in opened},
        "tallies": {
            who: {row["name"]: [row["wins"], row["losses"]] for row in reader.get("fame").context["records"]}
            for who, reader in readers.items()
        },
    }

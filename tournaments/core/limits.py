"""The site's limits, each well above real use. docs/hosting.md lists them."""

import re

MEGABYTE = 1024 * 1024

NAME_LENGTH = 60
KNOWN_AS_LENGTH = 80
TAUNT_LENGTH = 200
LINE_LENGTH = 280
NOTES_LENGTH = 1000
COIN_LENGTH = 16
PRIZES = 16
LARGEST_SUM = 10_000_000
CAMPAIGNS_PER_DM = 50
GUESTS_PER_CAMPAIGN = 1000
KNIGHTS_PER_CAMPAIGN = 5000
KNIGHTS_PER_GUEST = 12
DEVICES_PER_GUEST = 50
CLAIMS_PER_CAMPAIGN = 50
TOURNEYS_PER_CAMPAIGN = 1000
HOUSE_RULES_PER_CAMPAIGN = 20
OPEN_BOUTS_PER_CAMPAIGN = 200
OPEN_PRACTICE_PER_GUEST = 5
# In seconds.
SHORTEST_CLOCK, LONGEST_CLOCK = 30, 3 * 24 * 3600
STREAMS_PER_DEVICE = 12
REQUEST_BYTES = 2 * MEGABYTE
HOUSE_RULES_BYTES = 64 * 1024
BACKUP_BYTES = 100 * MEGABYTE
IMPORT_BYTES = 20 * MEGABYTE
_BY_PAGE = {"/restore/": BACKUP_BYTES, r"/c/\d+/knights/(\d+/)?import/": IMPORT_BYTES}


def request_bytes(path: str) -> int:
    # The form around the files takes a little room too.
    uploads = (most + MEGABYTE // 16 for page, most in _BY_PAGE.items() if re.fullmatch(page, path))
    return next(uploads, REQUEST_BYTES)

"""The site's limits, each well above real use. docs/hosting.md lists them."""

MEGABYTE = 1024 * 1024

NAME_LENGTH = 60
LINE_LENGTH = 280
CAMPAIGNS_PER_DM = 50
GUESTS_PER_CAMPAIGN = 1000
KNIGHTS_PER_CAMPAIGN = 5000
KNIGHTS_PER_GUEST = 12
CLAIMS_PER_CAMPAIGN = 50
TOURNEYS_PER_CAMPAIGN = 1000
OPEN_BOUTS_PER_CAMPAIGN = 200
OPEN_PRACTICE_PER_GUEST = 5
STREAMS_PER_DEVICE = 12
REQUEST_BYTES = 2 * MEGABYTE
BACKUP_BYTES = 100 * MEGABYTE


def request_bytes(path: str) -> int:
    # The form around a backup takes a little room too.
    return BACKUP_BYTES + MEGABYTE // 16 if path == "/restore/" else REQUEST_BYTES

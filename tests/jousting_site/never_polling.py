"""The `jousting` command with its slow poll put off for good. Each worker runs the top of this file again."""

import django

from jousting_site.command import main

django.setup()

from jousting_site.live import listener  # noqa: E402

assert listener.POLL_SECONDS
listener.POLL_SECONDS = 10**6

if __name__ == "__main__":
    main()

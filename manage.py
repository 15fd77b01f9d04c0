#!/usr/bin/env python
"""The `jousting` command, from a checkout."""

import sys

from jousting_site.command import manage

if __name__ == "__main__":
    manage(sys.argv)

"""The `jousting` command, where no script is installed for it."""

from jousting_site.command import main

main()

"""The `jousting` command: it serves the site, or runs the management command that it is given."""

import os
import sys

from django.core.management import execute_from_command_line


def manage(arguments: list[str]) -> None:
    # The odds use small matrices, on which BLAS threads only take cores from the site. numpy reads this on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jousting_site.settings")
    execute_from_command_line(arguments)


def main() -> None:
    manage(sys.argv if sys.argv[1:] else [*sys.argv, "serve"])

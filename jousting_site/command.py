"""The `jousting` command: it serves the site, or runs the management command that it is given."""

import os
import sys

HELP = """\
Jousting tournaments for a tabletop D&D group, played on the players' own phones.

  jousting                         set the site up, serve it, and open it in the browser
  jousting backup [FILE]           copy the SQLite database, even during play
  jousting changepassword NAME     give a DM a new password
  jousting import_knights FILE     read a roster from a spreadsheet
  jousting restore FILE            put such a copy back, while the site is stopped
  jousting restore_campaign FILE   restore a campaign's backup, of any size
  jousting simulate_tournament     ride a tourney of generated knights
  jousting help COMMAND            explain one command
  jousting help --commands         list every command, Django's included

Settings come from the environment, and all are optional:

  HOST, PORT      where to listen; by default, port 8000 or the next that is free, on every network
  JOUSTING_DATA   the folder for the database, its backups and the secret key
  JOUSTING_URL    the public address, when a proxy stands in front
  DATABASE_URL    a PostgreSQL database to use in place of SQLite
  WORKERS         how many processes serve, on PostgreSQL"""


def manage(arguments: list[str]) -> None:
    # Here, because the solver's process imports this module, and has no use for Django.
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    # The odds use small matrices, on which BLAS threads only take cores from the site. numpy reads this on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jousting_site.settings")
    try:
        execute_from_command_line(arguments)
    except DatabaseError as error:
        if "--traceback" in arguments:
            raise
        cause = " ".join(str(error).partition("\n")[0].split())
        raise SystemExit(f"Cannot use the database: {cause}. Check JOUSTING_DATA and DATABASE_URL.") from error
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def main() -> None:
    if sys.argv[1:] in (["help"], ["--help"], ["-h"]):
        print(HELP)
    else:
        manage(sys.argv if sys.argv[1:] else [*sys.argv, "serve"])

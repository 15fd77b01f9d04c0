import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from jousting_site import environment


class Command(BaseCommand):
    help = "Serve the site, and restart when its files change. Django's own runserver cannot carry live streams."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addrport", nargs="?", default="", help="a port, or host:port")
        parser.add_argument("--noreload", action="store_true", help="do not restart when files change")

    def handle(self, *args: Any, addrport: str, noreload: bool, **options: Any) -> None:
        host, _, port = addrport.rpartition(":")
        os.environ["HOST"] = host.strip("[]") or environment.text("HOST") or "127.0.0.1"
        os.environ["PORT"] = port or environment.text("PORT")
        call_command("serve", reload=not noreload)

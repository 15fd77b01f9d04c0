"""server.py uses uvicorn's supervisors, which are not public. test_postgres.py tries the other one."""

from contextlib import suppress

import httpx
import pytest

from tests.jousting_site.host import JOUSTING, own_site
from tests.wire import eventually


@pytest.mark.long
def test_a_changed_style_is_served_with_no_restart_by_hand(tmp_path):
    (style := tmp_path / "static/probe.css").parent.mkdir()
    style.write_text("/* old */")
    settings = {"DJANGO_SETTINGS_MODULE": "tests.jousting_site.reloading_settings", "ASSETS": str(tmp_path)}
    with own_site(tmp_path / "data", (*JOUSTING, "serve", "--reload"), **settings) as site:

        def served():
            with suppress(httpx.TransportError):
                return httpx.get(f"{site.url}/static/probe.css", trust_env=False).text

        assert served() == "/* old */"
        style.write_text("/* changed */")
        eventually(lambda: served() == "/* changed */")
        site.stop()
        assert "Traceback" not in site.output, site.output

import pytest

from tests.jousting_site.host import casts_site, own_site


@pytest.fixture
def site(transactional_db):
    """The real server, on the database that `cast` uses."""
    with casts_site() as running:
        yield running
    assert "Traceback" not in running.output, running.output


@pytest.fixture
def new_site(tmp_path):
    """A site that has never been started. Its data folder is `tmp_path / "data"`."""
    site = own_site(tmp_path / "data")
    yield site
    if hasattr(site, "process"):
        site.kill()

import pytest


@pytest.fixture
def discord(cast, clock, worker, services):
    services.connect_discord(cast.dm, worker)
    return services


@pytest.fixture
def phone(cast, clock, worker, services):
    """Anna's."""
    return services.subscribe(cast.anna, worker)

import pytest

from tests.support.server import running_server


@pytest.fixture(scope="session")
def stub():
    with running_server() as server:
        yield server.stub()

import pytest

from tests.s3.writer import FIRST, POLICY, key
from tests.support.bucket import credentials, running_bucket
from tests.support.server import S3_GATE, running_server


@pytest.fixture
def bucket():
    """It has version 0 of bi/t."""
    with running_bucket() as running:
        running.objects[key(0)] = FIRST.encode()
        yield running


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "policy.yaml").write_text(POLICY)
    return f"--policy={tmp_path}/policy.yaml"


@pytest.fixture
def start_gate(bucket):
    return lambda *flags: running_server(*flags, binary=S3_GATE, env=credentials(bucket.url))


@pytest.fixture
def gate(start_gate, policy):
    with start_gate(policy) as running:
        yield running

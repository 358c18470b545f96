import os
import signal
import subprocess
import sys

import pytest

from tests.s3.writer import APPEND, FORBIDDEN, key
from tests.support.bucket import credentials, running_bucket
from tests.support.server import CLI

# As deltalake sends it.
COMMITS = f"""
import http.client, os, sys
for text in sys.argv[1:]:
    link = http.client.HTTPConnection(os.environ["AWS_PROXY_URL"].removeprefix("http://"))
    link.request("PUT", os.environ["AWS_ENDPOINT_URL"] + "/lake/{key(1)}", text)
    print(link.getresponse().status)
"""


@pytest.fixture
def start(bucket, policy):
    def started(*job, flags=()):
        env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [CLI, "run", policy, *flags, "--", *job]
        return subprocess.Popen(command, env=env | credentials(bucket.url), text=True, **pipes)

    return started


def ended(process, text=""):
    out, errors = process.communicate(text, timeout=120)
    return process.returncode, out, errors


def test_it_says_how_many_commits_it_checked(start):
    code, out, errors = ended(start(sys.executable, "-c", COMMITS, FORBIDDEN, APPEND))
    assert (code, out) == (0, "400\n200\n")
    assert errors.endswith("delta-policy: checked 2 commits: 1 allowed, 1 denied.\n")


def test_a_job_that_made_no_commit_through_it_is_not_called_checked(start):
    code, _, errors = ended(start("true"))
    assert code == 0 and "checked 0 commits" in errors and "was not checked" in errors
    assert ended(start("true", flags=["--require-commit"]))[0] == 1


def test_the_job_has_its_own_input_arguments_and_exit_code(start):
    job = "sh", "-c", 'cat; echo "$@"; exit 7', "sh", "--", "--policy=", "--help"
    assert ended(start(*job), "typed\n")[:2] == (7, "typed\n-- --policy= --help\n")
    assert ended(start("sh", "-c", "kill -PIPE $$"))[0] == 128 + signal.SIGPIPE
    assert ended(start("no-such-program"))[0] == 127
    assert ended(start())[0] == ended(start("true", flags=["--mode=lax"]))[0] == 2


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_a_signal_reaches_the_job_and_the_gate_outlasts_it(start, name):
    waits = (
        f"import signal; taken = [signal.SIG{name}]"
        "\nsignal.pthread_sigmask(signal.SIG_BLOCK, taken)"
        "\nprint(flush=True); signal.sigwait(taken)"
    )
    process = start(sys.executable, "-c", waits + COMMITS, APPEND)
    process.stdout.readline()
    process.send_signal(getattr(signal, "SIG" + name))
    assert ended(process)[:2] == (0, "200\n")


def test_the_jobs_other_traffic_is_left_alone(start):
    with running_bucket() as other:
        fetch = f"import urllib.request as r; print(r.urlopen('{other.url}/lake').status)"
        assert ended(start(sys.executable, "-c", fetch))[:2] == (0, "200\n")

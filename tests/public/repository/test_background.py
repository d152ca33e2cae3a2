"""Work on a second core gives what it would have given on the first."""

import subprocess
import sys
import time

import pytest

from publisher.public.repository.background import meanwhile

# In a process of its own, since the tests' process may have threads, and would then not fork.
PROGRAM = """
import os, signal, time
from publisher.public.repository.background import in_background, on_both_cores
parent = os.getpid()
def elsewhere(): return os.getpid() != parent
def killed(): return os.kill(os.getpid(), signal.SIGKILL) if elsewhere() else ["a fault"]
def failing(): raise KeyError("here" if not elsewhere() else "there")
def endless(): time.sleep(600)
for work in (elsewhere, killed, failing):
    with in_background(work) as result:
        try:
            print(result())
        except KeyError as error:
            print(error)
with in_background(endless):
    print("left")
for size in (5, 6):
    print(on_both_cores(lambda one: (one, elsewhere()), "abcde", from_size=size)[1:3])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_lost_result_is_never_taken_for_an_empty_one_and_no_process_is_left():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=60)
    halves = ["[('b', False), ('c', True)]", "[('b', False), ('c', False)]"]
    assert done.stdout.splitlines() == ["True", "['a fault']", "'here'", "left", *halves]


def test_what_is_prepared_meanwhile_is_done_when_the_block_ends_and_its_failure_is_silent(capfd):
    done = []

    def prepare():
        time.sleep(0.05)
        done.append(True)
        raise ValueError("a record's value")

    with meanwhile(prepare):
        pass
    assert (done, capfd.readouterr().err) == ([True], "")

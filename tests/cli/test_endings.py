"""However a command ends, its status says so truly, and it leaves nothing running."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from balance.study.rulebook import find_rule

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals and devices as a Unix terminal has them")
BALANCE = [sys.executable, "-m", "balance"]
FAILING = 'trials = 500\n[[variant]]\nrule = "single"\n[[check]]\nname = "never"\nmetric = "p_hit"\nat_most = 0'


def into(output, *words):
    done = subprocess.run([*BALANCE, *words], stdout=output, stderr=subprocess.PIPE, text=True, timeout=60)
    return done.returncode, done.stderr


@pytest.mark.parametrize("name", ["check", "rules"])
def test_a_closed_pipe_is_no_verdict(study, command, name):
    path = study(FAILING)
    assert command("check", path)[0] == 1
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        ending = into(closed, name, *[path] * (name == "check"))
    assert ending == (3, "error: the output was closed before all of it was written\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_no_verdict():
    with Path("/dev/full").open("w") as full:
        assert into(full, "rules", "burst") == (3, "error: No space left on device\n")


def test_output_that_was_never_open_is_no_crash():
    done = subprocess.run([*BALANCE, "rules"], stderr=subprocess.PIPE, text=True, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (3, "error: the output was closed before all of it was written\n")


def test_a_report_that_fills_the_disk_names_its_file(command, study, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    path = study(FAILING)
    monkeypatch.setattr(Path, "write_bytes", full)
    status, _, message = command("report", path, "--out", tmp_path / "out", "--format", "csv")
    assert status == 3
    assert f"error: {tmp_path / 'out/study.csv'}: No space left on device" in message


def test_a_report_with_nothing_to_check_says_so(command, study, tmp_path):
    path = study(FAILING.partition("[[check]]")[0])
    status, _, message = command("report", path, "--out", tmp_path / "out", "--format", "csv", "--check")
    assert (status, "no [[check]] to run" in message) == (0, True)


def test_new_leaves_no_half_file_on_a_full_disk(command, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert command("new", tmp_path / "mine") == (3, "", f"error: {tmp_path / 'mine.toml'}: No space left on device\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyError("oops"), "unexpected KeyError: 'oops'"),
        (SystemExit(0), "ended the program"),
        (MemoryError(), "memory"),
        (OSError("s.pdf could not be made"), "error: s.pdf could not be made\n"),
    ],
)
def test_any_other_failure_has_a_message_and_status_3(command, monkeypatch, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(find_rule("single").source, "resolve", fail)
    status, out, err = command("compare", "single", "--trials", 10, "--workers", 1)
    assert (status, out) == (3, "")
    assert message in err


def as_in_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def long_report(study, out):
    """The process and its workers, once they are at work. Afterwards none may be left, and nothing written."""
    path = study('trials = 200_000_000\n[[variant]]\nrule = "sweep"\ntargets = 9')
    words = [*BALANCE, "report", path, "--workers", "2", "--out", out]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as process:

        def workers():
            children = psutil.Process(process.pid).children()
            busy = [each for each in children if each.cpu_times().user > 0.3]
            return len(busy) == 2 and busy

        try:
            yield process, (started := wait_until(workers))
            wait_until(lambda: not any(map(alive, started)))
        finally:
            process.kill()
    assert not out.exists()


@pytest.mark.parametrize(
    ("send", "status", "message"),
    [
        (lambda process, _: os.killpg(process.pid, signal.SIGINT), 130, "Stopped."),
        (lambda process, _: process.terminate(), 143, "Stopped."),
        (lambda _, workers: workers[0].kill(), 3, "error: a worker process was killed"),
    ],
    ids=["Ctrl-C", "SIGTERM", "a killed worker"],
)
def test_a_stopped_run_ends_cleanly(study, tmp_path, send, status, message):
    with long_report(study, tmp_path / "out") as (process, workers):
        send(process, workers)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == status
    *before, last = said.splitlines()
    assert last.startswith(message)
    assert all(line.startswith(("Rolling", "This will take")) for line in before)


def test_workers_end_when_the_command_is_killed_outright(study, tmp_path):
    with long_report(study, tmp_path / "out") as (process, _):
        process.kill()

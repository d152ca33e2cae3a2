"""Changing a register all at once or not at all, one command at a time.

New content is written under a work folder first. A plan then records the renames that put it in place, and is
deleted when they are done. Whoever finds a plan undoes those renames.
"""

import json
import logging
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from publisher.documents.base import sha256
from publisher.errors import RefusedError
from publisher.public.repository import files

try:
    import fcntl
except ImportError:
    fcntl = None  # type: ignore[assignment]

WORK = ".publish"
# A plan is dated 2001. Git gives a file the time of its checkout, so one that comes in a pull request is not followed.
_PLAN_TIME = 1_000_000_000
_MAY_WAIT = ContextVar("may_wait", default=True)

Tree = Mapping[str, bytes | Path]  # a Path is a file in the register that is kept as it is
Changes = Mapping[str, bytes | Tree | None]  # by path: a file, a whole folder, or nothing


@contextmanager
def locked(folder: Path, what: str = "this register") -> Iterator[None]:
    """Wait for any other command in this folder. The lock puts no file there, and ends with its process.

    Whoever holds it must ask no question, or others would wait for the answer too.
    """
    if fcntl is None:  # Windows cannot lock a folder
        from filelock import FileLock, Timeout

        name = sha256(os.fsencode(os.path.normcase(folder.resolve())))
        lock = FileLock(Path(tempfile.gettempdir(), f"publish-{name}.lock"))
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            say_waiting(what)
            held = lock.acquire()
        with held:
            yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say_waiting(what)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def without_waiting() -> Iterator[None]:
    """In this block, a lock that another command holds is refused."""
    token = _MAY_WAIT.set(False)
    try:
        yield
    finally:
        _MAY_WAIT.reset(token)


def say_waiting(what: str) -> None:
    """The command line prints this. A program that wants it listens to the logger `publisher`."""
    if not _MAY_WAIT.get():
        raise RefusedError(f"Another command is using {what}.")
    logging.getLogger("publisher").info("Waiting for another command that is using %s...", what)


def apply(root: Path, changes: Changes, when_staged: Callable[[], None] = lambda: None) -> None:
    """Make the changes. `when_staged` runs once all is written and nothing is yet in place."""
    work = root / WORK
    try:
        work.mkdir(exist_ok=True)
        renames = []
        # Past whatever an earlier command was not allowed to remove.
        first = max((int(path.suffix[1:]) + 1 for path in work.glob("old.*") if path.suffix[1:].isdecimal()), default=0)
        for number, (path, content) in enumerate(changes.items(), first):
            files.refuse_links(root, path.rpartition("/")[0])
            _make_writable((root / path).parent)
            if os.path.lexists(root / path):
                renames.append((path, f"{WORK}/old.{number}"))
                if (root / path).is_dir():  # moving a folder writes to it
                    _make_writable(root / path)
            if content is not None:
                _stage(work / f"new.{number}", content)
                renames.append((f"{WORK}/new.{number}", path))
        (work / "unfinished").write_text(json.dumps(renames), encoding="utf-8")
        os.utime(work / "unfinished", (_PLAN_TIME, _PLAN_TIME))
        when_staged()
        (work / "unfinished").rename(work / "plan")
        for source, target in renames:
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            (root / source).rename(root / target)
        (work / "plan").unlink()
    finally:
        recover(root)


def recover(root: Path) -> None:
    """Undo what an interrupted command left half done."""
    work, plan = root / WORK, root / WORK / "plan"
    if not os.path.lexists(work):
        return
    foreign = RefusedError(f"{WORK} was not written by a command here. Remove it, then run `publish verify`.")
    if not stat.S_ISDIR(work.lstat().st_mode):
        raise foreign
    if os.path.lexists(plan):
        # Some file systems keep local time, which shifts with the season.
        if not stat.S_ISREG(plan.lstat().st_mode) or abs(plan.lstat().st_mtime - _PLAN_TIME) > 24 * 60 * 60:
            raise foreign
        # A rename was made exactly when its source is gone, also if an earlier undoing was itself cut short.
        for source, target in reversed(json.loads(plan.read_bytes())):
            # Unlike git, an archive can deliver the plan's time.
            if not all(_is_inside(root, path) for path in (source, target)):
                raise foreign
            if not os.path.lexists(root / source) and os.path.lexists(root / target):
                (root / target).rename(root / source)
        plan.unlink()
    _remove(work)


def _is_inside(root: Path, path: str) -> bool:
    place = (root / path).parent.resolve() / Path(path).name
    return place.is_relative_to(root.resolve()) and not {"..", ".git"} & set(Path(path.lower()).parts)


def _stage(target: Path, content: bytes | Tree) -> None:
    if isinstance(content, bytes):
        target.write_bytes(content)
        return
    for folder in sorted({path.rpartition("/")[0] for path in content} | {""}):
        (target / folder).mkdir(parents=True, exist_ok=True)
    for path, data in content.items():
        if isinstance(data, bytes):
            with open(f"{target}/{path}", "wb") as file:  # noqa: PTH123 - a Path costs a third as much as the writing
                file.write(data)
            continue
        try:
            os.link(data, f"{target}/{path}")
        except OSError:  # a link is only quicker, and not every file system or owner allows one
            shutil.copyfile(data, target / path)


def _remove(work: Path) -> None:
    """What stays, such as a folder that another user owns, is no part of the register and is in nobody's way."""
    shutil.rmtree(work, ignore_errors=True)
    for folder, inner, names in os.walk(work):
        for name in (*inner, *names):
            _make_writable(Path(folder, name))
    shutil.rmtree(work, ignore_errors=True)


def _make_writable(path: Path) -> None:
    with suppress(OSError):
        mode = path.lstat().st_mode
        needed = stat.S_IRWXU if stat.S_ISDIR(mode) else stat.S_IWUSR
        if mode & needed != needed and not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(mode) | needed)

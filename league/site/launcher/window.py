"""Showing a failure to someone who has no terminal. It loads no library, since one may be what failed."""

import html
import locale
import os
import shutil
import subprocess
import sys
import tempfile
import traceback
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

TITLE = "Trikon"
ERROR_IN_FRONT = 0x10 | 0x10000 | 0x40000
"""MB_ICONERROR, MB_SETFOREGROUND and MB_TOPMOST."""
# Not in the catalogue, which needs Django.
UNEXPECTED = {
    "en": "Trikon could not start (%(reason)s). Install it again; the club's data will be kept.",
    "ru": "Trikon не запустился (%(reason)s). Установите его заново: данные клуба сохранятся.",
}


def user_language() -> str:
    names = [os.environ.get(name, "").strip() for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    chosen = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "ru" if chosen.lower().startswith("ru") else "en"


def run_with_window() -> None:
    """Run `trikon open` with this program's options."""
    for name in ("stdout", "stderr"):
        # pythonw has neither.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    sys.argv[1:1] = ["open"]
    with failures_shown(sys.argv[1:]):
        from league.site.cli import run_program

        run_program()


@contextmanager
def failures_shown(arguments: list[str]) -> Iterator[None]:
    """`--stop` and `--no-browser` are for programs, which a window would hold up."""
    if arguments[:1] != ["open"] or {"--stop", "--no-browser"} & set(arguments) or _has_terminal():
        yield
        return
    try:
        yield
    except SystemExit as ending:
        if isinstance(ending.code, str):
            show_window(ending.code)
        raise
    except Exception as error:
        reason = traceback.format_exception_only(error)[-1].strip()
        show_window(UNEXPECTED[user_language()] % {"reason": reason})
        raise


def _has_terminal() -> bool:
    # On Windows the null device passes for a terminal.
    return sys.stderr is not None and sys.stderr.name != os.devnull and sys.stderr.isatty()


def show_window(sentence: str) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, sentence, TITLE, ERROR_IN_FRONT)
    elif not any(_shows(command) for command in _dialogs(sentence)):
        _show_in_browser(sentence)


def _dialogs(sentence: str) -> list[list[str]]:
    """The sentence is always an argument, and never part of a script."""
    if sys.platform == "darwin":
        script = ("on run argv", f'display alert "{TITLE}" message (item 1 of argv) as critical', "end run")
        return [["osascript", *(part for line in script for part in ("-e", line)), "--", sentence]]
    return [
        ["zenity", "--error", "--no-markup", f"--title={TITLE}", f"--text={sentence}"],
        ["kdialog", "--title", TITLE, "--error", f"<qt>{html.escape(sentence)}</qt>"],
    ]


def _shows(command: list[str]) -> bool:
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True).returncode == 0


def _show_in_browser(sentence: str) -> None:
    page = f'<!doctype html><meta charset="utf-8"><title>{TITLE}</title><h1>{TITLE}</h1><p>'
    with suppress(OSError, webbrowser.Error):
        with tempfile.NamedTemporaryFile("wb", prefix="trikon-", suffix=".html", delete=False) as file:
            file.write((page + html.escape(sentence)).encode(errors="replace"))
        webbrowser.open(Path(file.name).as_uri())

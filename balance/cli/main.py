"""The commands and their flags. Nothing heavy is imported until one runs."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from balance import __version__
from balance.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130
_STUDY = "a study file, or a built-in study's name"
_KEY_FLAGS = ("compare", "trace")  # these also take --KEY VALUE


class _KeyHelp(argparse.Action):
    """`--help`, followed by the flags that come from the keys' declarations."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from balance.cli.reference import print_key_flags

        parser.print_help()
        print_key_flags()
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="balance",
        description="Roll millions of attacks to compare autofire rules.",
        epilog="Exit status: 0 on success, 1 when a balance check fails, 2 on bad input.",
    )
    parser.add_argument("--version", action="version", version=f"balance {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, about: str, *, simulates: bool = False, prints: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about, allow_abbrev=False, add_help=name != "compare")
        if simulates:
            added.add_argument("--trials", metavar="N", help="trials for each cell, in place of the study's")
            added.add_argument("--seed", metavar="N", help="in place of the study's")
            added.add_argument("--workers", metavar="N", help="processes to simulate in (default: one for each core)")
        if simulates and name != "trace":
            added.add_argument("--precision", metavar="X", help="in place of trials: the half-width to know chances to")
        if prints:
            added.add_argument("--format", type=str.lower, choices=("table", "csv", "json"), default="table")
        if name in ("run", "compare"):
            tables = ("results", "curves", "medians", "distributions")
            added.add_argument("--table", type=str.lower, choices=tables, default="results", help="what to print")
        if name in ("run", "trace", "tune", "check"):
            added.add_argument("study", metavar="STUDY", help=_STUDY, nargs="+" if name == "check" else None)
        if name in ("trace", "tune"):
            added.add_argument("--variant", metavar="NAME", required=name == "tune")
            added.add_argument("--part", metavar="TITLE", help="in a study with parts: its title or number")
        return added

    report = command("report", "Write each study as HTML, PDF and CSV, with an index.", simulates=True)
    report.add_argument("study", metavar="STUDY", nargs="*", help=f"{_STUDY} (default: all the built-in ones)")
    report.add_argument("--out", metavar="DIR", default="reports/build", help="the folder (default: %(default)s)")
    report.add_argument("--format", default="html,pdf,csv", help="(default: %(default)s)")
    report.add_argument("--built-in", action="store_true", help="the built-in studies as well as those named")
    report.add_argument("--check", action="store_true", help="then exit 1 if a study's check fails")

    command("run", "Print a study's results.", simulates=True, prints=True)

    compare = command("compare", "Compare rules with no file. A repeated --KEY is swept.", simulates=True, prints=True)
    compare.add_argument("rule", metavar="RULE", nargs="+")
    compare.add_argument("--baseline", metavar="RULE", help="(default: the first)")
    compare.add_argument("--weapons", metavar="FILE", help="a weapon sheet")
    compare.add_argument("-h", "--help", action=_KeyHelp, nargs=0, help="show this help and every key")

    command("rules", "List the rules, or explain one with its keys.").add_argument("rule", metavar="RULE", nargs="?")

    trace = command("trace", "Tell one trial, roll by roll. --KEY VALUE picks among swept values.", simulates=True)
    trace.add_argument("--trial", metavar="N", default="1", help="counting from 1")

    weapons = command("weapons", "List the armoury, or what was understood of a weapon sheet.", prints=True)
    weapons.add_argument("file", metavar="FILE", nargs="?")

    tune = command("tune", "Find the smallest value of a key that meets a goal.", simulates=True, prints=True)
    tune.add_argument("--key", required=True, help="a number or a die code")
    tune.add_argument("--metric", metavar="M", required=True)
    tune.add_argument("--at-least", metavar="X")
    tune.add_argument("--at-most", metavar="X")

    command("check", "Run a study's balance checks, and exit 1 if one fails.", simulates=True)

    diff = command("diff", "List, in Markdown, what moved between two result CSVs.")
    diff.add_argument("old", metavar="OLD.csv")
    diff.add_argument("new", metavar="NEW.csv")

    new = command("new", "Write a short study to start from. Never overwrites a file.")
    new.add_argument("name", metavar="NAME", help="NAME.toml is written")
    new.add_argument("--from", dest="source", metavar="STUDY", help="copy this built-in study instead")
    return parser


def _key_flags(words: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Take out each --KEY VALUE that isn't the command's own. argparse would misread a value such as -1D."""
    own = {
        "trials",
        "seed",
        "workers",
        "precision",
        "format",
        "table",
        "baseline",
        "weapons",
        "variant",
        "part",
        "trial",
    }
    rest: list[str] = []
    keys: dict[str, list[str]] = {}
    waiting = list(words)
    while waiting:
        word = waiting.pop(0)
        name, equals, value = word.removeprefix("--").partition("=")
        if not word.startswith("--") or name in (*own, "help", ""):
            rest.append(word)
            continue
        if not equals:
            value = waiting.pop(0) if waiting and not waiting[0].startswith("--") else "true"
        keys.setdefault(name.lower().replace("-", "_"), []).append(value)
    return rest, keys


def _run(words: Sequence[str]) -> int:
    rest, keys = _key_flags(words) if words and words[0] in _KEY_FLAGS else (list(words), {})
    parser = _parser()
    args = parser.parse_args(rest)
    if not args.command:
        parser.print_help()
        return 0
    from balance.cli import commands

    args.keys = keys
    return int(getattr(commands, args.command)(args) or 0)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
            status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status

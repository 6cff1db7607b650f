"""What each command does. Each imports only what it needs, to start quickly."""

import json
import math
import sys
import tomllib
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import balance
from balance.cli.terminal import print_table
from balance.errors import InputError, named, quoted, within

if TYPE_CHECKING:
    import pandas as pd

    from balance.analysis.comparison import Comparison
    from balance.study.study import Study

CHECK_FAILED = 1


def _effort(args: Namespace) -> dict[str, Any]:
    return {"trials": args.trials, "precision": args.precision, "seed": args.seed}


def _keys(args: Namespace) -> dict[str, Any]:
    keys: dict[str, Any] = {name: values if values[1:] else values[0] for name, values in args.keys.items()}
    if str(keys.get("return_fire", "")).startswith("{"):
        try:
            keys["return_fire"] = tomllib.loads(f"table = {keys['return_fire']}")["table"]
        except ValueError:
            raise InputError(
                f"""--return-fire {keys["return_fire"]}: expected a table such as '{{ skill = "3D" }}'"""
            ) from None
    return keys


def _print(table: "pd.DataFrame", form: str) -> None:
    from balance.analysis.csv_file import as_csv

    def plain(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    if form == "csv":
        sys.stdout.write(as_csv(table.to_dict("records"), list(table.columns)))
    elif form == "json":
        records = [{name: plain(value) for name, value in row.items()} for row in table.to_dict("records")]
        print(json.dumps(records, ensure_ascii=False, indent=1))
    else:
        from balance.frames import readable

        print_table(list(table.columns), readable(table))


def _print_results(study: "Study", args: Namespace) -> None:
    from balance.analysis.comparison import simulated
    from balance.api import warned
    from balance.frames import wide
    from balance.simulate.simulator import Simulator

    if args.table in ("curves", "medians") and all(
        cell.encounter.rounds == 1 for part in study.parts for cell in part.cells
    ):
        raise InputError(f"--table {args.table}: the study has no fight of more than one round; set `rounds`")
    simulator = Simulator(args.workers)
    results = balance.Results(warned(study), simulator)
    if args.format != "table" or args.table != "results":
        _print(getattr(results, "table" if args.table == "results" else args.table), args.format)
        return
    for part in simulated(study, simulator):
        table = wide(part)
        print_table(list(table.columns), table.to_numpy().tolist(), title=part.plan.title)
        print(
            f"\n`diff` is from {part.plan.baseline}, with its 95% interval. {part.sweep.game.terms}\n", file=sys.stderr
        )


def run(args: Namespace) -> None:
    from balance.study.load import load

    _print_results(load(args.study, **_effort(args)), args)


def compare(args: Namespace) -> None:
    from balance.study.load import from_keywords

    keys = {**_keys(args), "baseline": args.baseline, "weapons": args.weapons}
    _print_results(from_keywords(args.rule, keys, **_effort(args)), args)


def _print_checks(study: "Study", parts: Sequence["Comparison"]) -> bool:
    """Says how each check came out, and returns whether one failed."""
    from balance.analysis.verdicts import FAILS, judge

    verdicts = [judge(part, each) for part in parts for each in part.plan.checks]
    for verdict in verdicts:
        word = "worst" if verdict.check.holds_in == "every" else "best"
        print(f"{verdict.outcome.upper()}  {study.name}: {verdict.check.name}\n  {verdict.test}")
        print(f"  The {word} cell is {verdict.telling.place}: {verdict.figure(verdict.telling)}.")
    return any(verdict.outcome == FAILS for verdict in verdicts)


def check(args: Namespace) -> int:
    from balance.analysis.comparison import Comparison
    from balance.api import warned
    from balance.simulate.simulator import Simulator
    from balance.study.load import load

    studies = [warned(load(name, **_effort(args))) for name in args.study]
    if not any(part.checks for study in studies for part in study.parts):
        raise InputError(f"{', '.join(args.study)}: there is no [[check]] to run")
    simulator, failed = Simulator(args.workers), False
    for study in studies:
        parts = [Comparison(part, simulator) for part in study.parts]
        for part in parts:
            part.simulate(cell for each in part.plan.checks for cell in each.cells)
        failed |= _print_checks(study, parts)
    return CHECK_FAILED if failed else 0


def report(args: Namespace) -> int:
    from balance.analysis.comparison import simulated
    from balance.api import warned
    from balance.report.publish import Folder
    from balance.simulate.simulator import Simulator
    from balance.study.load import BUILT_IN, load

    names = [*(BUILT_IN if args.built_in or not args.study else ()), *args.study]
    studies = [warned(load(name, **_effort(args))) for name in dict.fromkeys(names)]
    folder, simulator = Folder(args.out, args.format), Simulator(args.workers)
    folder.check_names(studies)
    done = []
    for study in studies:
        print(f"Rolling {study.name}", file=sys.stderr)
        done.append((study, simulated(study, simulator)))
    print("Drawing the reports", file=sys.stderr)
    print(*folder.publish(done), sep="\n")
    failed = [_print_checks(*each) for each in done] if args.check else []
    return CHECK_FAILED if any(failed) else 0


def rules(args: Namespace) -> None:
    from balance.cli import reference

    if args.rule:
        reference.print_rule(args.rule)
    else:
        reference.print_rules()


def trace(args: Namespace) -> None:
    given = {"variant": args.variant, "trial": args.trial, "trials": args.trials, "seed": args.seed, "part": args.part}
    if "study" in args.keys:
        raise InputError("--study: give the study without a flag")
    print(balance.trace(args.study, **given, **_keys(args)))


def tune(args: Namespace) -> None:
    goal = {
        name: getattr(args, name) for name in ("variant", "key", "metric", "at_least", "at_most", "part", "workers")
    }
    _print(balance.tune(args.study, **goal, **_effort(args)), args.format)


def weapons(args: Namespace) -> None:
    from balance.frames import frame
    from balance.study.armoury import built_in_weapons
    from balance.study.sheets import read_sheet

    listed = built_in_weapons()
    if args.file:
        sheet = read_sheet(Path(args.file))
        listed = sheet.weapons
        for warning in sheet.warnings:
            print(f"warning: {args.file}: {warning}", file=sys.stderr)
        if not listed:
            raise InputError(f"{args.file}: none of its rows can be used")
    columns = ("name", "damage", "short", "medium", "long", "magazine", "fire")
    no_magazine = "bottomless" if args.format == "table" else None
    rows = [
        (each.name, each.damage, *(each.bands or [None] * 3), each.magazine or no_magazine, each.fire)
        for each in listed
    ]
    _print(frame((dict(zip(columns, row, strict=True)) for row in rows), columns), args.format)


def diff(args: Namespace) -> None:
    sys.stdout.write(balance.diff(args.old, args.new))


def new(args: Namespace) -> None:
    from balance.study.load import BUILT_IN, BUILT_IN_FOLDER

    source = named(args.source, BUILT_IN, "built-in study") if args.source else "new"
    path = Path(args.name if args.name.lower().endswith(".toml") else f"{args.name}.toml")
    if path.name.lower() == ".toml":
        raise InputError(f"{quoted(args.name)} is not a name for a file")
    with within(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write((BUILT_IN_FOLDER / f"{source}.toml").read_bytes())
        except OSError as error:
            exists = isinstance(error, FileExistsError)
            raise InputError("it exists already; choose another name" if exists else f"{error.strerror}") from None
    print(path)
    print(f"Edit it, then try: balance report {quoted(str(path))}", file=sys.stderr)

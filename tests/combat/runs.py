"""One variant's keys, run by the package from a study file."""

import tempfile
from pathlib import Path

import tomli_w

import balance


def study_text(keys, tactics=None, **top):
    return tomli_w.dumps(top | {"seed": 1, "tactics": tactics or {}, "variant": [keys]})


def results_of(keys, tactics=None, trials=4096, **top):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fight.toml")
        path.write_text(study_text(keys, tactics, **top), encoding="utf-8")
        return balance.run(path, trials=trials, workers=1)


def figures_of(keys, tactics=None, trials=4096):
    table = results_of(keys, tactics, trials).table
    return dict(zip(table.metric, table.value, strict=True))

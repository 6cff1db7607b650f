"""A study to start from: a copy of a rule, as formulas, beside the rule itself."""

from pathlib import Path

from balance.house.fields import D6
from balance.house.shelf import read_shelved

_STUDY = """\
# A copy of `{name}` for you to change, beside the rule itself. Try:
#   balance run THIS-FILE      prints the results
#   balance report THIS-FILE   writes a report, with a table of what your rule does
#   balance trace THIS-FILE --variant my-{name}   tells one attack, with each formula's value

title = "How does my rule compare with {name}?"

{rule}
[scenario]   # a list is swept: each value gets its own results
{scenario}

[[variant]]   # the first variant is the baseline
rule = "{name}"

[[variant]]
rule = "my-{name}"
"""


def starter(path: Path) -> str:
    written = read_shelved(path)
    rule = path.read_text(encoding="utf-8").replace(f"[rules.{written.name}]", f"[rules.my-{written.name}]")
    scenario = (
        'skill = ["d4", "d8", "d12"]\ntoughness = 7\nmounted = false   # a hand-held gun has recoil at ROF 2 or more'
    )
    if written.game == D6.game:
        scenario = 'skill = ["3D", "5D", "7D"]\ndamage = "5D"\nstrength = "2D"\narmour = "1D"'
    if "engages" in written.formulas:
        scenario += "\ntargets = 3"
    return _STUDY.format(name=written.name, rule=rule, scenario=scenario)

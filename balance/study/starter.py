"""A study to start from: a copy of a rule, as formulas, beside the rule itself."""

from pathlib import Path

from balance.study.rulebook import read_rule_file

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


def write_starter(path: Path) -> str:
    definition = read_rule_file(path)
    name, scenario = definition.name, definition.form.sample_scenario
    rule = path.read_text(encoding="utf-8").replace(f"[rules.{name}]", f"[rules.my-{name}]")
    if "engages" in definition.formulas:
        scenario += "\ntargets = 3"
    return _STUDY.format(name=name, rule=rule, scenario=scenario)

"""A study to start from: a copy of a rule beside the rule itself, or of a trait beside the book."""

from pathlib import Path

from balance.games.common.trait_definition import TraitDefinition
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

_TRAIT_STUDY = """\
# A copy of the trait `{name}` for you to change, beside the book's rules. Try:
#   balance run THIS-FILE      prints the results
#   balance report THIS-FILE   writes a report
#   balance trace THIS-FILE --variant my-{name}   tells one fight, with each step that the trait changed
#   balance rules {name}   lists the other steps that a trait may change

title = "What does my trait do to a fight?"
trials = 65_536

{trait}
[scenario]
rule = "{rule}"
rounds = 10
{sides}

[[variant]]   # the first variant is the baseline
name = "the book"

[[variant]]   # for everybody, write `traits` in place of `party.traits`
name = "my-{name}"
party.traits = "my-{name}"
"""


def write_trait_starter(trait: TraitDefinition) -> str:
    text = trait.text.replace(f"[traits.{trait.name}]", f"[traits.my-{trait.name}]")
    return _TRAIT_STUDY.format(
        name=trait.name, trait=text, rule=trait.game.books_rule, sides=trait.game.traits_scenario
    )


def write_starter(path: Path) -> str:
    definition = read_rule_file(path)
    name, scenario = definition.name, definition.form.sample_scenario
    rule = path.read_text(encoding="utf-8").replace(f"[rules.{name}]", f"[rules.my-{name}]")
    if "engages" in definition.formulas:
        scenario += "\ntargets = 3"
    return _STUDY.format(name=name, rule=rule, scenario=scenario)

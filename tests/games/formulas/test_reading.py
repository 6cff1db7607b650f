"""A rule's table is checked whole when it is read."""

import time
import tomllib

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from balance.dice.codes import DieCode
from balance.errors import InputError
from balance.formula import FormulaError
from balance.games.d6.formula_rule import FORM as D6
from balance.games.savage.formula_rule import FORM as SAVAGE
from balance.study.rulebook import find_rule_files, read_definitions, read_rule_file

RULE_FILES = [*find_rule_files("books").values(), *find_rule_files("copies").values()]
ROWS = 'chart_by = "margin"\nchart = [{ from = 0, cost = 1 }, %s]'


def read(text):
    (written,) = read_definitions({"mine": tomllib.loads(text)})
    return written


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            'hits = "margn >= 0"',
            'hits: at character 1 of "margn >= 0": there is no name "margn". Did you mean "margin"?',
        ),
        ('declares = "1 + margin"', 'declares: at character 5 of "1 + margin": "margin" is not known until after'),
        ('attack_bonus = "wild"', "not known until after the roll"),
        ('engages = "span"', "until `engages` has chosen"),
        ('engages = "total(1)"', "until `engages` has chosen"),
        ('declares = "rolled(1D)"', "before any die is rolled"),
        ('needs_automatic = "loaded > 3"', "only the rule's keys"),
        ('hits = "nth"', "only in `damage_bonus`"),
        ('let.climb = "nth"', "let.climb: at character 1"),
        ('hits = "1D"', "is a die code, where a number belongs"),
        ('jams = "skill"', "is a die code"),
        ('shots = "declares"', "is a field"),
        ('let = { a = "b", b = "1" }', '"b" is in `let`'),
        ('let.a = "a + 1"', '"a" is in `let`'),
        ('declares = "a"\nlet.a = "1"', '"a" is in `let`'),
        ('let.a = "cost"\n' + ROWS % "", '"cost" is a column'),
        ('declares = "cost"\n' + ROWS % "", '"cost" is a column'),
        ("keys = { cost = 1 }\n" + ROWS % "", "named twice"),
        ('keys = { a = 1 }\nlet.A = "1"', "named twice"),
        ("declares = [3, 6]", "expected a formula"),
        ('damage_bonus = "100D * 100"', "damage_bonus: it comes to 10,000 dice"),
        ("declares = 1.5", "whole numbers"),
        ("damage_bonsu = 1", 'Did you mean "damage_bonus"?'),
        ("per_hit = 5", "goes in `keys`"),
        ('include = "ours.toml"', "move it to the top"),
        ("rof = 2", 'add game = "savage"'),
        ('game = "gurps"', "there is no game"),
        ("keys = 5", "expected a table"),
        ("keys = { a = 1.5 }", "keys: a = 1.5: expected a whole number"),
        ("keys = { a = nan }", "expected a whole number"),
        ('keys = { a = "5" }', "without quotes"),
        ('keys = { a = "heavy" }', "expected one plain value"),
        ("keys = { a = [1, 2] }", "under [[variant]]"),
        ('keys = { a = "101D" }', "limit"),
        ("keys = { 2nd = 1 }", "can't be a name"),
        ("keys = { if = 1 }", "can't be a name"),
        ("keys = { _values = 1 }", "can't be a name"),
        ("keys = { per-hit = 1, per_hit = 2 }", "given twice"),
        ("keys = { length = 1 }\nchoices = { lenght = [1] }", 'Did you mean "length"?'),
        ('keys = { length = 1 }\nchoices = { length = ["1D"] }', 'choices: length = "1D": expected a whole number'),
        ("keys = { length = 1 }\nchoices = { length = [] }", "expected a list"),
        ('chart_by = "margin"', "go together"),
        ('chart_by = "margin"\nchart = []', "expected a list of rows"),
        (ROWS % "{ from = 0, cost = 2 }", "chart: row 2: from = 0: not above"),
        (ROWS % "{ from = 1, cots = 2 }", 'Did you mean "cost"?'),
        (ROWS % "{ cost = 2 }", "needs `from`"),
        (ROWS % '{ from = 1, cost = "margin" }', "expected one plain value"),
        ("chart_by = 1\nchart = [{ from = 0, a = 1, b = 1 }, { from = 1, a = 1 }]", 'it has no "b"'),
        (ROWS % ", ".join(f"{{ from = {n}, cost = 1 }}" for n in range(1, 101)), "limit of 100"),
        ("hits = 1\n" + "\n".join(f"let.a{n} = 1" for n in range(50)), "51 formulas"),
        ('game = "savage"\ndamage_bonus = "1d6"', "die codes belong to D6"),
        ('game = "savage"\ndamage_bonus = "d8"', "die codes belong to D6"),
        ('game = "savage"\nkeys = { a = "1D" }', "no die codes"),
        ('game = "savage"\nshots = 3', "only a D6 rule has this field"),
        ('game = "savage"\nrof = "raises"', "only in `hits` and `damage_bonus`"),
        ('game = "savage"\nhits = "ones"', "only in `jams`"),
        ('game = "savage"\nhits = "total(1)"', "belongs to a D6 rule"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_the_rule_the_field_and_the_cause(text, words):
    with pytest.raises(InputError) as caught:
        read(text)
    assert str(caught.value).startswith('rule "mine": ')
    assert words in str(caught.value)


def test_the_place_of_a_mistake_is_kept_as_data():
    with pytest.raises(InputError) as caught:
        read('shots = "2 * stpes"\nlet.steps = "level"')
    mistake = FormulaError.find_behind(caught.value)
    assert mistake.text[mistake.start : mistake.end] == "stpes"
    assert FormulaError.find_behind(InputError("no formula here")) is None


def test_too_many_rules_are_refused_unread():
    started = time.process_time()
    with pytest.raises(InputError, match="limit of 200"):
        read_definitions({f"r{n}": {"hits": "+".join("1" * 250)} for n in range(2000)})
    assert time.process_time() - started < 0.5


def test_fields_and_names_are_read_as_people_type_them():
    written = read('Game = "D6"\nKeys = { "Per Hit" = 5, bonus = "1d + 1" }\nDamage-Bonus = "PER_HIT * Bonus"')
    assert {name: each.default for name, each in written.keys.items()} == {"per_hit": 5, "bonus": DieCode(1, 1)}
    assert written.formulas["damage_bonus"].names == ("per_hit", "bonus")


def test_what_no_formula_uses_is_pointed_out():
    written = read('keys = { used = 1, idle = 2 }\nharder = "used"\n' + ROWS % "")
    assert [each.split('"')[3] for each in written.warnings] == ["idle", "cost"]


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_a_rule_file_has_its_rules_name_and_its_text_reads_back(path):
    written = read_rule_file(path)
    assert (written.name, written.warnings) == (path.stem, [])
    assert tomllib.loads(written.text) == tomllib.loads(path.read_text(encoding="utf-8"))


WORDS = st.sampled_from([*D6.fields, *D6.tables, *SAVAGE.fields, "from", "a", "savage", "margin", "1D", 'é"\n'])
VALUES = st.recursive(
    WORDS | st.integers() | st.booleans() | st.floats() | st.dates() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@seed(12)
@settings(max_examples=200, deadline=None, database=None)
@given(st.dictionaries(WORDS, VALUES, max_size=2))
def test_any_table_gives_a_rule_or_a_refusal(table):
    try:
        (written,) = read_definitions({"mine": table})
    except InputError as error:
        assert str(error).startswith('rule "mine": ')
    else:
        assert read_definitions(tomllib.loads(written.text)["rules"])[0].formulas == written.formulas

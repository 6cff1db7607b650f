"""The recipes of docs/architecture.md, each followed from outside the package. A section's is in tests/report/."""

import pytest

import balance
from balance.dice.codes import DieCode
from balance.engine.actions import Action
from balance.engine.per_trial import no, ones
from balance.engine.state import Column
from balance.engine.story import tell_deed
from balance.games.common.game import Edition
from balance.games.d6.editions import EDITIONS
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.game import D6
from balance.games.registry import GAMES
from tests.helpers import figures, is_near
from tests.toy_game.game import ToyGame
from tests.workbench.conftest import Caller


@pytest.fixture
def report(study, tmp_path):
    """The text of a study's page."""

    def write(text):
        page, *_ = balance.run(study(text), trials=300, workers=1).report(tmp_path / "report", "html,pdf,md")
        return page.read_text(encoding="utf-8")

    return write


@pytest.fixture
def bench(tmp_path):
    return Caller(tmp_path / "files")


# An action.


class CoveredFighter(D6Fighter):
    in_cover = Column(bool)

    @property
    def rolled_cover(self):
        return super().rolled_cover + DieCode.of_dice(2 * ones(self.in_cover))


class TakeCover(Action):
    words = "take cover"
    needs_a_weapon = False

    def is_ready(self, fighter):
        return no(fighter.in_cover)

    def apply(self, fighter):
        fighter.in_cover = True
        fighter.record(tell_deed, fighter, "takes cover")


TAKING_COVER = """\
tactics.careful = [{ do = "take-cover" }]
tactics.slow = [{ do = "aim" }]
scenario = { rule = "single", initiative = "shooter", return_fire = { skill = "5D" } }
variant = [{ name = "open", tactics = "slow" }, { name = "covered", tactics = "careful" }]
"""


@pytest.fixture
def take_cover(monkeypatch):
    monkeypatch.setattr(D6, "fighter", CoveredFighter)
    monkeypatch.setitem(D6.actions, "take-cover", TakeCover)


def test_a_new_action_does_what_it_says(take_cover, study):
    def count_hits(text):
        table = balance.run(study(text), trials=5000, workers=1).table
        return table[table.metric == "return_fire.hits"].set_index("variant").value

    taken, given = count_hits(TAKING_COVER), count_hits(TAKING_COVER.replace('"5D"', '"5D", cover = "2D"'))
    assert taken["covered"] == given["open"] < taken["open"]
    assert "takes cover" in str(balance.trace(study(TAKING_COVER), variant="covered"))


def test_a_new_action_shows_in_a_report_and_the_form(take_cover, report, bench):
    assert "take cover" in report(TAKING_COVER).lower()
    assert bench.open(TAKING_COVER).mistake is None
    fields = [field for card in bench.cards() for field in card["fields"] if field["name"] == "do"]
    assert fields and all("take-cover" in field["options"] for field in fields)


# An edition.


def test_a_new_edition_sets_its_rulings_and_shows_in_a_report_and_the_form(monkeypatch, report, bench):
    rulings = {"wild_die": "off", "resistance": "fixed"}
    monkeypatch.setitem(EDITIONS, "club", Edition("the club's edition", rulings))
    assert figures("single", 2000, edition="club").value.equals(figures("single", 2000, **rulings).value)
    assert not figures("single", 2000, edition="club").value.equals(figures("single", 2000).value)

    text = 'scenario.edition = "club"\nvariant = [{ rule = "single" }, { rule = "burst" }]'
    assert "Played by the rules of the club" in report(text)
    assert "club" in bench.open(text).field("Situation", "edition")["options"]


# A game.

TOY_ATTACK = 'scenario.guard = [10, 15]\nvariant = [{ rule = "swing" }, { rule = "power-swing" }]'
TOY_FIGHT = """\
variant = [{ rule = "swing" }, { rule = "power-swing" }]
[scenario]
rounds = 8
party.Knight = { hit_points = 20, to_hit = 6 }
enemy.Goblin = { count = 3, hit_points = 5 }
"""


@pytest.fixture
def toy():
    GAMES.append(ToyGame())
    yield
    GAMES.pop()


def test_a_new_game_gives_its_exact_odds(toy):
    rows = figures("power-swing", to_hit=5, guard=12, hit_points=10)
    # 11 or more on the d20, and then 6 or more on the d8.
    assert is_near(rows.loc["p_hit"], 10 / 20)
    assert is_near(rows.loc["p_down"], 10 / 20 * 3 / 8)
    assert is_near(rows.loc["damage"], 10 / 20 * 8.5)


@pytest.mark.parametrize("text", [TOY_ATTACK, TOY_FIGHT], ids=["attack", "fight"])
def test_a_new_game_gets_a_report_a_trace_and_a_form(toy, text, report, bench, study):
    page = report(text)
    assert ToyGame.terms in page and "with 4 moved from the roll to the damage" in page
    assert any(word in str(balance.trace(study(text))) for word in (" hits ", " misses "))

    assert bench.open(text).mistake is None
    offered = {action["label"] for card in bench.cards() for menu in card["menus"] for action in menu["actions"]}
    assert {"power", "damage_die"} <= offered and "magazine" not in offered
    assert bench.figures()["details"]


def test_a_new_games_keys_are_refused_in_another(toy):
    with pytest.raises(balance.InputError, match="this is a Toy key, and the study is D6"):
        figures("single", guard=12)

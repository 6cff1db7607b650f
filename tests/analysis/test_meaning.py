"""A verdict means what it says: checks that could pass, fail or be undecided for the wrong reason."""

import math

import pytest

import balance
from balance.study.load import load

PLAIN = '[{ rule = "single" }, { rule = "burst" }]'
NO_AUTOFIRE = '[{ rule = "single" }, { rule = "burst" }, { rule = "sweep" }, { rule = "spray", automatic = false }]'
TOUGH = 'damage = "1D", strength = "9D"'


@pytest.fixture
def written(study):
    def write(check, scenario="", variants=PLAIN, kind="check", trials=2000):
        head = f"trials = {trials}\nscenario = {{ {scenario} }}\nvariant = {variants}\n"
        return study(f"{head}{kind} = [{{ {check} }}]")

    return write


@pytest.fixture
def judged(written):
    def judge(*args, kind="check", **keys):
        return getattr(balance.run(written(*args, kind=kind, **keys), workers=1), f"{kind}s").iloc[0]

    return judge


pytestmark = pytest.mark.filterwarnings("ignore:.*passes over")


@pytest.mark.parametrize(("trials", "verdict"), [(1000, "undecided"), (1_000_000, "fails")])
def test_a_difference_not_yet_seen_is_no_pass(judged, trials, verdict):
    variants = '[{ rule = "concentrated", shots = 6, name = "six" }, { rule = "concentrated", shots = 9 }]'
    assert judged('metric = "p_down", minus = "six", at_most = 0', "", variants, trials=trials).verdict == verdict


@pytest.mark.parametrize(
    ("check", "exact"),
    [
        ('metric = "p_kill", minus = "single"', 0),
        ('metric = "damage", ratio_to = "single"', 1),
        ('metric = "ammo", per = "hits", minus = "single"', 0),
        ('metric = "ammo_per_down", ratio_to = "single"', 1),
    ],
)
def test_a_copy_is_exactly_the_same(judged, check, exact):
    row = judged(f"{check}, at_most = {exact}", "", '[{ rule = "single" }, { rule = "single", name = "copy" }]')
    assert (row.verdict, row.low, row.high) == ("passes", exact, exact)


@pytest.mark.parametrize(
    ("rounds", "bound", "verdict"),
    [
        (3, "at_most = 100", "undecided"),
        (3, "at_least = 100", "undecided"),
        (3, "at_most = 3", "fails"),
        (3, "at_least = 4", "passes"),
        (40, "at_most = 100", "passes"),
    ],
)
def test_a_percentile_past_the_last_round_is_only_a_bound(judged, rounds, bound, verdict):
    check = f'variant = "burst", metric = "rounds_to_down", percentile = 90, {bound}'
    assert judged(check, f'rounds = {rounds}, strength = "4D"').verdict == verdict


def test_a_cut_off_percentile_says_so(written, command):
    path = written('metric = "rounds_to_down", percentile = 90, at_most = 100', 'rounds = 3, strength = "4D"')
    assert "over 3, in fights that were stopped at rounds = 3" in command("check", path)[1]


def test_fights_that_are_lost_never_get_there(judged):
    scenario = f'{TOUGH}, rounds = 3, return_fire = {{ skill = "9D", damage = "9D" }}'
    assert judged('metric = "rounds_to_down", percentile = 50, at_most = 100', scenario).verdict == "fails"


@pytest.mark.parametrize(("bound", "verdict"), [(9000, "fails"), (11_000, "undecided"), (20_000, "passes")])
def test_a_total_past_the_largest_counted_is_only_a_bound(written, bound, verdict):
    scenario = 'skill = "30D", damage = "100D", strength = "100D", armour = "100D", rounds = 40'  # 14,000 or so
    path = written(f'metric = "damage", percentile = 50, at_most = {bound}', scenario, '[{ rule = "single" }]')
    results = balance.run(path, trials=100, workers=1)
    assert results.checks.verdict[0] == verdict
    assert "10000 or more" in set(results.distributions.outcome)


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ('where = { skill = ["3D", "9D"] }', 'no row of the results matches skill = "9D"'),
        ('variant = ["single", "burst"], where = { burst_size = 3 }', 'no row of "single" matches burst_size = 3'),
        ("where = { return_fire = {} }", "no row of the results matches"),
        ('variant = "single", ratio_to = "single"', "only be compared with itself"),
        ("minus = []", "names no variant"),
        ('variant = "single", minus = ["burst", "apart"]', '"apart" has no row in the same situation'),
    ],
)
def test_all_that_a_check_names_must_match_a_row(written, check, cause):
    variants = '[{ rule = "single" }, { rule = "burst" }, { rule = "single", name = "apart", skill = ["7D", "8D"] }]'
    with pytest.raises(balance.InputError, match=cause):
        load(written(f'metric = "p_hit", at_most = 1, {check}', 'skill = ["3D", "4D"]', variants))


@pytest.mark.parametrize(
    ("check", "scenario", "left"),
    [
        ('variant = ["single", "spray"]', "", "spray (unavailable"),
        ('variant = "all"', "", "spray (unavailable"),
        ('variant = "burst", minus = ["single", "spray"]', "", "spray (unavailable"),
        ('variant = ["single", "burst"], minus = "single"', "", "single (nothing is compared with itself)"),
        ('variant = "single", minus = "sweep"', "automatic = [true, false]", "1 row of single (no figure to compare"),
        (
            'variant = "single", where = { distance = [5, 99] }',
            'bands = "10/20/30", distance = [5, 99]',
            "distance = 99",
        ),
    ],
)
def test_what_is_passed_over_is_named(written, judged, check, scenario, left):
    args = (f'metric = "p_hit", at_most = 1, {check}', scenario, NO_AUTOFIRE)
    (warning,) = load(written(*args)).parts[0].checks[0].warnings
    assert warning.startswith(f"check 1 passes over {left}")
    row = judged(*args)
    assert row.verdict == "passes"
    assert f"It passes over {left}" in row.test


def test_no_cell_is_compared_with_itself(judged):
    row = judged('metric = "p_down", ratio_to = "single", at_least = 1.05')
    assert (row.verdict, row.cell) == ("passes", "burst")
    row = judged('metric = "p_down", minus = ["single", "burst"], at_least = 0.01, holds_in = "some"')
    assert (row.verdict, row.cell) == ("passes", "burst")


@pytest.mark.parametrize("name", ["None", "All"])
def test_a_variant_may_be_called_none_or_all(judged, name):
    variants = f'[{{ rule = "burst" }}, {{ rule = "single", name = "{name}" }}]'
    assert judged(f'variant = "{name}", metric = "ammo", at_most = 1', "", variants).verdict == "passes"
    assert judged(f'minus = "{name}", metric = "ammo", at_most = 9', "", variants).value == 2


@pytest.mark.parametrize(
    "figure", ['metric = "ammo", per = "kills"', 'metric = "ammo_per_down"', 'metric = "ammo", per = "p_down"']
)
@pytest.mark.parametrize(
    ("bound", "verdict"), [("at_most = 20", "fails"), ("at_least = 20", "passes"), ("at_most = 9000", "undecided")]
)
def test_a_divisor_that_never_came_up_gives_a_lower_bound(judged, figure, bound, verdict):
    row = judged(f'variant = "single", {figure}, {bound}', TOUGH)
    assert (row.verdict, row.value, row.low) == (verdict, math.inf, pytest.approx(2000 / 3.84, rel=0.01))


def test_nothing_divided_by_nothing_is_no_verdict(written, judged, command):
    check = 'metric = "kills", ratio_to = "single", at_least = 1'
    status, _, err = command("check", written(check, TOUGH))
    assert (status, "no row has a figure" in err) == (2, True)
    row = judged(check, 'strength = ["1D", "19D"]')
    assert (row.verdict, row.cell) == ("passes", "burst, strength 1D")
    assert "It passes over 1 more (no figure" in row.test


@pytest.mark.parametrize(
    ("key", "values", "bound"),
    [
        ("skill", '["5D", "3D", "10D", "4D+2"]', "at_least = 0"),
        ("difficulty", "[15, 5, 10]", "at_most = 0"),
        ("range", '["long", "short", "medium"]', "at_most = 0"),
    ],
)
def test_change_along_follows_the_values_order(judged, key, values, bound):
    assert judged(f'metric = "p_hit", change_along = "{key}", {bound}', f"{key} = {values}").verdict == "passes"


@pytest.mark.parametrize(
    ("scenario", "own"), [("", ", burst_size = [5, 3]"), ("burst_size = [5, 3]", "")], ids=["own", "scenario's"]
)
def test_change_along_is_about_the_variants_that_sweep_the_key(judged, scenario, own):
    variants = f'[{{ rule = "single" }}, {{ rule = "burst"{own} }}]'
    row = judged('metric = "ammo", change_along = "burst_size", at_least = 1', scenario, variants)
    assert (row.verdict, row.value, row.cell) == ("passes", 2, "burst, burst_size 5")


@pytest.mark.parametrize(
    ("scenario", "along", "fix"),
    [
        ('skill = ["3D", "5D"], difficulty = 20', "skill", 'skill = ["4D"]'),
        ('range = ["short", "long"], bands = "10/20/30"', "range", "distance = [15]"),
        ('skill = ["3D", "5D"], difficulty = 20', "skill", "automatic = [false]"),
    ],
)
def test_a_fix_neither_flattens_the_sweep_nor_removes_the_rows(judged, scenario, along, fix):
    check = f'metric = "p_hit", change_along = "{along}", at_least = -0.1, at_most = 0.1, fixes = {{ {fix} }}'
    row = judged(check, scenario, '[{ rule = "spray" }]', kind="exploit")
    assert (row.verdict, row.fix) == ("confirmed", {})


def test_two_large_sweeps_are_not_crossed(written):
    sizes = list(range(1, 41))
    burst = f'{{ rule = "burst", burst_size = {sizes}, burst_steps = {list(range(20))} }}'
    other = f'{{ rule = "concentrated", shots = {list(range(3, 503))} }}'
    path = written(
        'metric = "p_hit", variant = "burst", minus = "concentrated", at_most = 1', "", f"[{burst}, {other}]"
    )
    with pytest.raises(balance.InputError, match="about 400,000 comparisons, past the limit"):
        load(path)


def tuned(study, variant, key, **goal):
    return balance.tune(study(f"trials = 300\nvariant = [{{ name = 'it', {variant} }}]"), variant="it", key=key, **goal)


@pytest.mark.parametrize(
    ("variant", "key", "cause"),
    [('rule = "spray", automatic = false', "damage", "unavailable"), ('rule = "single"', "distance", "no range bands")],
)
def test_tune_refuses_a_key_of_which_no_value_can_be_tried(study, variant, key, cause):
    with pytest.raises(balance.InputError, match=f"no value of {key} could be tried: .*{cause}"):
        tuned(study, variant, key, metric="p_hit", at_least=0.5)


def test_tune_says_what_it_tried_and_where_it_stopped(study):
    variant = 'rule = "spray", automatic = [true, false], bands = "10/20/30", range = ["short", "long"]'
    notes = tuned(study, variant, "distance", metric="p_kill", at_least=0.9).note.tolist()
    assert len(notes) == 2
    assert notes[0].startswith("none from 0 to 30 meets the goal; stopped at 300, after 301 values")
    assert "could not try 31, 32, 33 and 267 more (unavailable: 31 m is beyond" in notes[0]
    assert notes[1].startswith("no value could be tried (unavailable")

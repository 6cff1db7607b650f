"""Every notebook runs as it stands, shows its answer, and keeps to the public interface."""

import ast
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import balance

FOLDER = Path(__file__).parents[1] / "notebooks"
NUMBERS = ["01", "02", "03", "04", "05", "06"]


def read(number):
    (path,) = FOLDER.glob(f"{number}-*.ipynb")
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


class Client(NotebookClient):
    """Keeps all that was shown, even what a widget took in and then cleared."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.shown = {}

    def output(self, outs, msg, display_id, cell_index):
        self.shown.setdefault(cell_index, []).append(nbformat.v4.output_from_msg(msg))
        return super().output(outs, msg, display_id, cell_index)


def of_kind(outputs, kind):
    return [each.data[kind] for each in outputs if kind in each.get("data", {})]


def tables(outputs):
    """The text of each table, without the markup's random ids."""
    bodies = [html[html.index("<table") :] for html in of_kind(outputs, "text/html") if "<table" in html]
    return [" ".join(re.sub(r"<[^>]*>", " ", body).split()) for body in bodies]


def complaints(outputs):
    return [each for each in outputs if each.output_type == "error" or each.get("name") == "stderr"]


def execute(notebook, root, *further_cells):
    """Run a notebook in a copy of its folder. Returns its outputs, and then those of each further cell."""
    folder = shutil.copytree(FOLDER, root / "notebooks")
    own = len(notebook.cells)
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in further_cells]
    client = Client(notebook, timeout=120, resources={"metadata": {"path": folder}})
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MPLBACKEND", raising=False)
        patch.setenv("IPYTHONDIR", str(root / "ipython"))
        client.execute()
    shown = [client.shown.get(index, []) for index in range(len(notebook.cells))]
    return [each for outputs in shown[:own] for each in outputs], *shown[own:]


def private_uses(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                # Under another name, its attributes would escape the check below.
                yield from (ast.unparse(each) for each in names if re.match(r"balance[. ]", ast.unparse(each)))
            case ast.ImportFrom(module=str(module), names=names) if module.partition(".")[0] == "balance":
                yield from (each.name for each in names if module != "balance" or each.name not in balance.__all__)
            case ast.Attribute(value=ast.Name(id="balance"), attr=name) if name not in balance.__all__:
                yield name
            case ast.Attribute(attr=name) if name.startswith("_"):
                yield name


def assert_answers(outputs):
    assert not complaints(outputs)
    assert of_kind(outputs, "image/png"), "no chart"
    assert tables(outputs), "no table"
    assert of_kind(outputs, "text/markdown"), "no conclusion"
    assert not re.search(r"\b(nan|None)\b", " ".join([*tables(outputs), *of_kind(outputs, "text/markdown")]))


def test_no_notebook_is_left_untested():
    assert sorted(path.name[:2] for path in FOLDER.glob("*.ipynb")) == NUMBERS


@pytest.mark.parametrize("number", NUMBERS)
def test_stored_without_outputs_for_a_plain_kernel(number):
    notebook = read(number)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))


@pytest.mark.parametrize("number", NUMBERS)
def test_uses_only_public_names(number):
    assert not [name for cell in code_cells(read(number)) for name in private_uses(cell.source)]


@pytest.mark.parametrize(
    "source",
    ["import balance.api", "import balance as b", "from balance.api import run", "balance.api.run", "results._parts"],
)
def test_a_private_name_would_be_noticed(source):
    assert list(private_uses(source))


@pytest.mark.parametrize("number", NUMBERS)
def test_links_lead_to_files(number):
    prose = "\n".join(cell.source for cell in read(number).cells if cell.cell_type == "markdown")
    assert not [link for link in re.findall(r"\]\((.+?)\)", prose) if not (FOLDER / link).is_file()]


@pytest.mark.parametrize(
    ("number", "change", "conclusion"),
    [
        ("01", "WANTED = 0.1; RULES = ['high-damage-dice-flat', 'high-damage-pips']", "is **high-damage-pips**"),
        ("03", "SHOTS = [3, 6]; RANGE = 'long'; SKILL = '3D'", "With spray, even 6 shots may not be the limit"),
        ("04", "HERO_RULES = ['single']; ROUNDS = 3; TROOPER['skill'] = '12D'", "even one trooper is too many"),
        ("06", "ROF = 3; ROUNDS = 2", "**No, for a gunner"),
    ],
)
def test_answers_and_follows_its_settings(number, change, conclusion, tmp_path):
    notebook = read(number)
    settings, *rest = (cell.source for cell in code_cells(notebook))
    outputs, *again = execute(notebook, tmp_path, settings, change, *rest)
    changed = [each for cell in again for each in cell]
    assert_answers(outputs)
    assert_answers(changed)
    assert conclusion not in " ".join(of_kind(outputs, "text/markdown"))
    assert conclusion in " ".join(of_kind(changed, "text/markdown"))


def test_every_slider_and_menu_redraws(tmp_path):
    moves = {
        "step_bonus": "1D",
        "step_ammo": 2,
        "max_steps": 1,
        "counted_from": "very-easy",
        "damage": "6D",
        "armour": "none",
        "dodge": "4D",
        "range": "long",
        "rival": "spray",
        "metric": "p_kill",
    }
    cells = [f"controls = my_rule | scene | view; assert list(controls) == {list(moves)}"]
    cells += [f"controls[{name!r}].value = {value!r}" for name, value in moves.items()]
    notebook = read("02")
    opening, _, *redrawn, broken = execute(notebook, tmp_path, *cells, "TRIALS = -1; scene['damage'].value = '3D'")

    for outputs in (opening, *redrawn):
        assert_answers(outputs)
    assert len({tuple(of_kind(outputs, "image/png")) for outputs in (opening, *redrawn)}) == 1 + len(moves)
    assert tables(redrawn[0]) != tables(opening)
    assert not any(cell.outputs for cell in notebook.cells[-len(moves) :]), "drawn outside the widget"
    assert complaints(broken), "an error inside the widget would go unnoticed"


def test_own_rules_and_weapons_end_in_a_report(tmp_path):
    (outputs,) = execute(read("05"), tmp_path)
    assert_answers(outputs)
    assert any("milder full-auto" in table for table in tables(outputs))

    report = tmp_path / "reports" / "build"
    assert {".html", ".pdf", ".csv"} <= {path.suffix for path in report.rglob("*")}
    pages = " ".join(path.read_text(encoding="utf-8") for path in report.rglob("*.html"))
    weapons = [line.partition(",")[0] for line in (FOLDER / "my-weapons.csv").read_text().splitlines()[1:]]
    assert not [name for name in ("short bursts", "full-auto", *weapons) if name not in pages]

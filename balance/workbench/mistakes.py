"""Where on the page the command's message belongs."""

import re

from balance.errors import InputError, quoted
from balance.formula import FormulaError
from balance.workbench.cards import Card, Field, Mistake
from balance.workbench.outline import Address, Outline


def in_syntax(error: InputError, text: str) -> Mistake:
    """A mistake in text that is not TOML, at its line."""
    lines = text.split("\n")
    found = re.search(r"at line (\d+)", str(error))
    number = min(int(found[1]), len(lines)) - 1 if found else text.rstrip().count("\n")
    start = sum(len(line) + 1 for line in lines[:number])
    return Mistake(str(error), start, start + len(lines[number]))


def _evidence(message: str, field: Field, formula: FormulaError | None) -> float:
    """How surely a message is about a field."""
    if not field.values:
        return 0
    if formula:
        return 3 * (field.values == [formula.text]) + 2 * (f"{field.name}: at " in message)
    if field.mistake and message.endswith(field.mistake.message.partition(" = ")[2]):
        return 5
    name, values = rf"(?<![\w-]){re.escape(field.name)}", "|".join(re.escape(value[:50]) for value in field.values)
    if found := re.search(rf'{name} = [\["\']*({values})', message):
        return 4 - found.start() / len(message)  # of two keys that disagree, the first is at fault
    if re.search(rf"{name}(: | = )", message):
        return 3
    return 2 * any(f"{quoted(value)}." in message for value in field.values)


def placed(error: InputError, form: list[Card], touched: Address, text: str) -> Mistake:
    """Put the message beside the key that it names, or else the card, or else the key changed last."""
    message, formula = str(error), FormulaError.behind(error)
    cards = [card for chapter in form for card in chapter.walk()]
    named = [card for card in cards if f"{quoted(card.title)}: ".casefold() in message.casefold()]
    inside = {id(each) for card in named for each in card.walk()}

    def rank(card: Card, field: Field) -> tuple[float, bool, bool]:
        return (
            _evidence(message, field, formula),
            id(card) in inside,
            touched[: len(field.address)] == field.address,
        )

    candidates = [(rank(card, field), field) for card in cards for field in card.fields]
    likely = [each for each in candidates if each[0][0] > 1 or each[0][2]]
    address: Address = ()
    if likely:
        field = max(likely, key=lambda each: each[0])[1]
        exact = formula and field.values == [formula.text]
        field.mistake = Mistake(message, formula.start, formula.end) if formula and exact else Mistake(message)
        address = field.address
    elif named:
        named[-1].mistake, address = Mistake(message), named[-1].address
    return Mistake(message, *_span(text, address, formula))


def _span(text: str, address: Address, formula: FormulaError | None) -> tuple[int, ...]:
    node = next((each for each in Outline(text).nodes() if address and each.address == address), None)
    if not node:
        return ()
    if node.kind == "section":
        return node.whole.start, node.whole.start + len(text[slice(*node.whole)].partition("\n")[0])
    if formula and (start := text.find(formula.text, *node.value)) >= 0:
        return start + formula.start, start + formula.end
    return node.value

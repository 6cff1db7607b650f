"""A figure and its target, as one printed line."""


def line(what: str, figure: str, target: str = "", met: bool = True) -> str:
    verdict = ("met" if met else "MISSED") if target else ""
    return f"  {what:<42}{figure:<38}{target:<24}{verdict}".rstrip()


def at_least(what: str, ratio: float, target: float) -> str:
    return line(what, f"{ratio:,.2f}x", f"at least {target:g}x", ratio >= target)


def speed(what: str, rate: float, unit: str) -> str:
    return line(what, f"{rate:,.0f} {unit} a second")

"""A figure and its target, as one printed line."""


def line(what: str, figure: str, target: str = "", met: bool = True) -> str:
    verdict = ("met" if met else "MISSED") if target else ""
    return f"  {what:<42}{figure:<38}{target:<24}{verdict}".rstrip()


def at_least(what: str, ratio: float, target: float) -> str:
    return line(what, f"{ratio:,.2f}x", f"at least {target:g}x", ratio >= target)


def speed(what: str, rate: float, unit: str) -> str:
    return line(what, f"{rate:,.0f} {unit} a second")


def at_most(what: str, part: float, whole: float, target: float) -> str:
    """One time as a multiple of another."""
    return line(
        what, f"{part / whole:.2f}x ({part:.2f} s to {whole:.2f} s)", f"at most {target:g}x", part <= target * whole
    )

"""How many make an even fight."""

from balance.analysis.even import Crossing, Even


def format_count(crossing: Crossing) -> str:
    """Such as "5.4", "over 10" or "under 2"."""
    if crossing.beyond:
        return f"{'over' if crossing.beyond > 0 else 'under'} {crossing.count}"
    return f"{crossing.count:.1f}"


def format_interval(even: Even) -> str:
    least, most = format_count(even.least), format_count(even.most)
    return f"{least} to {most}" if least != most else ""

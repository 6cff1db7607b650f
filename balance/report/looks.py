"""Each variant's colour and marker, which are the same in charts, legends and tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

# Okabe and Ito's colour-blind-safe set without its yellow, two of Paul Tol's, and a violet.
COLOURS = ("#333333", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#882255", "#999933", "#8060E0")
# Cynthia Brewer's ColorBrewer scales, from light to dark.
BLUES = ("#f7fbff", "#deebf7", "#c6dbef", "#9ecae1", "#6baed6", "#4292c6", "#2171b5", "#08519c", "#08306b")
ORANGES = ("#fff5eb", "#fee6ce", "#fdd0a2", "#fdae6b", "#fd8d3c", "#f16913", "#d94801", "#a63603", "#7f2704")
# By matplotlib's name, with the outline that it draws.
MARKERS = {
    "o": "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
    "s": "M-2.5-2.5h5v5h-5z",
    "^": "M0-2.5l2.5 5h-5z",
    "D": "M0-3.5l3.5 3.5-3.5 3.5-3.5-3.5z",
    "v": "M0 2.5l2.5-5h-5z",
    "x": "M-2.5-2.5l5 5m0-5l-5 5",
    "+": "M0-2.5v5M-2.5 0h5",
    "<": "M-2.5 0l5-2.5v5z",
    ">": "M2.5 0l-5-2.5v5z",
    "d": "M0-3.5l2.1 3.5-2.1 3.5-2.1-3.5z",
    "P": "M-.8-2.5h1.6v1.7h1.7v1.6h-1.7v1.7h-1.6v-1.7h-1.7v-1.6h1.7z",
}


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str

    @classmethod
    def of(cls, place: int) -> "Look":
        return cls(COLOURS[place % len(COLOURS)], list(MARKERS)[place % len(MARKERS)])

    def style_line(self, size: float = 5) -> dict[str, Any]:
        """As matplotlib's keywords. Markers are hollow, so that variants with one figure show through each other."""
        return {
            "color": self.colour,
            "marker": self.marker,
            "markersize": size,
            "markerfacecolor": "none",
            "linewidth": 1.2,
        }


def pick_shade(scale: tuple[str, ...], share: float) -> str:
    """The colour so far along a scale, in the 256 steps that matplotlib's colour maps have."""
    place = min(int(share * 256), 255) / 255
    channels = np.transpose([list(bytes.fromhex(colour[1:])) for colour in scale])
    return "#" + bytes(round(float(np.interp(place, np.linspace(0, 1, len(scale)), each))) for each in channels).hex()


def pick_harm_colours(levels: int, standing: int) -> list[str]:
    """Blues for the first levels of harm, at which a fighter is `standing`, then oranges. Darker is worse."""
    down = np.linspace(0.3, 0.95, levels - standing) if levels - standing > 1 else [0.6]
    blues = [pick_shade(BLUES, share) for share in np.linspace(0.12, 0.7, standing)]
    return [*blues, *(pick_shade(ORANGES, share) for share in down)]


def _draw_icon(shape: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="17pt" height="9pt" viewBox="-8.5 -4.5 17 9">{shape}</svg>'


def draw_mark(look: Look) -> str:
    """A variant's line and marker, for legends and tables."""
    return _draw_icon(
        f'<path d="M-8.5 0h17{MARKERS[look.marker]}" fill="none" stroke="{look.colour}" stroke-width="1.1"/>'
    )


def draw_swatch(colour: str) -> str:
    return _draw_icon(f'<rect x="-4.5" y="-4.5" width="9" height="9" fill="{colour}"/>')

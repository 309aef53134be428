"""One colour for each class or group, the same in every chart and tree."""

# Okabe and Ito's colour-blind-safe set, with grey for its black, then some of Paul Tol's.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#C8BC20", "#8C8C8C", "#AA4499", "#44AA99", "#999933", "#7B68C8",
)  # fmt: skip
ACCENT = "#D55E00"  # For the new case, and its path through a tree.
INK = "#1f2430"  # For text and lines on a light background.


def colour(code: float) -> str:
    return PALETTE[int(code) % len(PALETTE)]


def tint(code: float, strength: float) -> str:
    """The colour mixed with white, pale enough to carry dark text."""
    channels = bytes.fromhex(colour(code)[1:])
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()

"""One style for every figure. The colours stay distinct under colour blindness."""

lazy import seaborn as sns

BLUE = "#0072b2"  # ours
ORANGE = "#e69f00"  # the paper's
GREEN = "#009e73"  # people
RED = "#d55e00"
PURPLE = "#cc79a7"
GREY = "#8c8c8c"  # baselines and the undecided
PALETTE = [BLUE, ORANGE, GREEN, RED, PURPLE, GREY]


def use_style() -> None:
    """Make the book's style matplotlib's default."""
    settings = {
        "figure.figsize": (7.5, 3.6),
        "figure.dpi": 150,
        "figure.constrained_layout.use": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "legend.frameon": False,
    }
    sns.set_theme("notebook", "ticks", PALETTE, font="DejaVu Sans", font_scale=0.85, rc=settings)


def axis_label(name: object) -> str:
    """A name short enough for an axis, with its dollar signs escaped."""
    text = " ".join(str(name).split())
    return (text if len(text) <= 45 else text[:44] + "…").replace("$", r"\$")

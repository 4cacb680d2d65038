"""The figures of the chapter on training."""

from collections.abc import Mapping
from html import escape

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from twistlib.models.tasks import INPUTS, PROMPTS
from twistlib.plots.style import BLUE, GREEN, GREY

TASK_NAMES = {"topic": "Topic to twister", "style": "Style transfer"}


def show_example(row: pd.Series) -> HTML:
    """A row of the set as a causal model reads it in each task, with the target marked."""
    target = f'<mark style="background: {BLUE}30; color: inherit">{escape(row.twister)} ∎</mark>'
    lines = (
        f"<dt>{name}</dt><dd>{escape(PROMPTS[task].format_map({task: row[INPUTS[task]]}))} "
        f"{target}</dd>"
        for task, name in TASK_NAMES.items()
    )
    return HTML(f'<dl class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</dl>')


def plot_curves(curves: Mapping[tuple[str, str], pd.DataFrame]) -> None:
    """Loss curves by (task, label): a row of panels for each task, a column for each label."""
    tasks, labels = (list(dict.fromkeys(keys)) for keys in zip(*curves, strict=True))
    size = (max(7.5, 1.5 * len(labels)) if len(labels) > 1 else 5, 0.6 + 2.1 * len(tasks))
    figure, axes = plt.subplots(
        len(tasks), len(labels), figsize=size, sharex=True, sharey="row", squeeze=False
    )
    for task, row in zip(tasks, axes, strict=True):
        row[0].set_ylabel(f"{TASK_NAMES[task]}\nloss (nats a token)")
        for label, ax in zip(labels, row, strict=True):
            if (task, label) in curves:
                _draw_curve(ax, curves[task, label])
                entries = ax.get_legend_handles_labels()
            else:
                ax.text(0.5, 0.5, "not run", color=GREY, ha="center", transform=ax.transAxes)
    for label, top, bottom in zip(labels, axes[0], axes[-1], strict=True):
        top.set_title(label.replace("+", "\n+"), fontsize="small", parse_math=False)
        bottom.set_xlabel("epoch")
    figure.legend(*entries, loc="outside upper right", ncols=3)


def _draw_curve(ax: Axes, curve: pd.DataFrame) -> None:
    trained, checked = (curve.dropna(subset=name) for name in ("train_loss", "validation_loss"))
    best = curve[curve.best]
    ax.plot(trained.epoch, trained.train_loss, color=GREY, linewidth=1, label="training")
    ax.plot(checked.epoch, checked.validation_loss, "o-", color=BLUE, ms=3.5, label="validation")
    ax.plot(best.epoch, best.validation_loss, "o", color=BLUE, ms=10, mfc="none", label="kept")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=2))
    ax.margins(x=0.08)


def plot_sizes(summary: pd.DataFrame) -> None:
    """The best checkpoint's loss against the number of training rows, a line for each model."""
    tasks = summary.groupby("task", sort=False)
    _, axes = plt.subplots(1, len(tasks), figsize=(7.5, 3), sharey=True, squeeze=False)
    kinds = {"test": ("human twisters", GREEN), "validation": ("validation rows", BLUE)}
    for ax, (task, table) in zip(axes[0], tasks, strict=True):
        for (name, rows), marker in zip(table.groupby("name"), "os^Dv", strict=False):
            for column, (about, colour) in kinds.items():
                label = f"{name} on {about}"
                ax.plot(rows["size"], rows[column], marker=marker, color=colour, label=label)
        sizes = sorted(set(table["size"]))
        ax.set(title=TASK_NAMES[str(task)], xscale="log", xlabel="training rows")
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.minorticks_off()
    axes[0, 0].set_ylabel("loss (nats a token)")
    entries = axes[0, 0].get_legend_handles_labels()
    plt.figlegend(*entries, loc="outside upper right", ncols=2)


def plot_stopping(summary: pd.DataFrame) -> None:
    """The share of test outputs that each run's model ended by itself."""
    shares = summary.pivot(index="label", columns="task", values="stopped")
    shares = shares.loc[summary.label.unique(), summary.task.unique()]
    size = (7.5, 1 + 0.28 * len(shares))
    _, axes = plt.subplots(1, shares.shape[1], figsize=size, sharey=True, squeeze=False)
    for ax, (task, share) in zip(axes[0], shares.items(), strict=True):
        texts = ["not run" if pd.isna(value) else f"{value:.0f}%" for value in share]
        ax.bar_label(ax.barh(share.index, share.fillna(0), color=BLUE), texts, padding=3)
        ax.set(title=TASK_NAMES[str(task)], xlim=(0, 115), xlabel="outputs ended by the model (%)")
    axes[0, 0].invert_yaxis()


def plot_speed(tables: Mapping[str, pd.DataFrame]) -> None:
    """Each trainer's tokens a second, padding not counted, with a panel for each model."""
    _, axes = plt.subplots(1, len(tables), figsize=(7.5, 2.3), sharey=True, squeeze=False)
    for ax, (model, table) in zip(axes[0], tables.items(), strict=True):
        colours = [BLUE if name.startswith("twistlib") else GREY for name in table.index]
        ax.bar_label(ax.barh(table.index, table.rate, color=colours), fmt="{:,.0f}", padding=3)
        ax.set(title=model.rpartition("/")[2], xlabel="tokens a second")
        ax.margins(x=0.2)
    axes[0, 0].invert_yaxis()

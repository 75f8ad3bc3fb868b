"""The plots that a story declares, with the published values of its claims over them."""

from typing import Any

import numpy as np

from mark1.experiments.story import Claim, Plot, Quantity, Story
from mark1.plots.drawing import Curve
from mark1.replays.trials import Trials, shows_share
from mark1.reports.figure_rendering import Bar, bar_plot, line_plot


def plots_of(trials: Trials) -> list[tuple[Plot, str]]:
    """Each plot that has something to show, and its SVG."""
    drawn = []
    for number, plot in enumerate(trials.story.plots):
        with trials.plan.document.errors_at("story", "plots", number):
            if drawing := _drawn(plot, trials):
                drawn.append((plot, drawing))
    return drawn


def _drawn(plot: Plot, trials: Trials) -> str:
    curves = []
    bars = []
    share = True
    across = plot.x
    for line in plot.lines:
        quantity = line.within(plot)
        if trials.variants[quantity.variant].skipped:
            continue
        samples = trials.samples(quantity)
        published = _published(quantity, trials.story)
        samples = samples._replace(values=np.where(np.isfinite(samples.values), samples.values, np.nan))  # not drawn
        label = line.label or _label_of(quantity, plot, trials.story)
        lacking = int(np.isnan(samples.values).any(axis=1).sum())
        if lacking:
            label = f"{label} ({lacking} of {len(samples.values)} seeds lack a value)".strip()
        middle = samples.average(quantity.average)
        share &= shows_share(quantity)
        yes_or_no = np.isin(samples.values, (0, 1)).all()  # so the seeds' spread says no more than their mean
        if samples.places is None or (quantity.at and len(samples.places) == 1):
            seeds = [] if yes_or_no else samples.values[:, 0].tolist()
            bars.append(Bar(label, middle[0], seeds, published.get(samples.places and samples.places[0])))
        else:
            across = across or trials.story.axis(quantity)
            band = () if yes_or_no or line.dashed else np.quantile(samples.values, (0.1, 0.9), 0, method="nearest")
            order = np.argsort(samples.places)  # a series may be written in any order
            curve = Curve(
                label, np.take(samples.places, order).tolist(), middle[order], *(edge[order] for edge in band)
            )
            curves.append(curve._replace(dashed=line.dashed, published=list(published.items())))
    if curves:  # among curves, a single number is a level line
        places = np.concatenate([curve.x for curve in curves])
        ends = np.linspace(places.min(), places.max(), 50)
        curves += [Curve(bar.label, ends, np.full(len(ends), bar.value), marked=False) for bar in bars]
    name = plot.y or plot.measure.removeprefix("curve.").replace("_", " ")
    if any(line.within(plot).average == "median" for line in plot.lines):
        name += ", median of the seeds"
    if bars and not curves:
        return bar_plot(bars, name, share, plot.log_y)
    return line_plot(curves, across, name, share, plot.log_x, plot.log_y) if curves else ""


def _label_of(quantity: Quantity, plot: Plot, story: Story) -> str:
    """Whatever tells a line from the others: its variant, its step or its measure."""
    lines = [line.within(plot) for line in plot.lines]
    words = {
        "variant": story.label(quantity.variant),
        "step": quantity.step or "at the end",
        "measure": quantity.measure.replace("_", " "),
    }
    differing = [word for key, word in words.items() if len({getattr(line, key) for line in lines}) > 1]
    shares_its_variant = sum(line.variant == quantity.variant for line in lines) > 1
    return ", ".join(differing) if shares_its_variant and differing else words["variant"]


def _published(quantity: Quantity, story: Story) -> dict[Any, float]:
    """By place, the published values of the claims about just this quantity."""

    def about_it(claim: Claim) -> bool:
        return all(getattr(claim, key) == getattr(quantity, key) for key in ("variant", "measure", "step", "meets"))

    found: dict[Any, float] = {}
    for claim in filter(about_it, story.claims):
        if isinstance(claim.published, dict):
            found |= claim.published
        elif claim.published is not None:
            place = claim.at[0] if claim.at else None
            if not isinstance(place, str):
                found[place] = claim.published
    return found

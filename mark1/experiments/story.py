"""A story turns a scenario into a lesson or, with a date, a replay: variants to run, claims to judge, plots to draw."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from mark1.errors import InputError, nearest, quoted
from mark1.experiments.steps import Bounds, yaml_key
from mark1.settings.document import plain_name
from mark1.settings.model import Model, as_list

MAX_SEEDS = 10_000
MAX_POINTS = 1_000  # in a series
MAX_VARIANTS = 200
MAIN = "main"  # the scenario as it stands
SHARES = "a share is from 0 to 1; for 90% write 0.9"
COMPARISONS = "above", "below", "at_least", "at_most", "near"

_NUMBER = re.compile(r"[-+]?(\d+|\d*\.\d+)\.?([eE][-+]?\d+)?")

Sentences = Annotated[list[str], BeforeValidator(as_list)]
Place = float | Literal["first", "last"]
Series = Annotated[list[Any], Field(min_length=1, max_length=MAX_POINTS)]


class Source(Model):
    """Where a published result comes from."""

    cite: str = yaml_key(..., "The reference, as a reader would look it up")
    status: Literal["original", "second-hand", "assumed"] = yaml_key(
        ..., "Read in the document itself; read in someone else's account; or with no source found"
    )


class Variant(Model):
    """The scenario with some changes, which apply in the order of these keys."""

    label: str = yaml_key("", "Its name in plots and tables")
    like: str | None = yaml_key(None, "An earlier variant to start from")
    machine: Any = yaml_key(None, "Another machine, in place of the scenario's")
    stimuli: dict[str, Any] = Field(default_factory=dict, description="Sets to add, or to replace by name")
    steps: list[Any] | None = yaml_key(None, "Other steps, in place of the scenario's")
    set: dict[str, Any] = Field(default_factory=dict, description="Changes by dotted key, as with --set")
    data: dict[str, str] = Field(default_factory=dict, description="Dotted keys that take files found under --data")
    over: dict[str, Series] = Field(default_factory=dict, description="A series: dotted keys that change together")
    x: list[float] | None = yaml_key(None, "The series' places on a plot, if not the values of its first key")
    seeds: int | None = yaml_key(None, "How many seeds, if not the story's", ge=1, le=MAX_SEEDS)
    long: bool = yaml_key(False, "Run this only when --long is given")

    @model_validator(mode="after")
    def _one_series(self) -> Self:
        if self.x is not None and not self.over:
            raise InputError("this places a series, so it needs `over`", key="x")
        for key, values in self.over.items():
            if len(values) != len(self.places):
                raise InputError(f"has {len(values)} values, and the series {len(self.places)}", key=f"over.{key}")
        if len(set(self.places)) < len(self.places):
            raise InputError("two points of this series have the same place", key="x" if self.x else "over")
        return self

    @property
    def places(self) -> list[float]:
        values = self.x or next(iter(self.over.values()), [])
        if not all(map(is_number, values)):
            raise InputError("these values are not numbers, so give each a place under `x`", key="over")
        return list(map(float, values))


def is_number(value: Any) -> bool:
    """Whether a value is a finite number, or text that is written as one."""
    return isinstance(value, int | float | str) and bool(_NUMBER.fullmatch(str(value)))


class Quantity(Model):
    """Something to measure on every seed of a variant. A bare name stands for a variant."""

    variant: str = yaml_key(MAIN, "Whose runs to measure")
    measure: str = yaml_key("accuracy", "A number in a step's summary, `curve.` and a column, or a named measure")
    step: str | None = yaml_key(None, "A step's name, set, or number from 0; else the last that has the measure")
    at: list[Place] | None = yaml_key(
        None, "Only these places of a series or a curve: numbers, `first` or `last`", min_length=1
    )
    meets: Bounds | None = yaml_key(None, "Count the share of seeds on which the measure is within these bounds")
    average: Literal["mean", "median"] = yaml_key("mean", "How the seeds are summed up")

    @field_validator("measure")
    @classmethod
    def _in_any_case(cls, name: str) -> str:
        return plain_name(name)

    @field_validator("at", mode="before")
    @classmethod
    def _places(cls, given: Any) -> Any:
        places = [str(each).lower() for each in as_list(given)]
        if given is not None and not all(is_number(each) or each in ("first", "last") for each in places):
            raise ValueError(f"should be numbers, `first` or `last`, not {quoted(given)}")
        return None if given is None else places

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {"variant": data} if isinstance(data, str) else data

    def within(self, outer: "Quantity") -> "Quantity":
        """This quantity, with whatever it does not say taken from the claim or plot around it."""
        given = {name: self if name in self.model_fields_set else outer for name in Quantity.model_fields}
        return Quantity.model_construct(**{name: getattr(owner, name) for name, owner in given.items()})


class Rival(Quantity):
    """What a claim compares with: a bare number, a variant's name, or whichever keys differ from the claim's."""

    value: float | None = yaml_key(None, "A fixed number")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if str(data).endswith("%"):
            raise InputError(SHARES)
        return {"value": data} if is_number(data) else super().from_shorthand(data)


class Claim(Quantity):
    """A published number and a tolerance, or else comparisons that must all hold."""

    says: str = yaml_key(..., "The claim, in a sentence", max_length=1000)
    source: str | None = yaml_key(None, "The name of one of the story's sources")
    published: float | dict[float, float] | None = yaml_key(None, "The published value, or one for each place")
    published_as: Literal["exactly", "at_least", "at_most"] = yaml_key(
        "exactly", "Whether the source gives only a bound"
    )
    tolerance: float | None = yaml_key(None, "The most that the measured value may be off", ge=0)
    relative_tolerance: float | None = yaml_key(None, "Or that, as a share of the published value", "share", ge=0)
    above: Rival | None = yaml_key(None, "It is more than this")
    below: Rival | None = yaml_key(None, "It is less than this")
    by: float = yaml_key(0, "The gap that `above` and `below` must exceed", ge=0)
    at_least: Rival | None = yaml_key(None, "It is no less than this")
    at_most: Rival | None = yaml_key(None, "It is no more than this")
    near: Rival | None = yaml_key(None, "It is within the tolerance of this")
    fitted: bool = yaml_key(
        False, "The machine was fitted to this result, so a match is called fitted, and not reproduced"
    )
    every_seed: bool = yaml_key(False, "Hold each seed to the claim, rather than their average")
    if_differs: str = yaml_key("", "The likely reason, shown if the claim fails", max_length=2000)

    @field_validator("published", mode="before")
    @classmethod
    def _plain_numbers(cls, given: Any) -> Any:
        for each in [*given, *given.values()] if isinstance(given, dict) else [given]:
            if each is not None and not is_number(each):
                raise ValueError(SHARES if str(each).endswith("%") else f"should be a number, not {quoted(each)}")
        return given

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        tolerances = sum(each is not None for each in (self.tolerance, self.relative_tolerance))
        numeric = self.published is not None
        for broken, cause, key in (
            (numeric == bool(self.rivals), f"give either `published` or any of {', '.join(COMPARISONS)}", ""),
            (self.published == {}, "give a value for one or more places", "published"),
            (numeric and not self.source, "a published value needs its `source`", "published"),
            ((numeric or self.near) and tolerances != 1, "give either `tolerance` or `relative_tolerance`", ""),
            (tolerances and not (numeric or self.near), "a tolerance goes with `published` or `near`", ""),
            (self.by and not (self.above or self.below), "this goes with `above` or `below`", "by"),
            (isinstance(self.published, dict) and self.at, "the published values have their places already", "at"),
        ):
            if broken:
                raise InputError(cause, key=key)
        return self

    @property
    def rivals(self) -> dict[str, Rival]:
        return {name: getattr(self, name) for name in COMPARISONS if getattr(self, name)}


class Line(Quantity):
    """A curve, or a bar if the quantity is a single number."""

    label: str = yaml_key("", "Its name, if not the variant's")
    dashed: bool = yaml_key(False, "Draw it dashed, in the colour of the line before, as for that line's theory")


class Plot(Quantity):
    """Lines, with the published values of their claims. Each takes from the plot whatever it does not say."""

    title: str = yaml_key(..., "What it shows", max_length=200)
    caption: str = yaml_key("", "How to read it", max_length=2000)
    x: str = yaml_key("", "The name of the horizontal axis", max_length=200)
    y: str = yaml_key("", "The name of the vertical axis", max_length=200)
    log_x: bool = yaml_key(False, "Space the horizontal axis by ratios")
    log_y: bool = yaml_key(False, "Space the vertical axis by ratios")
    lines: list[Line] = yaml_key([MAIN], "What to draw", min_length=1, max_length=40, validate_default=True)


class Story(Model):
    """What makes a scenario a lesson or, with a `date`, a replay."""

    date: str = yaml_key("", "1960-06-23, 1958-11, or any text that starts with the year", max_length=200)
    place: str = yaml_key("", "Where it was done", max_length=200)
    ran_on: str = yaml_key("", "The machine that it was done on, if any", max_length=200)
    order: float = yaml_key(0, "The place among the lessons, or among replays of the same date")
    sources: dict[str, Source] = Field(default_factory=dict, description="References, by a short name")
    assumed: Sentences = yaml_key([], "What the sources do not say, and had to be chosen")
    hindsight: Sentences = yaml_key([], "Assumptions chosen after seeing the published figure")
    question: str = yaml_key("", "Something for students to think about", max_length=2000)
    get_data: str = yaml_key("", "How to get the files that variants take from --data", max_length=2000)
    seeds: int = yaml_key(10, "How many seeds, counting on from the scenario's", ge=1, le=MAX_SEEDS)
    steps: list[Any] | None = yaml_key(None, "The steps that the variants start from, if not the scenario's own")
    variants: dict[str, Variant] = Field(default_factory=dict, max_length=MAX_VARIANTS, description="By a short name")
    claims: list[Claim] = yaml_key(..., "What should be found", min_length=1)
    plots: list[Plot] = yaml_key([], "What to draw in the report")

    @field_validator("date")
    @classmethod
    def _a_real_day(cls, text: str) -> str:
        if text and not re.match(r"\d{4}", text):
            raise ValueError(f"start with the year, as in 1960-06-23, not {quoted(text)}")
        _date_in_words(text)
        return text

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        def require(name: str | None, names: list[str], what: str, key: str) -> None:
            if name is not None and name not in names:
                raise InputError(f"no {what} is called {quoted(name)}{nearest(name, names)}", key=key)

        for number, (name, variant) in enumerate(self.variants.items()):
            require(variant.like, list(self.variants)[:number], "earlier variant", f"variants.{name}.like")
        for key, quantity in self.quantities().items():
            require(quantity.variant, [MAIN, *self.variants], "variant", key)
        for number, claim in enumerate(self.claims):
            require(claim.source, list(self.sources), "source", f"claims.{number}.source")
        return self

    @property
    def when(self) -> str:
        """The date in words."""
        return _date_in_words(self.date)

    def quantities(self) -> dict[str, Quantity]:
        """All that the claims and plots measure, by the key at which each is written."""
        found: dict[str, Quantity] = {}
        for n, claim in enumerate(self.claims):
            found[f"claims.{n}"] = claim
            rivals = claim.rivals.items()
            found |= {f"claims.{n}.{name}": rival.within(claim) for name, rival in rivals if rival.value is None}
        for n, plot in enumerate(self.plots):
            found |= {f"plots.{n}.lines.{k}": line.within(plot) for k, line in enumerate(plot.lines)}
        return found

    def lineage(self, name: str) -> dict[str, Variant]:
        """The variants that this one inherits from through `like`, oldest first, and then the variant itself."""
        variant = self.variants.get(name, Variant())
        return (self.lineage(variant.like) if variant.like else {}) | {name: variant}

    def axis(self, quantity: Quantity) -> str:
        """The name of a series' axis: from a plot of it if there is one, and otherwise from its variant's first key."""
        if quantity.measure.startswith("curve."):
            return "passes"
        series = [each for each in self.lineage(quantity.variant).values() if each.over]
        owner = "variant" if series else "measure"  # whose places they are
        for plot in self.plots:
            if plot.x and getattr(quantity, owner) in (getattr(line.within(plot), owner) for line in plot.lines):
                return plot.x
        return _without_step(next(iter(series[-1].over))) if series and not series[-1].x else "place"

    def label(self, name: str) -> str:
        return self.variants.get(name, Variant()).label or name.replace("_", " ")


def _without_step(key: str) -> str:
    """`steps.0.train.passes` is "passes". Other keys are names that the reader can look up."""
    return re.sub(r"^steps\.\d+\.\w+\.", "", key)


def _date_in_words(text: str) -> str:
    if not re.fullmatch(r"\d{4}(-\d\d){1,2}", text):
        return text
    day = date.fromisoformat(f"{text}-01"[:10])
    return f"{day.day} {day:%B %Y}" if len(text) == 10 else f"{day:%B %Y}"

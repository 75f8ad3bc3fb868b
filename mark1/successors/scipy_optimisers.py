"""SciPy's optimisers in place of gradient descent. Each pass through the training set ends in one round of search.

    lbfgs        from the present weights, steer by the curvature that the last few gradients imply
    restarts     the same, from fresh random weights
    annealing    jump at random, uphill too, and less far as the temperature falls; no gradient is used

The weights that a round finds are kept only if their loss is lower.
"""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from mark1.compute import rng
from mark1.core.labels import Label
from mark1.errors import InputError
from mark1.settings.model import Model
from mark1.successors.config import NetworkConfig, later
from mark1.successors.descent import Descent
from mark1.successors.network import Network
from mark1.successors.network_training import Lesson

MAX_SEARCHED = 2_000_000  # L-BFGS keeps 25 numbers for each weight
MAX_ANNEALED = 10_000


class SearchSettings(Model):
    """An optimiser that takes the place of `descent`, of which only the penalty still counts."""

    method: Literal["lbfgs", "restarts", "annealing"] = later("lbfgs", "The optimiser")
    evaluations: int = later(50, "About how often a round works out the lesson's loss", ge=1, le=10**7)
    bound: float = later(10.0, "Annealing keeps each weight within this of zero", gt=0, le=1e6)


class SearchConfig(NetworkConfig):
    """A multilayer perceptron whose weights are found by L-BFGS, restarts or annealing."""

    learner: str = later("search", "The kind of machine")
    search: SearchSettings = Field(default_factory=SearchSettings)

    @property
    def max_weights(self) -> int:
        return MAX_ANNEALED if self.search.method == "annealing" else MAX_SEARCHED


class Searcher(Network[SearchConfig]):
    config_type = SearchConfig
    default_config = "lbfgs"
    works_by_passes = True

    def _rule(self, lesson: int) -> Descent:
        return Descent(lesson, rate=0.0)  # only answers

    def teach(self, image: Any, label: Label | None) -> Label | None:
        if label is not None:
            raise InputError("this machine searches on a whole lesson, and cannot be taught one card; use `train`")
        return super().teach(image, None)

    def after_pass(self, lesson: Lesson, labels: np.ndarray) -> None:
        from scipy.optimize import dual_annealing, minimize

        search = self.config.search
        measure = self.objective(lesson, labels)
        start = self.values
        if search.method == "annealing":
            found = dual_annealing(
                lambda values: measure(values)[0],
                [(-search.bound, search.bound)] * len(start),
                x0=start.clip(-search.bound, search.bound),
                maxiter=search.evaluations,
                maxfun=search.evaluations,
                no_local_search=True,
                seed=rng.key(self.seeds.noise, "annealing", self.presentations) % 2**32,
            )
        else:
            fresh = search.method == "restarts" and self.taught > len(lesson)
            origin = self.drawn_weights(self.net.layers, self.presentations).astype(float) if fresh else start
            found = minimize(measure, origin, jac=True, method="L-BFGS-B", options={"maxfun": search.evaluations})
        if found.fun < measure(start)[0]:
            self.put(found.x)

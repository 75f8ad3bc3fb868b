import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine, make_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from mark1 import InputError, Machine, Mark1Classifier
from mark1.stimuli import StimulusSet, make_deck

DECK = make_deck(StimulusSet(letters="EFX", count=90, shift=3, rotation=10), (20, 20), 1, "lesson")
ROWS = DECK.light.reshape(90, -1)


def test_scikit_learns_checks_pass_with_no_expected_failure():
    assert sum(result["status"] == "passed" for result in check_estimator(Mark1Classifier(), on_skip=None)) > 45


@pytest.mark.parametrize("rows", [ROWS, ROWS / 255, ROWS.astype(float), ROWS.astype(int) * 3 - 40])
def test_pictures_on_any_scale_train_the_same_machine(rows):
    machine = Machine(seed=4)
    machine.train(DECK.light, DECK.labels, passes=2)
    assert Mark1Classifier("mark1", seed=4, passes=2).fit(rows, DECK.labels).machine_.fingerprint == machine.fingerprint


def test_it_follows_the_lamps_and_falls_back_on_the_nearest_class():
    fitted = Mark1Classifier("mark1", passes=1).fit(ROWS, DECK.labels)
    shown, said = fitted.machine_.read(DECK.light).answers, fitted.predict(ROWS)
    assert 0 < np.count_nonzero(shown < 0) < 90
    assert np.array_equal(said[shown >= 0], fitted.classes_[shown[shown >= 0]])
    lamps = np.array([[-1, -1], [1, -1], [-1, 1]])
    nearest = (fitted.machine_.nets(DECK.light) @ lamps.T).argmax(axis=1)
    assert np.array_equal(said, fitted.classes_[nearest])


def test_measurements_in_a_pipeline_and_digits_in_a_grid_search():
    assert (
        cross_val_score(make_pipeline(StandardScaler(), Mark1Classifier()), *load_iris(return_X_y=True)).mean() > 0.85
    )
    grid = {"overrides": [{"association.units": units} for units in (4, 512)]}
    search = GridSearchCV(Mark1Classifier(), grid, cv=3).fit(*load_digits(n_class=2, return_X_y=True))
    assert search.best_params_["overrides"] == {"association.units": 512}
    assert search.best_score_ > 0.95


def test_oblong_pictures_need_their_shape():
    rows = np.pad(DECK.light, ((0, 0), (0, 0), (2, 2))).reshape(90, -1)
    assert Mark1Classifier(shape=(20, 24), passes=30).fit(rows, DECK.labels).score(rows, DECK.labels) > 0.9
    with pytest.raises(ValueError, match="shape"):
        Mark1Classifier(shape=(20, 20)).fit(rows, DECK.labels)


def score(model, X, y):
    return cross_val_score(model, X, y, cv=StratifiedKFold(3, shuffle=True, random_state=0)).mean()


def generated(columns, classes):
    options = {"n_informative": columns // 2, "n_classes": classes, "n_clusters_per_class": 1, "random_state": 1}
    return make_classification(900, columns, **options)


DATA = {
    "digits": lambda: load_digits(return_X_y=True),
    "wine": lambda: load_wine(return_X_y=True),
    "cancer": lambda: load_breast_cancer(return_X_y=True),
    "64 columns": lambda: generated(64, 10),
    "500 columns": lambda: generated(500, 2),
    "26 letters": lambda: (lambda deck: (deck.light.reshape(len(deck), -1), deck.labels))(
        make_deck(StimulusSet(letters="all", typeface="all", count=780, shift=1.5, rotation=10))
    ),
}


@pytest.mark.parametrize("name", DATA)
def test_the_default_keeps_up_with_scikit_learns_perceptron(name):
    X, y = DATA[name]()
    assert score(Mark1Classifier(), X, y) >= score(make_pipeline(StandardScaler(), Perceptron()), X, y) - 0.03


@pytest.mark.parametrize("config", ["auto", "mark1"])
def test_the_number_of_columns_decides_nothing(config):
    X, y = load_breast_cancer(return_X_y=True)
    assert all(score(Mark1Classifier(config), np.tile(X, 4)[:, :columns], y) > 0.9 for columns in (63, 64, 100))


def test_pictures_are_still_learned_after_a_standard_scaler():
    X, y = load_digits(return_X_y=True)
    assert score(make_pipeline(StandardScaler(), Mark1Classifier()), X, y) > 0.92


def test_skew_units_and_an_outlier_make_no_difference():
    X, y = load_wine(return_X_y=True)
    spoilt = np.exp(3 * StandardScaler().fit_transform(X)) * np.logspace(-6, 6, 13) - 5
    spoilt[0] = 1e30
    assert score(Mark1Classifier(), spoilt, y) > 0.94


def test_partial_fit_makes_one_pass_through_the_first_reading():
    X, y = load_wine(return_X_y=True)
    piecewise = Mark1Classifier().partial_fit(X, y, classes=[0, 1, 2]).partial_fit(X, y)
    assert piecewise.machine_.fingerprint == Mark1Classifier(passes=2).fit(X, y).machine_.fingerprint
    reading = piecewise.reading_
    assert piecewise.partial_fit(X[:5], y[:5]).reading_ is reading
    with pytest.raises(ValueError, match="not among the classes"):
        piecewise.partial_fit(X[:1], [7])
    with pytest.raises(ValueError, match="rows that differ"):
        Mark1Classifier().partial_fit(X[:1], y[:1], classes=[0, 1, 2])


def test_an_ensemble_gives_each_member_its_own_seed():
    bag = BaggingClassifier(Mark1Classifier("mark1"), 3, bootstrap=False, random_state=0).fit(ROWS, DECK.labels)
    assert len({member.machine_.seed for member in bag.estimators_}) == 3


def test_it_records_how_training_ended():
    short, long = (Mark1Classifier("ideal", passes=passes).fit(ROWS, DECK.labels) for passes in (1, 200))
    assert (short.n_iter_, short.converged_, long.n_iter_, long.converged_) == (1, False, 200, True)
    assert len(long.curve_) == 200 and long.stop_reason_


@pytest.mark.parametrize("is_negative", [False, True])
def test_booleans_give_what_the_same_numbers_give(is_negative):
    deck = make_deck(StimulusSet(letters="EF", count=2500, shift=3))
    X = (deck.light.reshape(len(deck), -1) > 127) ^ is_negative
    as_booleans, as_numbers = (Mark1Classifier(passes=1).fit(each, deck.labels) for each in (X, X.astype(float)))
    assert as_booleans.reading_ == as_numbers.reading_
    assert as_booleans.machine_.fingerprint == as_numbers.machine_.fingerprint
    assert np.array_equal(as_booleans.decision_function(X), as_numbers.decision_function(X))


def test_numbered_columns_in_another_order_and_dates_are_refused():
    X, y = load_iris(return_X_y=True)
    table = pd.DataFrame(X)
    fitted = Mark1Classifier().fit(table, y)
    assert fitted.score(table, y) == fitted.score(X, y)
    with pytest.raises(InputError, match="another order"):
        fitted.predict(table[[2, 1, 0, 3]])
    with pytest.raises(InputError, match="'day' holds dates"):
        fitted.fit(table.rename(columns=str).assign(day=pd.date_range("2020-01-01", periods=150)), y)


def test_a_sparse_table_of_words_is_learned_about_as_well_as_by_scikit_learn():
    words = (np.random.default_rng(0).random((1000, 400)) < 0.02).astype(int)
    labels = words[:, :40].sum(axis=1) > words[:, 40:80].sum(axis=1)
    models = Mark1Classifier(), Perceptron()
    ours, theirs = (model.fit(words[:750], labels[:750]).score(words[750:], labels[750:]) for model in models)
    assert ours > theirs - 0.06


def test_partial_fit_gives_a_warning_once_until_the_next_fit(caplog):
    X, y = load_iris(return_X_y=True)
    classifier = Mark1Classifier().partial_fit(X, y, classes=[0, 1, 2])
    for warnings in 1, 2:
        for times in 100, 100, 200:
            classifier.partial_fit(X * times, y)
        assert caplog.text.count("was clipped") == warnings
        classifier.fit(X, y)


def test_the_config_of_a_later_learner_is_refused():
    with pytest.raises(InputError, match="config: Mark1Classifier takes only Mark I configs"):
        Mark1Classifier(config="mlp").fit(ROWS, DECK.labels)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_series_gets_scikit_learns_own_refusal():
    X, y = load_iris(return_X_y=True, as_frame=True)
    with pytest.raises(ValueError, match=r"2-dimensional|2D"):
        Mark1Classifier().fit(X.iloc[:, 0], y)
    with pytest.raises(ValueError, match=r"2-dimensional|2D"):
        Mark1Classifier().fit(X, y).predict(X.iloc[0])

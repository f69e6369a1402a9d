"""The models that go by a name. Their parameters are scikit-learn's."""

from typing import Any

from strategies.logistic.model import Logistic
from strategies.registry import model


@model
def logistic() -> Logistic:
    """Logistic regression, which refits exactly and at once."""
    return Logistic()


@model(limits={"C": (1e-6, 1e6), "gamma": ("scale", "auto", 1e-9, 1e6)})
def svm(C: float = 1.0, gamma: float | str = "scale") -> Any:
    """A support vector machine with the RBF kernel."""
    from sklearn.svm import SVC

    return SVC(C=C, gamma=gamma)


@model(limits={"n_estimators": (1, 2000), "max_depth": (1, 1000), "min_samples_leaf": (1, 1000)})
def forest(n_estimators: int = 100, max_depth: int | None = None, min_samples_leaf: int = 1) -> Any:
    """A random forest."""
    from strategies.forest import Forest

    return Forest(n_estimators, max_depth, min_samples_leaf)


@model(limits={"n_neighbors": (1, 1000), "weights": ("distance", "uniform")})
def knn(n_neighbors: int = 5, weights: str = "distance") -> Any:
    """The nearest neighbours, of which the nearer count for more."""
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(n_neighbors, weights=weights)


@model("naive-bayes", limits={"var_smoothing": (1e-12, 1e3)})
def naive_bayes(var_smoothing: float = 0.1) -> Any:
    """Gaussian naive Bayes, smoothed so that one row can stand for a class."""
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=var_smoothing)


@model(limits={"hidden": (1, 1000), "alpha": (0.0, 1e3)})
def mlp(hidden: int = 32, alpha: float = 0.1) -> Any:
    """A neural network with one hidden layer."""
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier((hidden,), alpha=alpha, solver="lbfgs")

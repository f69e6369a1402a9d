"""Our own strategy, which teaches the model what a better calibrated belief holds.

EER lets the overconfident model judge its own refits. Here the belief is the judge.
"""

import numpy as np

from strategies.arrays import Floats, table_blocks
from strategies.builtin.belief import Belief, hazard
from strategies.builtin.embedding import Embedding
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# Farther from the boundary a label may help for a step, but later labels soon undo its work.
SHORTLIST = 64
# The width of the step from one class to the other, as a share of the mean size of a margin.
SOFTNESS = 0.4
CURIOSITY = 3
# Gaps this close differ by rounding alone.
SAME_GAP = 1e-9


def _features(points: Candidates) -> Floats:
    state = points.state
    embedding = state.once(Embedding)
    if points.positions is None:
        return embedding.of_points(points.X)
    return embedding.of_rows(state.pool_rows[points.positions])


def _votes(margins: Floats) -> Floats:
    """Soft signs, which do not change when a model's weights merely grow."""
    width = SOFTNESS * np.abs(margins).mean(axis=-1, keepdims=True)
    votes = margins / np.maximum(width, 1e-300)
    return np.tanh(votes, out=votes)


class _Lesson:
    """One two-class model, the belief about its labels, and the rows on which they meet."""

    def __init__(self, rows: Candidates, features: Floats) -> None:
        state, self.rows = rows.state, rows
        self.belief = Belief(state.once(Embedding).of_rows(state.labeled_rows), state.y_labeled)
        opinion = self.belief.of(features)
        self.expected_labels = 2 * opinion.chance - 1
        self.agreement = _votes(rows.margin) @ self.expected_labels
        self.sway = opinion.loadings * opinion.density[:, None]
        self.doubt = opinion.loadings.T @ self.sway

    def gains(self, points: Candidates, features: Floats) -> Floats:
        """What a label is expected to add to the model's accuracy, and to the belief's.

        To first order, the covariance of two labels is 4 ρ φ(z) φ(z′).
        """
        x, refit = self.belief.of(features), points.state.refit(points)
        if_plus, if_minus = np.split(_votes(refit.margins_at(self.rows)), 2)
        turns = if_plus - if_minus
        agreement = if_minus @ self.expected_labels + x.chance * (turns @ self.expected_labels)
        agreement += 2 * x.density * (turns @ self.sway * x.loadings).sum(axis=1)
        learning = hazard(x.z) * hazard(-x.z) * (x.loadings @ self.doubt * x.loadings).sum(axis=1)
        return np.array([agreement - self.agreement, learning]) / (2 * len(self.rows))


def _gaps(points: Candidates) -> Floats:
    """log(P₁ / P₂) of the two likeliest labels."""
    second, first = np.sort(points.log_P, axis=0)[-2:]
    return first - second


class _Tutor:
    """The lessons of one state, and the shortlist: the pool's rows nearest to the boundary."""

    def __init__(self, state: State) -> None:
        pool, embedding = state.candidates(), state.once(Embedding)
        features = embedding.of_rows(embedding.anchor_rows)
        self.lessons = [_Lesson(x, features) for x in state.rows(embedding.anchor_rows).binary]
        gaps, last = _gaps(pool), min(SHORTLIST, len(pool)) - 1
        self.edge = np.partition(gaps, last)[last] + SAME_GAP
        listed = np.flatnonzero(gaps <= self.edge)
        values = self.values(pool[listed])
        self.lowest, self.highest = values.min(), values.max()
        self.pool_scores = self._beyond(gaps)
        self.pool_scores[listed] = values

    def scores(self, points: Candidates) -> Floats:
        if points.positions is not None:
            return self.pool_scores[points.positions]
        gaps = _gaps(points)
        scores, near = self._beyond(gaps), gaps <= self.edge
        scores[near] = self.values(points[near])
        return scores

    def gains(self, points: Candidates) -> Floats:
        gains = np.zeros((2, len(points)))
        for part in table_blocks(len(points), 8 * len(self.lessons[0].rows)):
            some = points[part]
            features = _features(some)
            for lesson, x in zip(self.lessons, some.binary, strict=True):
                gains[:, part] += lesson.gains(x, features)
        return gains

    def values(self, points: Candidates) -> Floats:
        teaching, learning = self.gains(points)
        return teaching + CURIOSITY * learning

    def _beyond(self, gaps: Floats) -> Floats:
        """Below the whole shortlist, and the lower the farther out."""
        distance = 1 - self.edge / np.maximum(gaps, self.edge)
        return self.lowest - distance * ((self.highest - self.lowest) / 4 + 1e-9)


def _terms(state: State, candidates: Candidates) -> Terms:
    tutor, features = _Tutor(state), _features(candidates)
    chances = np.array([lesson.belief.of(features).chance for lesson in tutor.lessons])
    chances = np.vstack([chances, 1 - chances]) if len(chances) == 1 else chances
    teaching, learning = tutor.gains(candidates)
    beyond = tutor.scores(candidates) - teaching - CURIOSITY * learning
    return {
        "belief π(y|x)": chances,
        "T, the model’s gain": teaching,
        "I, the belief’s gain": learning,
        "for lying far from the boundary": beyond * (_gaps(candidates) > tutor.edge),
    }


@strategy(
    family="belief",
    formula=f"T + {CURIOSITY} I, among the {SHORTLIST} pool points nearest to the boundary",
    parts=_terms,
    needs_weights=True,
)
def tutor(state: State, candidates: Candidates) -> Floats:
    """Asks where the refitted model would agree most with a calibrated belief about the pool."""
    return _Tutor(state).scores(candidates)

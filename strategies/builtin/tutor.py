"""Our own strategy, which teaches the model what a better calibrated belief holds.

EER lets the overconfident model judge its own refits. Here the belief is the judge.
"""

import numpy as np

from strategies.arrays import Floats, Indices, table_blocks
from strategies.batches import copy_numbers, first_best
from strategies.builtin.belief import Belief, Opinion, hazard
from strategies.builtin.embedding import Embedding
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# With no shortlist, runs on text did worse: they spent labels on gains that did not last.
SHORTLIST = 64
# The width of the step from one class to the other, as a share of the mean size of a lead.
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


def _gaps(points: Candidates) -> Floats:
    """log(P₁ / P₂) of the two likeliest labels."""
    second, first = np.sort(points.log_P, axis=0)[-2:]
    return first - second


def _chances(opinions: list[Opinion]) -> Floats:
    """π(y|x), by label, from the opinion of each class against the rest."""
    chances = np.array([opinion.chance for opinion in opinions])
    return np.vstack([chances, 1 - chances]) if len(chances) == 1 else chances / chances.sum(axis=0)


class _Lesson:
    """What one class's model should learn at the anchors.

    At each it has a `rival` margin to beat, and passing that is `worth` so much accuracy.
    """

    def __init__(self, anchors: Candidates, opinion: Opinion, rival: Floats, worth: Floats) -> None:
        self.anchors, self.rival, self.worth = anchors, rival, worth
        self.agreement = self._votes(anchors.margin) @ worth
        self.sway = opinion.loadings * opinion.density[:, None]
        self.doubt = opinion.loadings.T @ self.sway

    def gains(self, points: Candidates, x: Opinion) -> Floats:
        """What a label is expected to add to the model's accuracy, and to the belief's.

        To first order, the covariance of two labels is 4 ρ φ(z) φ(z′).
        """
        margins = points.state.refit(points).margins_at(self.anchors)
        if_plus, if_minus = np.split(self._votes(margins), 2)
        turns = if_plus - if_minus
        agreement = if_minus @ self.worth + x.chance * (turns @ self.worth)
        agreement += 2 * x.density * (turns @ self.sway * x.loadings).sum(axis=1)
        learning = hazard(x.z) * hazard(-x.z) * (x.loadings @ self.doubt * x.loadings).sum(axis=1)
        return np.array([agreement - self.agreement, learning]) / (2 * len(self.anchors))

    def _votes(self, margins: Floats) -> Floats:
        """Soft signs of the lead, on its own scale: weights that merely grow earn nothing."""
        leads = margins - self.rival
        leads /= np.maximum(SOFTNESS * np.abs(leads).mean(axis=-1, keepdims=True), 1e-300)
        return np.tanh(leads, out=leads)


class _Tutor:
    """The beliefs and lessons of one state, and the scores of its pool."""

    def __init__(self, state: State) -> None:
        embedding = state.once(Embedding)
        labeled = embedding.of_rows(state.labeled_rows)
        self.beliefs = [Belief(labeled, one.y_labeled) for one in state.binary]
        self.lessons = self._lessons(state, embedding)

        copies = state.once(copy_numbers)[state.pool_rows]
        _, firsts, originals = np.unique(copies, return_index=True, return_inverse=True)
        distinct = state.candidates()[firsts]
        gaps, last = _gaps(distinct), min(SHORTLIST, len(distinct)) - 1
        self.edge = np.partition(gaps, last)[last] + SAME_GAP
        listed = np.flatnonzero(gaps <= self.edge)
        # The copies' numbers differ between processes, and rounding must not follow their order.
        listed = listed[np.argsort(firsts[listed])]
        values = self._values(distinct[listed])
        self.lowest, self.highest = values.min(), values.max()
        scores = self._beyond(gaps)
        scores[listed] = values
        self.pool_scores = scores[originals]

    def scores(self, points: Candidates) -> Floats:
        if points.positions is not None:
            return self.pool_scores[points.positions]
        gaps = _gaps(points)
        scores, near = self._beyond(gaps), gaps <= self.edge
        scores[near] = self._values(points[near])
        return scores

    def opinions(self, features: Floats) -> list[Opinion]:
        return [belief.of(features) for belief in self.beliefs]

    def gains(self, points: Candidates) -> Floats:
        gains = np.zeros((2, len(points)))
        for part in table_blocks(len(points), 8 * len(self.lessons[0].anchors)):
            some = points[part]
            opinions = self.opinions(_features(some))
            gains[:, part] = sum(map(_Lesson.gains, self.lessons, some.binary, opinions))
        return gains

    def _lessons(self, state: State, embedding: Embedding) -> list[_Lesson]:
        anchors = state.rows(embedding.anchor_rows).binary
        opinions = self.opinions(embedding.of_rows(embedding.anchor_rows))
        chances, each = _chances(opinions), np.arange(len(anchors[0]))
        margins = np.zeros(chances.shape)  # the second of two classes has no model, and stays at 0
        margins[: len(anchors)] = [x.margin for x in anchors]
        second, first = np.argsort(margins, axis=0)[-2:]
        rivals = ((np.where(first == k, second, first), each) for k in range(len(anchors)))
        return [
            _Lesson(anchors[k], opinions[k], margins[rival], chances[k] - chances[rival])
            for k, rival in enumerate(rivals)
        ]

    def _values(self, points: Candidates) -> Floats:
        teaching, learning = self.gains(points)
        return teaching + CURIOSITY * learning

    def _beyond(self, gaps: Floats) -> Floats:
        """Below the whole shortlist, and the lower the farther out."""
        distance = 1 - self.edge / np.maximum(gaps, self.edge)
        return self.lowest - distance * ((self.highest - self.lowest) / 4 + 1e-9)


def _terms(state: State, candidates: Candidates) -> Terms:
    tutor = _Tutor(state)
    teaching, learning = tutor.gains(candidates)
    beyond = tutor.scores(candidates) - teaching - CURIOSITY * learning
    return {
        "belief π(y|x)": _chances(tutor.opinions(_features(candidates))),
        "T, the model's gain": teaching,
        "I, the belief's gain": learning,
        "off the shortlist": np.where(_gaps(candidates) > tutor.edge, beyond, 0),
    }


def _rehearsed(state: State, candidates: Candidates, count: int) -> Indices:
    """Ask one by one, and let the belief answer. A copy of a chosen row waits for all others."""
    rows, chosen = state.pool_rows[candidates.positions], list[int]()
    copies, turns = state.once(copy_numbers)[rows], np.zeros(len(rows))
    while True:
        tutor, due = _Tutor(state), np.flatnonzero(turns == turns.min())
        positions = np.searchsorted(state.pool_rows, rows[due])
        best = first_best(tutor.pool_scores[positions])
        chosen.append(due[best])
        if len(chosen) == count:
            return np.array(chosen)
        turns += copies == copies[due[best]]
        turns[due[best]] = np.inf
        chances = _chances(tutor.opinions(_features(state.candidates()[positions[[best]]])))
        state = state.after(positions[best], state.labels[chances.argmax()])


@strategy(
    family="belief",
    formula=f"T + {CURIOSITY} I, among the {SHORTLIST} pool points nearest to the boundary",
    parts=_terms,
    choose=_rehearsed,
    needs_weights=True,
)
def tutor(state: State, candidates: Candidates) -> Floats:
    """Asks where the refitted model would agree most with a calibrated belief about the pool."""
    return _Tutor(state).scores(candidates)

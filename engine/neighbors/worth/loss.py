"""What the fits minimise: a robust loss for a number, and log loss for classes.

A score is [..., output]. A number has one output, and so have two classes: the second one's log-odds.
More classes have one each.
"""

from dataclasses import dataclass

import numpy as np

from engine.compute import Floats, Ints, compiled_kernel, inlined


@dataclass(frozen=True, eq=False)
class Loss:
    answers: Floats  # Class codes, or numbers in units of their spread.
    classes: int  # 0 for a number.
    bend: float = 1.0  # The miss at which a number's loss turns from a square into a straight line.

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    def take(self, rows: Ints) -> "Loss":
        return Loss(self.answers[rows], self.classes, self.bend)

    def truth(self) -> Floats:
        """[row, output]: what a perfect fit would say, as a number or as chances."""
        if self.classes > 2:
            return np.asarray(self.answers[:, None] == np.arange(self.classes), np.float64)
        return self.answers[:, None]

    def constant(self) -> Floats:
        """The score that knows nothing of the columns."""
        if not self.classes:
            return np.array([np.median(self.answers) if len(self.answers) else 0.0])
        logs = np.log(np.bincount(self.answers.astype(np.int64), minlength=self.classes) + 0.5)
        return np.asarray(logs - logs.mean() if self.classes > 2 else logs[1:] - logs[0])

    def at(self, scores: Floats) -> tuple[Floats, Floats, Floats]:
        """For scores [row, fit, output]: the losses [row, fit], and each score's slope and curvature."""
        scores = np.ascontiguousarray(scores)
        losses = np.empty(scores.shape[:2])
        slopes, curvatures = np.empty((2, *scores.shape))
        _evaluate(scores, self.answers, self.classes, self.bend, losses, slopes, curvatures)
        return losses, slopes, curvatures

    def total(self, scores: Floats) -> float:
        """For scores [row, output]."""
        return float(self.at(scores[:, None])[0].sum())


def log_chances(scores: Floats) -> Floats:
    """[..., class] from scores [..., output]."""
    if scores.shape[-1] == 1:
        scores = np.concatenate([np.zeros_like(scores), scores], axis=-1)
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


@compiled_kernel
def _evaluate(
    scores: Floats, answers: Floats, classes: int, bend: float, losses: Floats, slopes: Floats, curvatures: Floats
) -> None:
    for row in range(scores.shape[0]):
        for fit in range(scores.shape[1]):
            score = scores[row, fit, 0]
            if classes > 2:
                losses[row, fit] = _softmax(scores[row, fit], int(answers[row]), slopes[row, fit], curvatures[row, fit])
            elif classes:
                odds = np.exp(-abs(score))
                chance = (1 if score > 0 else odds) / (1 + odds)
                losses[row, fit] = np.log(1 + odds) + max(score, 0) - score * answers[row]
                slopes[row, fit, 0] = chance - answers[row]
                curvatures[row, fit, 0] = chance * (1 - chance)
            else:
                # The pseudo-Huber loss, with the curvature of reweighted least squares, which never overshoots.
                miss = score - answers[row]
                length = np.sqrt(1 + (miss / bend) ** 2)
                losses[row, fit] = bend * bend * (length - 1)
                slopes[row, fit, 0] = miss / length
                curvatures[row, fit, 0] = 1 / length


@inlined
def _softmax(scores: Floats, answer: int, slopes: Floats, curvatures: Floats) -> float:
    highest = -np.inf
    for score in scores:
        highest = max(highest, score)
    total = 0.0
    for each in range(len(scores)):
        slopes[each] = np.exp(scores[each] - highest)
        total += slopes[each]
    for each in range(len(scores)):
        chance = slopes[each] / total
        slopes[each] = chance - (each == answer)
        curvatures[each] = chance * (1 - chance)
    return float(np.log(total) + highest - scores[answer])

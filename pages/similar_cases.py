"""Which rows are like this one?"""

from likewise.ui.frame import tell
from likewise.ui.neighbors.stories import SimilarCases

tell(SimilarCases)

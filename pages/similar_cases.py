"""Which rows are like this one?"""

from likewise.ui.neighbors.stories import SimilarCases
from likewise.ui.telling import tell

tell(SimilarCases)

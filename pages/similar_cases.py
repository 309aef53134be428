"""Which rows are like this one?"""

from likewise.ui.neighbors.similar_cases import SimilarCases
from likewise.ui.telling import tell

tell(SimilarCases)

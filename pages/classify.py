"""What do the nearest rows vote for?"""

from likewise.ui.neighbors.stories import Classify
from likewise.ui.telling import tell

tell(Classify)

"""What do the nearest rows vote for?"""

from likewise.ui.frame import tell
from likewise.ui.neighbors.stories import Classify

tell(Classify)

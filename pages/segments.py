"""Which groups are in here?"""

from likewise.ui.frame import tell
from likewise.ui.segments.story import Segments

tell(Segments)

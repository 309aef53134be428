"""Which groups are in here?"""

from likewise.ui.segments.story import Segments
from likewise.ui.telling import tell

tell(Segments)

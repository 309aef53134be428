"""Which method predicts this column best?"""

from likewise.ui.compare import Compare
from likewise.ui.telling import tell

tell(Compare)

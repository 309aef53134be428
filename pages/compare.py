"""Which method predicts this column best?"""

from likewise.ui.compare import Compare
from likewise.ui.frame import tell

tell(Compare)

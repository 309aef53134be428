"""Which rules explain this column?"""

from likewise.ui.frame import tell
from likewise.ui.trees.story import Trees

tell(Trees)

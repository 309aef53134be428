"""Which rules explain this column?"""

from likewise.ui.telling import tell
from likewise.ui.trees.story import Trees

tell(Trees)

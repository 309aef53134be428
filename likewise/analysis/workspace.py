"""Everything that one person has open: their own table, the examples, and the steps back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from likewise.analysis.examples import EXAMPLES, OPENING_EXAMPLES, open_example
from likewise.analysis.history import History
from likewise.analysis.links import link_parameters, open_link
from likewise.analysis.state import Analysis

UPLOADED = "upload"
_MOST_SET_ASIDE = 4


@dataclass(eq=False)
class Workspace:
    analyses: dict[str, Analysis] = field(default_factory=dict)  # By example, or UPLOADED.
    chosen: str | None = None  # None while each page shows its own example.
    last_shown: str | None = None
    history: History = field(default_factory=History)
    set_aside: list[Analysis] = field(default_factory=list)  # Earlier tables of the person's own, the latest last.

    @property
    def in_hand(self) -> Analysis | None:
        """The analysis that the person chose or worked on last. An example that was only looked at is not one."""
        analysis = self.analyses.get(self.chosen or self.last_shown or "")
        return analysis if analysis and (self.chosen or _is_worked_on(analysis)) else None

    @property
    def has_work(self) -> bool:
        return bool(self.history.undone or self.set_aside) or any(map(_is_worked_on, list(self.analyses.values())))

    def key_for(self, page: str) -> str:
        if self.chosen is None and page == "data":
            # The Data page is about whichever example was last in view.
            return self.last_shown or OPENING_EXAMPLES[page]
        return self.chosen or OPENING_EXAMPLES[page]

    def show(self, page: str) -> Analysis:
        key = self.last_shown = self.key_for(page)
        if key not in self.analyses:
            self.put(key, open_example(key))
        analysis = self.analyses[key]
        analysis.results.begin_page(page)
        analysis.pages_seen = (*(seen for seen in analysis.pages_seen if seen != page), page)
        return analysis

    def choose(self, key: str | None) -> None:
        """Let one table serve every page, or with None each page its own example."""
        if key != self.chosen:
            self._record_switch("the change of table")
            self.chosen = key

    def keep_showing(self, analysis: Analysis) -> None:
        """Let an example that one page was showing serve them all."""
        self.chosen = analysis.example or UPLOADED

    def adopt(self, analysis: Analysis, change: str) -> None:
        """Put an analysis in the place of the person's own table, or of the example that it was made from."""
        key = analysis.example or UPLOADED
        self._record_switch(change, key)
        self.put(key, analysis)
        self.chosen = key

    def follow_link(self, page: str, parameters: Mapping[str, str]) -> None:
        shown = self.analyses.get(self.key_for(page))
        is_a_reload = shown is not None and link_parameters(shown) == parameters
        if not is_a_reload and (analysis := open_link(parameters)):
            self.adopt(analysis, "opening the link")

    def copy(self) -> "Workspace":
        """For a second tab. It starts with nothing to undo."""
        history = History()
        analyses = {key: analysis.copy(history) for key, analysis in dict(self.analyses).items()}
        return Workspace(analyses, self.chosen, self.last_shown, history)

    def drop_results(self, keep_in_use: bool = False) -> None:
        for key, analysis in list(self.analyses.items()):
            analysis.results.drop(keep_in_use and key == self.last_shown)

    def put(self, key: str, analysis: Analysis | None) -> Analysis | None:
        """Returns the one that was there. A table of the person's own is set aside, unless this is its new version."""
        present = self.analyses.pop(key, None)
        if key == UPLOADED:
            names = {each.name for each in (present, analysis) if each}
            kept = [each for each in self.set_aside if each.name not in names]
            is_another_table = present and not (analysis and analysis.name == present.name)
            self.set_aside = [*kept, present][-_MOST_SET_ASIDE:] if present and is_another_table else kept
        if analysis:
            analysis.history = self.history
            self.analyses[key] = analysis
        return present

    def shed(self) -> bool:
        """Free the oldest undo step, or else the oldest table set aside, but never the last. False if none is left."""
        if self.history.shorten():
            return True
        return len(self.set_aside) > 1 and bool(self.set_aside.pop(0))

    def _record_switch(self, change: str, replaced: str | None = None) -> None:
        self.drop_results()
        # Before any table has been in view, there is nothing to go back to.
        if self.last_shown or self.chosen:
            self.history.record(_Switch(change, self, self.chosen, replaced, self.analyses.get(replaced or "")))


@dataclass(eq=False)
class _Switch:
    change: str
    workspace: Workspace
    chosen: str | None
    replaced: str | None  # The key whose analysis was replaced, if any was.
    analysis: Analysis | None

    def concerns(self, analysis: object) -> bool:
        return True

    def swap(self) -> None:
        workspace = self.workspace
        workspace.drop_results()
        workspace.chosen, self.chosen = self.chosen, workspace.chosen
        workspace.last_shown = workspace.chosen
        if self.replaced:
            self.analysis = workspace.put(self.replaced, self.analysis)


def _is_worked_on(analysis: Analysis) -> bool:
    if analysis.example is None or analysis.has_own_data:
        return True
    return analysis.choices != EXAMPLES[analysis.example].choices

"""Widgets bound to settings. A control holds no value: it shows its setting's, and hands a change to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.words import exact, listing
from likewise.analysis import Analysis, Fact, Facts
from likewise.analysis.neighbor_settings import MOVED_FROM_LEARNED
from likewise.analysis.settings import HEAVIEST, Amount, Choice, Limit, Setting, Several, Switch, Weight, Whole
from likewise.ui import binding, session
from likewise.ui.text import markdown

S = TypeVar("S", bound=Setting[Any])

IN_VIEW = 10  # Fields or weights; the rest are folded away.
_WEIGHT_STEP = 0.05
_FINE_STEP = 0.01  # As learned weights have.
_ROUND_WEIGHTS = [digit * 10**power for power in range(1, 6) for digit in (1, 2, 5)]
_BATCH = 15


@dataclass
class Control(Generic[S]):
    setting: S
    label: str
    _: KW_ONLY
    help: str | None = None

    def shown(self) -> str:
        return exact(self.setting.value)

    def draw(self) -> None:
        raise NotImplementedError

    @property
    def _name(self) -> str:
        return f"{type(self).__name__}:{self.setting.name}"

    def _bind(self, shown: Any, read: Callable[[Any], Any] = lambda value: value, **how: Any) -> dict[str, Any]:
        """The arguments that tie a widget showing `shown` to the setting. `read` turns its value into the setting's."""
        setting = self.setting
        bound = binding.bind(self._name, shown, lambda value: setting.set(read(value)), **how)
        return bound | {"label": markdown(self.label), "help": markdown(self.help) if self.help else None}


@dataclass
class Select(Control[Choice[Any]]):
    names: Mapping[Any, str] = field(default_factory=dict)  # An option that has none is shown as it is.

    def shown(self) -> str:
        return self.names.get(self.setting.value, str(self.setting.value))

    def draw(self) -> None:
        options = list(self.setting.options)
        value = self.setting.value
        names = {option: self.names.get(option, str(option)) for option in options}
        # It starts afresh only if the browser has the value under another name. A new one would double it for a while.
        in_view = binding.appearance_of(self._name) or {}
        bound = self._bind(value, appearance=in_view if in_view.get(value) == names[value] else names)
        st.selectbox(options=options, index=options.index(value), format_func=names.__getitem__, **bound)


@dataclass
class Buttons(Select):
    def draw(self) -> None:
        names = {option: markdown(name) for option, name in self.names.items()}
        value = self.setting.value
        bound = self._bind(value, appearance=names)
        st.segmented_control(options=list(names), default=value, required=True, format_func=names.__getitem__, **bound)


@dataclass
class BareButtons(Buttons):
    """Their names say enough, so the label is only for a screen reader."""

    def _bind(self, shown: Any, read: Callable[[Any], Any] = lambda value: value, **how: Any) -> dict[str, Any]:
        return super()._bind(shown, read, **how) | {"label_visibility": "collapsed"}


@dataclass
class Stops(Control[Choice[int]]):
    """A slider that stops only at the setting's options."""

    def draw(self) -> None:
        options = list(self.setting.options)
        value = self.setting.value
        if len(options) > 1:
            st.select_slider(options=options, value=value, **self._bind(value, appearance=options))


@dataclass
class Multiple(Control[Several]):
    def shown(self) -> str:
        return listing(self.setting.value, most=30) or "none"

    def draw(self) -> None:
        value = self.setting.value
        st.multiselect(options=self.setting.options, default=value, placeholder="None", **self._bind(value))


@dataclass
class Toggle(Control[Switch]):
    def shown(self) -> str:
        return "on" if self.setting.value else "off"

    def draw(self) -> None:
        st.toggle(value=self.setting.value, **self._bind(self.setting.value))


@dataclass
class Counter(Control[Whole]):
    def draw(self) -> None:
        self._draw(st.number_input)

    def _draw(self, widget: Callable[..., Any]) -> None:
        least = self.setting.least
        most = self.setting.most
        value = self.setting.value
        if most > least:
            widget(min_value=least, max_value=most, value=value, step=1, **self._bind(value, appearance=(least, most)))


@dataclass
class Slider(Counter):
    def draw(self) -> None:
        self._draw(st.slider)


@dataclass
class WeightSlider(Control[Weight]):
    top: float = 5
    reach: float = 0  # A weight that it has to be able to reach.

    def draw(self) -> None:
        value = float(self.setting.value)
        fewest_steps = _WEIGHT_STEP if round(value / _WEIGHT_STEP, 9).is_integer() else _FINE_STEP
        # A slider keeps its range and its steps while it is in view, or it would change under the hand.
        in_view = binding.appearance_of(self._name)
        _, top, step = in_view if in_view and in_view[0] == self.top else (self.top, self.top, _WEIGHT_STEP)
        top = float(max(top, _round_above(max(value, self.reach), self.top)))
        step = min(step, fewest_steps)
        bound = self._bind(value, appearance=(self.top, top, step))
        st.slider(min_value=0.0, max_value=top, value=value, step=step, format="%g", **bound)


@dataclass
class AmountBox(Control[Amount]):
    def draw(self) -> None:
        value = float(self.setting.value)
        st.number_input(min_value=0.0, value=value, step=1.0, format="%g", **self._bind(value))


@dataclass
class LimitBox(Control[Limit]):
    def draw(self) -> None:
        value = None if self.setting.value is None else float(self.setting.value)
        bound = self._bind(value, can_be_cleared=True)
        st.number_input(min_value=0.0, value=None, step=1.0, format="%g", placeholder="No limit", **bound)


@dataclass
class TextBox(Control[Setting[str]]):
    def draw(self) -> None:
        st.text_input(value=self.setting.value, max_chars=200, **self._bind(self.setting.value))


@dataclass
class TextArea(Control[Setting[str]]):
    def draw(self) -> None:
        st.text_area(value=self.setting.value, max_chars=600, **self._bind(self.setting.value))


def button(label: str, action: Callable[[], object], key: str | None = None, **options: Any) -> None:
    """A button whose action runs before the page is drawn again. If it is refused, the reason is shown below."""
    key = f"button:{key or label}"
    st.button(markdown(label), key, on_click=session.callback(key, action), **options)
    if reason := session.refusal(key):
        st.error(markdown(reason))


def fold(analysis: Analysis, title: str) -> DeltaGenerator | None:
    """An expander whose content is worked out only while it is open; None while it is shut."""
    is_open = analysis.open_parts.get(title, False)
    bound = binding.bind(f"fold:{title}", is_open, partial(analysis.open_parts.__setitem__, title))
    expander = st.expander(title, is_open, **bound)
    return expander if is_open else None


def facts_of(controls: Iterable[Control[Any]], prefix: str = "") -> Facts:
    return {_fact_name(control.setting): Fact(prefix + control.label, control.shown()) for control in controls}


def in_batches(
    analysis: Analysis, name: str, controls: Sequence[Control[Any]], batch: int = _BATCH
) -> list[Control[Any]]:
    """The controls to draw: all of them, or a picker and one batch, since hundreds would stall the page."""
    if len(controls) <= batch:
        return list(controls)
    names = {
        first: f"{first + 1} to {min(first + batch, len(controls))}: {controls[first].label}…"
        for first in range(0, len(controls), batch)
    }
    first = Choice(analysis.choices, ("view", "batch", name), 0, names)
    return [Select(first, "Columns shown", names), *controls[first.value : first.value + batch]]


def _round_above(weight: float, least: float) -> float:
    return least if weight <= least else next((stop for stop in _ROUND_WEIGHTS if stop >= weight), HEAVIEST)


def _fact_name(setting: Setting[Any]) -> str:
    """A learned setting and its textbook twin are one fact, so that a pin shows them side by side."""
    if setting.path[0] == MOVED_FROM_LEARNED:
        _section, _target, *name = setting.path
        return ".".join(["neighbors", *name])
    return ".".join(setting.path)

"""The token that finds a tab's work again. It lives in the tab's sessionStorage, which a reload keeps."""

from dataclasses import dataclass

import streamlit as st

_SCRIPT = """
export default function ({ data, setTriggerValue }) {
  let kept = "";
  try {
    if (data.keep) sessionStorage.setItem("likewise", data.keep);
    kept = sessionStorage.getItem("likewise") ?? "";
  } catch {
    // Storage is blocked, so a reload will start afresh.
  }
  if (!data.keep) setTriggerValue("kept", { text: kept });
}
"""
_HAD_WORK = "!"


@dataclass(frozen=True)
class TabToken:
    token: str
    had_work: bool  # Whether there was anything to lose, which is all that outlasts the work.


def ask_tab(session: str) -> TabToken | None:
    """What the tab has kept. None until it answers, which starts another run."""
    answer = _mount(f"tab token:{session}", keep=None)
    if not isinstance(answer, dict):
        return None
    text = str(answer.get("text", ""))
    return TabToken(text.removesuffix(_HAD_WORK), text.endswith(_HAD_WORK))


def tell_tab(kept: TabToken) -> None:
    _mount("tab token", keep=kept.token + (_HAD_WORK if kept.had_work else ""))


def _mount(key: str, keep: str | None) -> object:
    # Declaring it again is a look-up, and the registry belongs to the running server.
    component = st.components.v2.component("tab_token", js=_SCRIPT)
    return component(key=key, data={"keep": keep}, on_kept_change=lambda: None).get("kept")

"""Telling a visitor how long their work is kept, and letting them end that."""

import streamlit as st

from likewise.ui import session
from likewise.ui.controls import button


def retention_note() -> None:
    lifetime = session.visits().budget.lifetime
    until = f"until you leave it alone for {lifetime / 60:.0f} minutes" if lifetime else "until Likewise is stopped"
    st.caption(
        f"Your work stays in the server's memory {until}, and a reload of this tab keeps it. "
        "It is not written to disk, and no other visitor can see it. To keep it longer, save the analysis."
    )
    if session.workspace().has_work:
        explanation = "Removes your tables and settings from the server at once. This cannot be undone."
        button("Forget my data", session.forget, type="tertiary", icon=":material/delete:", help=explanation)


def expiry_notice() -> None:
    match session.take_loss():
        case "expired":
            st.warning(
                "Your earlier work has expired: it was left idle, or the server was restarted or needed the memory. "
                "To carry on, upload your table or a saved analysis again."
            )
        case "forgotten":
            st.success("Your tables and settings have been removed from the server.")

"""A table with marked text as HTML, which is the same on the page and in a report."""

import jinja2

from likewise.ui.blocks import Marked

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("likewise.ui"), autoescape=True)


def marked_html(block: Marked) -> str:
    return _TEMPLATES.get_template("marked.html").render(block=block)

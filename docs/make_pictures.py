"""Takes the manual's pictures and the gallery's, in Chromium: `python -m docs.make_pictures`."""

import io

from PIL import Image

from likewise.analysis import EXAMPLES
from likewise.analysis.examples import example_picture
from likewise.locations import ROOT
from tests.browser.driver import Visitor, chromium, serving

THUMBNAIL = (520, 240)
PICTURES = ".js-plotly-plot, [data-testid=stGraphVizChart] svg, [data-testid=stDataFrame], table"


def photograph(part, **options):
    return Image.open(io.BytesIO(part.screenshot(**options)))


def save(image, path):
    path.parent.mkdir(exist_ok=True)
    image.convert("RGB").quantize(128).save(path, optimize=True)


def thumbnail(visitor):
    picture = visitor.page.locator(".st-key-picture").locator(PICTURES).first
    picture.wait_for()
    visitor.page.wait_for_timeout(500)
    image = photograph(picture)
    image.thumbnail(THUMBNAIL, Image.Resampling.LANCZOS)
    card = Image.new("RGB", THUMBNAIL, "white")
    card.paste(image, ((card.width - image.width) // 2, (card.height - image.height) // 2))
    return card


def main():
    with serving() as server, chromium() as browser:
        for key, example in EXAMPLES.items():
            visitor = Visitor(browser, server.url, {"width": 1040, "height": 1600})
            save(thumbnail(visitor.open(f"{example.page}?example={key}")), example_picture(key))
            visitor.page.close()

        penguins = ROOT / "data" / "penguins.csv"
        visitor = Visitor(browser, server.url, {"width": 1280, "height": 1240}).open().upload(penguins.name, penguins)
        top = {"x": 0, "y": 0, "width": 1280, "height": 580}
        save(photograph(visitor.page, clip=top), ROOT / "docs" / "guides" / "question.png")
        visitor.ask("Estimate a number", "body_mass_g", lands_on="Similar cases").press("Start from it")
        visitor.keep_scenario("as measured").page.get_by_role("spinbutton", name="flipper_length_mm").fill("205")
        visitor.page.keyboard.press("Enter")
        visitor.settle().page.mouse.move(0, 0)
        save(photograph(visitor.page), ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()

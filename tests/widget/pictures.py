"""`uv run python -m tests.widget.pictures` remakes the README's picture, the directory's screenshots and the icons.

With a folder as its argument, it puts a picture of every screen there instead.
"""

import base64
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from duebook.local.conda import ensure_program
from duebook.local.postgres import local_postgres
from tests.support import REPOSITORY
from tests.support.clock import START, Clock
from tests.support.postgres import Databases
from tests.support.stack import running_stack
from tests.widget.hosts import DESKTOP, PHONE, Chat, WebApp, chromium
from tests.widget.sample import add_household, add_month, add_week
from tests.widget.screens import every_screen

PACKAGE = REPOSITORY / "server/duebook"
LISTING = PACKAGE / "widget/listing"
# A frame in a process of its own ignores the emulated pixel density.
SHARP_FRAMES = "--disable-site-isolation-trials"
HOST_STYLES = {"variables": {"--font-sans": "Inter, system-ui"}}
ICON_PAGE = "<style>body { margin: 0; background: #2563eb } svg { display: block; width: 100%; height: auto }</style>"
README_PAGE = """
<body style="margin: 0; padding: 32px; display: flex; gap: 28px; align-items: center; background: #e9edf5">
<style>img {{ border-radius: 14px; box-shadow: 0 0 0 1px #d3d9e6 }}</style>
<img width="360" src="data:image/png;base64,{card}"><img width="951" src="data:image/png;base64,{app}">
<img width="333" src="data:image/png;base64,{phone}">
"""


def save(png, path):
    """With a palette, flat pictures take a third of the bytes."""
    path.parent.mkdir(exist_ok=True)
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)


def draw_icons(browser):
    mark = (PACKAGE / "web/static/icon.svg").read_text(encoding="utf-8")
    home_screen = PACKAGE / "widget/app"
    for size, path in (
        (192, home_screen / "icon-192.png"),
        (512, home_screen / "icon-512.png"),
        (512, LISTING / "icon.png"),
    ):
        page = browser.new_page(viewport={"width": size, "height": size})
        # The colour runs to the edges: phones and directories cut their own shape.
        page.set_content(ICON_PAGE + mark)
        save(page.screenshot(), path)


def draw_screens(browser, stack, user):
    def open_chat(width, height, scale=1, **context):
        page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale, locale="en-GB")
        page.clock.set_fixed_time(START)
        return Chat(page, ensure_program("nodejs 26.*"), user, styles=HOST_STYLES, **context)

    def picture(chat):
        chat.page.mouse.move(0, 0)
        chat.page.wait_for_timeout(1000)  # for the counts, and for the frame to take the card's height
        return chat.page.locator("iframe").screenshot()

    save(picture(open_chat(706, 600).show(view="today")), LISTING / "screenshot-1-card.png")
    app = open_chat(706, 760, displayMode="fullscreen").show(view="upcoming")
    save(picture(app), LISTING / "screenshot-2-upcoming.png")
    app.go("Today")
    app.edit("Pack for Lisbon")
    save(picture(app), LISTING / "screenshot-3-editor.png")

    add_household(user, partner := stack.new_user("UTC", "Ben"))
    add_month(user, partner)
    phone = WebApp(browser.new_page(**PHONE, device_scale_factor=2, locale="en-GB"), stack, user)
    phone.page.evaluate("document.body.style.fontFamily = 'Inter, system-ui'")
    phone.go("Groceries")
    phone.add_field.fill("Basil tomorrow +Ben")
    app = open_chat(1000, 700, 2, displayMode="fullscreen").show()
    app.go("Calendar")
    pictures = {
        "phone": phone.page.screenshot(),
        "card": picture(open_chat(360, 600, 2, theme="dark").show(view="today")),
        "app": picture(app),
    }
    page = browser.new_page(viewport={"width": 1764, "height": 730}, device_scale_factor=2)
    page.set_content(README_PAGE.format(**{name: base64.b64encode(png).decode() for name, png in pictures.items()}))
    save(page.screenshot(), REPOSITORY / "docs/images/widget.png")


def draw_every_screen(browser, stack, folder):
    looks = [
        ("phone", "light", "en-GB"),
        ("phone", "dark", "zh-CN"),
        ("desktop", "dark", "en-GB"),
        ("desktop", "light", "zh-CN"),
    ]
    for width, theme, locale in looks:
        user, partner = stack.new_user("UTC", "Ana"), stack.new_user("UTC", "Ben")
        add_week(user)
        add_household(user, partner)
        add_month(user, partner)
        size = PHONE if width == "phone" else DESKTOP
        with browser.new_context(**size, color_scheme=theme, locale=locale, reduced_motion="reduce") as context:
            widget = WebApp(context.new_page(), stack, user)
            for number, name in enumerate(every_screen(widget, user, partner)):
                widget.page.screenshot(path=folder / f"{width}-{theme}-{locale}-{number:02}-{name}.png")


def main(folder=None):
    with (
        tempfile.TemporaryDirectory() as name,
        local_postgres(Path(name)) as postgres,
        chromium(SHARP_FRAMES) as browser,
        running_stack(Databases(postgres.cluster.folder, postgres.programs), Path(name), Clock()) as stack,
    ):
        if folder:
            draw_every_screen(browser, stack, Path(folder))
        else:
            draw_icons(browser)
            user = stack.new_user("UTC", "Ana")
            add_week(user)
            draw_screens(browser, stack, user)


if __name__ == "__main__":
    main(*sys.argv[1:])

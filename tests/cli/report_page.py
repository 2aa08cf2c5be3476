"""Drive the report of report_project.py's two versions.

The arguments are a browser's name and a folder. That holds the two versions' pictures in old-pictures/ and
new-pictures/, diff's report in r/, and in c/ the report of checking new/ against old-pictures/.
"""
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

from PIL import Image, ImageChops
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

import browsers
from browsers import Page, Point
from report_project import ATLAS_USERS, ODD_NAME, ODD_VALUE

RED, YELLOW, HIGHLIGHT = (255, 0, 0), (255, 255, 0), (255, 20, 100)
OUTLINE = (255, 216, 74)
CHECK_COLORS = (232, 234, 238), (255, 255, 255)
CHECK_SIZE = 8


def texts(page: Page, selector: str) -> Any:
    return page.run("return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
                    selector)


def box_of(page: Page, selector: str) -> Any:
    return page.run("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)


def middle_of(page: Page, selector: str) -> Point:
    box = box_of(page, selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settle(page: Page) -> None:
    page.wait_until(lambda: page.find("main").get_dom_attribute("aria-busy") != "true")
    page.await_frame()


def press(page: Page, *keys: str) -> None:
    page.press(*keys)
    settle(page)


def visit(page: Page, **state: object) -> None:
    page.driver.execute_async_script(
        "addEventListener('hashchange', () => arguments[1](), {once: true}); location.hash = arguments[0]",
        urlencode(state))
    settle(page)


def seen(page: Page, selector: str) -> Image.Image:
    settle(page)
    page.run("document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", selector)
    box = box_of(page, selector)
    window = Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB")
    return window.crop([int(box[edge] + 0.5) for edge in ("left", "top", "right", "bottom")])


def middle_color(page: Page, selector: str, shift: int = 0) -> Any:
    picture = seen(page, selector)
    return picture.getpixel((picture.width // 2 + shift, picture.height // 2))


def camera(page: Page) -> list[float]:
    """The centre and scale in the address. The page's timer for writing it is shorter, so it runs first."""
    address = page.driver.execute_async_script("setTimeout(() => arguments[0](location.hash), 200)")
    return [float(number) for number in parse_qs(address[1:])["at"][0].split(",")]


def check_list(page: Page) -> None:
    assert texts(page, "#summary") == ["300 entries, 1 unchanged"], texts(page, "#summary")
    assert texts(page, "#kinds button") == [
        "2 broken", "293 changed", "1 still-broken", "1 added", "1 removed", "1 renamed", "1 mended"]
    assert texts(page, "summary .name")[:2] == ["Broken", "atlas land.png changed"]
    assert texts(page, "summary .count")[:2] == ["2", str(ATLAS_USERS)]
    assert len(page.find_all(".row:not([tabindex='-1'])")) == 1
    page.wait_until(lambda: page.find("img.thumbnail").get_property("naturalWidth"))
    page.find("#kinds .removed").click()
    assert texts(page, ".row:not([hidden]) .name") == ["removed.tmx"]
    page.find("#kinds .removed").click()
    press(page, "/", "LAND.png e-28", Keys.ENTER)
    assert texts(page, "#path, #position") == ["route-280.tmx", "1 of 7"]
    press(page, "jjk")
    assert texts(page, "#path, #position") == ["route-281.tmx", "2 of 7"]
    page.driver.back()
    page.wait_until(lambda: texts(page, "#path") == ["broken.tmx"])


def check_filter(page: Page) -> None:
    """It finds an error, a note in the list, and a value in a table."""
    for words, names in [("gone.png such", ["lost.tmx"]), ("resized", ["grown.tmx", "turned.tmx"]),
                         ("destination cave", [ODD_NAME])]:
        press(page, "/", words)
        page.wait_until(lambda: texts(page, ".row:not([hidden]) .name") == names)
        press(page, Keys.DOWN)
        assert texts(page, ".row:focus .name, #path") == [names[0]] * 2
    press(page, "/", Keys.ESCAPE)
    assert not page.find_all("#filter:focus, .row[hidden]")


def check_kinds(page: Page) -> None:
    for name, caption, fact in [("added", "After", "144 × 112"), ("removed", "Before", "80 × 480"),
                                ("renamed", "After", "from first.tmx"), ("mended", "After", "112 × 112")]:
        visit(page, entry=f"{name}.tmx")
        assert texts(page, "#kind, #after figcaption") == [name, caption]
        assert fact in texts(page, "#facts")[0]
        assert not page.find("#views").is_displayed()
    visit(page, entry="lost.tmx")
    assert "gone.png" in page.find("#facts .error").text
    visit(page, entry="never.tmx")
    assert "earlier version could not be drawn either" in page.find("#facts").text
    visit(page, entry="other.tmx")
    assert "no entry for other.tmx" in page.find("#absent").text
    assert not page.find("main").is_displayed()
    visit(page, entry="route-000.tmx")
    assert not page.find("#absent").is_displayed()
    page.wait_until(lambda: page.find("td.after img").get_property("complete"))
    assert middle_color(page, "td.before img") == (70, 150, 70)
    assert middle_color(page, "td.after img") == (200, 120, 40)


def check_names_stay_text(page: Page) -> None:
    visit(page, entry=ODD_NAME)
    assert texts(page, "#path, td.before, td.after")[:3] == [ODD_NAME, "cave", ODD_VALUE]
    assert f"object (trap at 8,{len(ODD_VALUE)})" in page.find("#changes").text
    assert "The picture is the same" in texts(page, "#facts")[0]
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")


def assert_shows(page: Page, selector: str, path: Path) -> None:
    """The picture's top left corner is in the middle of the pane, at 100%."""
    left, top = page.run("const {width, height} = document.querySelector(arguments[0]);"
                         "return [Math.round(width / 2), Math.round(height / 2)]", selector)
    picture = Image.open(path).convert("RGBA")
    picture = picture.crop((0, 0, min(picture.width, left - 1), min(picture.height, top - 1)))
    expected = Image.new("RGBA", picture.size)
    expected.putdata([CHECK_COLORS[((left + x) // CHECK_SIZE + (top + y) // CHECK_SIZE) % 2]
                      for y in range(picture.height) for x in range(picture.width)])
    expected.alpha_composite(picture)
    shown = seen(page, selector).crop((left, top, left + picture.width, top + picture.height))
    steps = ImageChops.difference(shown, expected.convert("RGB")).getextrema()
    assert max(high for _, high in steps) <= 2, (path, steps)


def check_both_pictures_are_rebuilt(page: Page, folder: Path) -> None:
    page.run("window.drawOutline = () => {}")
    for name in "opacity", "grown", "turned", "route-007":
        visit(page, entry=f"{name}.tmx", view="side", at="0,0,1")
        assert_shows(page, "#before canvas", folder / "old-pictures" / f"{name}.png")
        assert_shows(page, "#after canvas", folder / "new-pictures" / f"{name}.png")
    for name, at, is_changed in [
            ("opacity", "8,8", False), ("opacity", "24,24", False), ("opacity", "8,24", True),
            ("opacity", "40,8", True), ("grown", "72,56", True), ("turned", "88,8", True),
            ("turned", "88,72", False)]:
        visit(page, entry=f"{name}.tmx", view="highlight", at=f"{at},4")
        assert (middle_color(page, "#after") == HIGHLIGHT) == is_changed, (name, at)
    page.driver.refresh()


def where_is(picture: Image.Image, color: tuple[int, int, int]) -> Any:
    """The box round the pixels of that colour, or None."""
    steps = ImageChops.difference(picture, Image.new("RGB", picture.size, color))
    return steps.point(lambda step: 255 * (step > 0)).convert("L").point(lambda level: level == 0).getbbox()


def check_changes_are_marked_and_in_sight(page: Page) -> None:
    visit(page, entry="town.tmx", view="side")
    for keys in "1", "n0":
        press(page, keys)
        pane = seen(page, "#after")
        left, _, right, _ = where_is(pane, OUTLINE)
        assert right - left > pane.width / 2, ("both of the far cells are outlined", left, right)
    visit(page, entry="shore.tmx", view="highlight")
    press(page, "1")
    assert where_is(seen(page, "#before"), YELLOW) and where_is(seen(page, "#after"), RED)


def check_clusters(page: Page) -> None:
    visit(page, entry="town.tmx", view="side")
    assert texts(page, "#cluster") == ["2 areas"]
    for key, position, cell in ("n", "1 of 2", "11,9"), ("n", "2 of 2", "70,50"), ("p", "1 of 2", "11,9"):
        press(page, key)
        assert texts(page, "#cluster, .here button") == [position, cell]
        assert texts(page, "#place")[0].startswith(f"Cell {cell} ")
    page.find_all("#changes button")[1].click()
    assert texts(page, ".here button") == ["70,50"]
    assert (middle_color(page, "#before"), middle_color(page, "#after")) == (YELLOW, RED)


def check_views_keep_the_pan(page: Page) -> None:
    visit(page, entry="town.tmx", view="side", at="1128,808,4")
    press(page, "4")
    assert middle_color(page, "#stage") == HIGHLIGHT
    press(page, "3")
    for phase, color in (0.25, RED), (0.75, YELLOW):
        page.run("const [blink] = document.getAnimations(); blink.pause();"
                 "blink.currentTime = arguments[0] * blink.effect.getTiming().duration", phase)
        assert middle_color(page, "#stage") == color
    press(page, "2")
    assert (middle_color(page, "#stage", -24), middle_color(page, "#stage", 24)) == (YELLOW, RED)


def check_divider(page: Page) -> None:
    visit(page, entry="town.tmx", view="slider", divider=50, at="1128,808,4")
    for pointer, shift, color in ("touch", 100, YELLOW), ("mouse", -200, RED):
        x, y = middle_of(page, "#divider")
        page.drag((x, y), (x + shift / 2, y), (x + shift, y), pointer=pointer)
        assert middle_color(page, "#stage") == color, pointer
    page.find("#divider").send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
    assert page.find("#divider").get_dom_attribute("aria-valuenow") == "10"


def check_address_keeps_the_view(page: Page) -> None:
    visit(page, entry="town.tmx", view="side", at="600,400,2")
    x, y = middle_of(page, "#after")
    page.drag((x, y), (x - 40, y - 20))
    press(page, "+4")
    page.wait_until(lambda: "view=highlight&at=620,410,4" in page.driver.current_url)
    picture = seen(page, "#after")
    page.driver.refresh()
    settle(page)
    assert camera(page) == [620, 410, 4]
    assert seen(page, "#after").tobytes() == picture.tobytes()


def check_scrolling_is_not_trapped(page: Page) -> None:
    visit(page, entry="town.tmx", view="side", at="600,400,4")
    origin = ScrollOrigin.from_element(page.find("#before"))
    ActionChains(page.driver).scroll_from_origin(origin, 0, 100).perform()
    page.wait_until(lambda: page.run("return scrollY") > 0)
    assert camera(page) == [600, 400, 4]
    assert page.find("#stage").value_of_css_property("touch-action") == "pan-y"


def check_fingers(page: Page) -> None:
    """Only Chromium lets a test make gestures that the browser itself acts on."""
    def touch(*steps: list[Point]) -> None:
        lifted: list[Point] = []
        for index, points in enumerate((*steps, lifted)):
            kind = {0: "touchStart", len(steps): "touchEnd"}.get(index, "touchMove")
            page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": kind, "touchPoints": [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]})
            settle(page)

    visit(page, entry="town.tmx", view="side", at="600,400,2")
    x, y = middle_of(page, "#before")
    touch(*([(x - reach, y), (x + reach, y)] for reach in (40, 60, 80)))
    assert abs(camera(page)[2] - 4) < 0.1, camera(page)
    place = camera(page)
    touch(*([(x, y - rise)] for rise in (0, 30, 60, 90)))
    page.wait_until(lambda: page.run("return scrollY") > 0)
    assert camera(page) == place


def check_phone(page: Page) -> None:
    visit(page, filter="town")
    assert not page.find("main").is_displayed()
    page.find(".row:not([hidden])").click()
    settle(page)
    assert not page.find("nav").is_displayed()
    for pane in "#before", "#after":
        assert box_of(page, pane)["width"] > 0.85 * browsers.PHONE[0]
        assert box_of(page, pane)["height"] > 200
    page.find("#back").click()
    assert page.find("#filter").is_displayed()


def check_goldens(page: Page, folder: Path) -> None:
    page.go(str(folder / "c" / "index.html"))
    assert texts(page, "#kinds button") == ["3 broken", "292 changed", "3 missing", "2 unclaimed"]
    for golden, kind, caption in ("added", "missing", "Actual"), ("removed", "unclaimed", "Golden"):
        visit(page, entry=f"old-pictures/{golden}.png")
        assert texts(page, "#kind, #after figcaption") == [kind, caption]
        assert "--update" in page.find("#facts").text
    visit(page, entry="old-pictures/town.png", view="side", area=1)
    assert texts(page, "figcaption") == ["Golden", "Actual"]
    assert "old-pictures/town.png" in page.find(".row[aria-current]").get_property("textContent")
    assert (middle_color(page, "#before"), middle_color(page, "#after")) == (YELLOW, RED)


def check_http(page: Page, folder: Path) -> None:
    with browsers.served(str(folder / "r")) as (address, requests):
        page.go(address + "/", "#entry=town.tmx&at=1128,808,4")
        assert (middle_color(page, "#before"), middle_color(page, "#after")) == (YELLOW, RED)
        page.leave()
    for path in requests:
        assert re.fullmatch(r"/|/tmrender-images/[0-9a-f]{16}\.(png|js)", path), path
    assert sum(path.endswith(".js") for path in requests) == 2, "only the open entry's data is loaded"


def check_reload(page: Page, folder: Path) -> None:
    """The host lets the browser keep every picture, yet a second run's pictures show after a reload."""
    def write_report(before: str) -> None:
        words = ["diff", f"{before}/town.tmx", "current/town.tmx", "--report", "again"]
        result = subprocess.run([os.environ["TMRENDER"], *words], cwd=folder, capture_output=True)
        assert result.returncode == 1, result.stderr

    (folder / "current").mkdir()
    shutil.copy(folder / "new" / "plain.png", folder / "current")
    with browsers.served(str(folder / "again")) as (address, _):
        for before, after, colors in ("old", "new", (YELLOW, RED)), ("new", "old", (RED, YELLOW)):
            shutil.copy(folder / after / "town.tmx", folder / "current")
            write_report(before)
            if before == "old":
                page.go(address + "/", "#entry=current/town.tmx&at=1128,808,4")
            else:
                page.driver.refresh()
            assert (middle_color(page, "#before"), middle_color(page, "#after")) == colors
        page.leave()


def main() -> None:
    browser, folder = sys.argv[1], Path(sys.argv[2])
    with browsers.opened(browser, str(folder / "r" / "index.html")) as page:
        check_list(page)
        check_filter(page)
        check_kinds(page)
        check_both_pictures_are_rebuilt(page, folder)
        for size in browsers.DESKTOP, browsers.PHONE:
            page.resize(size)
            check_names_stay_text(page)
            check_changes_are_marked_and_in_sight(page)
            check_clusters(page)
            check_views_keep_the_pan(page)
            check_divider(page)
            check_address_keeps_the_view(page)
            check_scrolling_is_not_trapped(page)
        check_phone(page)
        if browser == "chromium":
            check_fingers(page)
        check_goldens(page, folder)
        check_http(page, folder)
        check_reload(page, folder)
        assert not page.errors(), page.errors()


if __name__ == "__main__":
    main()

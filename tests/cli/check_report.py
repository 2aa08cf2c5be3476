"""Drive the report that the last test of check.bats writes. The argument is its page."""
import io
import sys
from pathlib import Path
from typing import Any

from PIL import Image
from selenium.webdriver import ActionChains, Keys

import browser

RED, YELLOW = (255, 0, 0), (255, 255, 0)
NAME = "maps/\"'><script>alert(1)<!-- $x #?%20 &amp;\n{data}\x1b\ufffd.tmx"


def texts(page: browser.Page, selector: str) -> list[str]:
    return [element.get_property("textContent") for element in page.find_all(selector)]


def seen_over(element: Any) -> Image.Image:
    """What the browser shows where the element is, less its edges."""
    picture = Image.open(io.BytesIO(element.screenshot_as_png)).convert("RGB")
    return picture.crop((2, 2, picture.width - 2, picture.height - 2))


def changed_cell(element: Any) -> tuple[int, ...]:
    """It is yellow in the golden, and red now."""
    picture = seen_over(element)
    return picture.getpixel((picture.width * 3 // 4, picture.height * 3 // 4))


def check_text(page: browser.Page) -> None:
    assert texts(page, "#summary") == ["1 passed, 4 failed"]
    assert texts(page, ".verdict") == ["changed", "error", "missing", "unclaimed"]
    assert texts(page, ".input") == [NAME, "maps/b.tmx", "maps/deep/c.tmx", "goldens/<b>.png"]
    assert "</script><img src=x>" in texts(page, ".message")[1]


def check_side_by_side(page: browser.Page, golden: Any, actual: Any) -> None:
    assert golden.rect["x"] < actual.rect["x"] < page.find(".diff img").rect["x"]
    assert (changed_cell(golden), changed_cell(actual)) == (YELLOW, RED)
    assert len(seen_over(golden).getcolors()) == 4, "the pixels are blurred"


def check_slider(page: browser.Page, golden: Any, actual: Any) -> None:
    page.find("[value=slider]").click()
    assert golden.rect == actual.rect
    assert changed_cell(golden) == RED
    ActionChains(page.driver).click_and_hold(actual).move_by_offset(100, 0).release().perform()
    assert changed_cell(golden) == YELLOW
    page.find(".divider").send_keys(Keys.HOME)
    assert changed_cell(golden) == RED


def check_blink(page: browser.Page, golden: Any) -> None:
    page.find("[value=blink]").click()
    for phase, color in (0.25, RED), (0.75, YELLOW):
        page.run("const [blink] = document.getAnimations(); blink.pause();"
                 "blink.currentTime = arguments[0] * blink.effect.getTiming().duration", phase)
        assert changed_cell(golden) == color


def check_zoom(page: browser.Page, golden: Any, actual: Any) -> None:
    page.find("[value=side]").click()
    page.find("[value=actual]").click()
    page.find("[value=in]").click()
    assert golden.rect["width"] == actual.rect["width"] == 16


def main() -> None:
    with browser.opened(sys.argv[1]) as page:
        page.wait_until(lambda: page.run("return [...document.images].every((image) => image.complete)"))
        assert page.run("return [...document.images].map((image) => image.naturalWidth)") == [8] * 4
        golden, actual = page.find(".golden img"), page.find(".actual img")
        check_text(page)
        check_side_by_side(page, golden, actual)
        check_slider(page, golden, actual)
        check_blink(page, golden)
        check_zoom(page, golden, actual)
        assert not page.errors(), page.errors()
        folder = Path(sys.argv[1]).resolve().parent.as_uri()
        assert all(address.startswith((folder, "data:")) for address in page.requests()), page.requests()


if __name__ == "__main__":
    main()

"""Commands like those of images.py, for pyramids and their viewer."""
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder

import browser
import pictures
from images import assert_near, command, main, numbers, rgba, straight


def halved(level: np.ndarray) -> np.ndarray:
    level = np.pad(level, ((0, len(level) % 2), (0, level.shape[1] % 2), (0, 0))).astype(int)
    return (level[::2, ::2] + level[::2, 1::2] + level[1::2, ::2] + level[1::2, 1::2] + 2) // 4


@command
def pyramid_of(folder: str, render: str, piece_size: str = "256") -> None:
    """The top zoom is the render, each level is the mean of the next, and empty pieces have no file."""
    side = int(piece_size)
    level = pictures.load(Path(render))
    wanted = set()
    for zoom in range(max(0, math.ceil(math.log2(max(level.shape[:2]) / side))), -1, -1):
        padded = np.pad(level, ((0, -len(level) % side), (0, -level.shape[1] % side), (0, 0)))
        for y, x in np.ndindex(len(padded) // side, padded.shape[1] // side):
            piece = padded[y * side:(y + 1) * side, x * side:(x + 1) * side]
            if piece.any():
                path = Path(folder, f"{zoom}/{x}/{y}.png")
                wanted.add(path)
                assert np.array_equal(pictures.load(path), piece), f"{path} is wrong"
        level = halved(level)
    assert set(Path(folder).rglob("*.png")) == wanted, "there are other pieces"


@command
def cell_art(path: str, corners: str) -> None:
    """Four tiles of 32 x 16, each that polygon, in r, g, b and y."""
    atlas = Image.new("RGBA", (128, 16))
    for i, color in enumerate("rgby"):
        tile = Image.new("RGBA", (32, 16))
        ImageDraw.Draw(tile).polygon(numbers(corners), rgba(color))
        atlas.paste(tile, (32 * i, 0))
    atlas.save(path)


def place(page: browser.Page) -> list[int]:
    """The zoom, x and y in the address."""
    return numbers(page.run("return location.hash")[1:].replace("/", ","))


def settle(page: browser.Page, zoom: int) -> None:
    page.wait_until(lambda: place(page)[0] == zoom and page.run("""
        return !document.querySelector('.leaflet-zoom-anim, .leaflet-pan-anim')
            && !document.querySelector('.leaflet-tile:not(.leaflet-tile-loaded)')"""))


def go_to(page: browser.Page, zoom: int, x: int, y: int) -> None:
    page.driver.execute_async_script("""
        addEventListener('hashchange', () => setTimeout(arguments[1]), {once: true});
        location.hash = arguments[0];""", f"#{zoom}/{x}.0/{y}")
    settle(page, zoom)


def middle_of_window(page: browser.Page) -> list[int]:
    return [side // 2 for side in page.run("return [innerWidth, innerHeight]")]


def assert_kept_to_folder(page: browser.Page, folder: str) -> None:
    assert not page.errors(), page.errors()
    inside = (Path(folder).resolve().as_uri() + "/", "data:")
    assert any(url.endswith(".png") for url in page.requests()), "no piece was asked for"
    assert all(url.startswith(inside) for url in page.requests()), page.requests()


@command
def browses(folder: str, render: str, top_zoom: str) -> None:
    """The viewer zooms to 4:1 with crisp pixels, pans, and opens again where it was."""
    pixels = straight(render)
    zoom = int(top_zoom) + 2
    with browser.opened(f"{folder}/index.html", width=640, height=600) as page:
        assert_near(place(page)[1:], [pixels.shape[1] / 2, pixels.shape[0] / 2], 1)
        for step in range(place(page)[0], zoom):
            page.find(".leaflet-control-zoom-in").click()
            settle(page, step + 1)
        _, x, y = place(page)
        # Leaflet takes the first movement only as the start of a drag.
        drag = ActionChains(page.driver).click_and_hold(page.find("#map")).move_by_offset(-20, 8)
        drag.move_by_offset(-80, 40).pause(0.2).release().perform()
        page.wait_until(lambda: place(page) != [zoom, x, y])
        assert_near(place(page), [zoom, x + 20, y - 10])
        page.driver.refresh()
        settle(page, zoom)
        assert place(page) == [zoom, x + 20, y - 10] and page.find("#scale").text == "4:1"

        ActionChains(page.driver).move_to_element(page.find(".leaflet-control-zoom-in")).perform()
        page.driver.save_screenshot("screenshot.png")
        across, down = middle_of_window(page)
        shown = straight("screenshot.png")[down - 98:down + 102, across - 98:across + 102]
        # The middles of the enlarged pixels, and then a pixel off: any smoothing would show in one.
        for offset in (-1, 0):
            assert_near(shown[4 + offset::4, 4 + offset::4][:49, :49], pixels[y - 34:y + 15, x - 4:x + 45])
        assert_kept_to_folder(page, folder)


def pointed_at(page: browser.Page, zoom: int, x: int, y: int) -> str:
    go_to(page, zoom, x, y)
    across, down = middle_of_window(page)
    actions = ActionBuilder(page.driver, duration=0)
    actions.pointer_action.move_to_location(across + 3, down + 3).move_to_location(across + 2, down + 2)
    actions.perform()
    return str(page.find("#cell").text)


@command
def names_cells(*folders: str) -> None:
    """Each folder has a render beside it, of one piece, in which cells 0,0 1,0 0,1 and 1,1 are r, g, b and y.

    Over the outermost solid pixels of each, the viewer must name that cell.
    """
    with browser.opened(f"{folders[0]}/index.html") as page:
        for folder in folders:
            page.driver.get(Path(folder, "index.html").resolve().as_uri())
            pixels = straight(f"{folder}.png")
            for color, cell in zip("rgby", ["0,0", "1,0", "0,1", "1,1"]):
                solid = pictures.spread((pixels == rgba(color)).all(2, keepdims=True), 1, np.minimum)
                ys, xs, _ = np.nonzero(solid)
                for i in (np.argmin(xs + ys), np.argmax(xs + ys)):
                    label = pointed_at(page, 2, xs[i], ys[i])
                    assert label == f"cell {cell}", f"{folder} at {xs[i]},{ys[i]}: '{label}', not {cell}"
        assert not page.errors(), page.errors()


@command
def labels(folder: str, title: str, *claims: str) -> None:
    """Each claim is X,Y=LABEL."""
    with browser.opened(f"{folder}/index.html") as page:
        assert page.driver.title == page.find("#panel b").text == title, page.driver.title
        for claim in claims:
            pixel, _, wanted = claim.partition("=")
            x, y = numbers(pixel)
            label = pointed_at(page, 5, x, y)
            assert label == wanted, f"at {pixel} it says '{label}'"
        assert_kept_to_folder(page, folder)


if __name__ == "__main__":
    main()

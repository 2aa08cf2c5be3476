"""Commands like those of images.py, which use the web map's pages in the browser that TEST_BROWSER names."""
import io
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from PIL import Image
from selenium.webdriver import Keys

import browsers
import pictures
from browsers import Page
from images import assert_near, command, main, numbers, rgba, straight


@contextmanager
def opened(address: str, fragment: str = "", **options: Any) -> Iterator[Page]:
    with browsers.opened(os.environ["TEST_BROWSER"], address, fragment, **options) as page:
        yield page
        assert not page.errors(), page.errors()


def texts(page: Page, selector: str) -> list[str]:
    script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
    # Firefox gives no answer if the page is left while the script runs.
    return list(page.run(script, selector) or [])


def boxes(page: Page, selector: str) -> list[list[float]]:
    """The left, top, right and bottom of each."""
    return list(page.run("""return [...document.querySelectorAll(arguments[0])]
        .map((e) => e.getBoundingClientRect()).map((r) => [r.left, r.top, r.right, r.bottom])""", selector))


def middle(page: Page, selector: str) -> tuple[float, float]:
    left, top, right, bottom = boxes(page, selector)[0]
    return (left + right) / 2, (top + bottom) / 2


def fragment(page: Page) -> str:
    return str(page.run("return location.hash"))


def view(page: Page) -> list[int]:
    """The zoom, x and y in the address."""
    return numbers(fragment(page)[1:].split("&")[0].replace("/", ","))


def settle(page: Page) -> None:
    page.wait_until(lambda: page.run("""return document.querySelector('canvas[aria-busy=false]')
        && !document.querySelector('.leaflet-zoom-anim, .leaflet-pan-anim')"""))


def go_to(page: Page, address: str) -> None:
    page.driver.execute_async_script("""
        addEventListener('hashchange', () => setTimeout(arguments[1]), {once: true});
        location.hash = arguments[0];""", address)
    settle(page)


def arrive(page: Page, title: str, marker: str) -> None:
    """Waits for that map, with that marker's popup."""
    page.wait_until(lambda: texts(page, "h1, .popup h2") == [title, marker])
    settle(page)


def search(page: Page, words: str) -> list[str]:
    page.press("/", words)
    page.wait_until(lambda: page.find("#query").get_property("value") == words)
    page.wait_until(lambda: page.find("#found").is_displayed())
    return texts(page, "#results b")


def screenshot(page: Page) -> np.ndarray:
    settle(page)
    return np.array(Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB"))


def assert_apart(rectangles: list[list[float]], context: str) -> None:
    for a, b in itertools.combinations(rectangles, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], f"{context}: {a}, {b}"


def assert_marker_at(page: Page, x: int, y: int) -> None:
    """The selected marker is on that pixel of a map whose top zoom is 2."""
    zoom, *centre = view(page)
    scale = 2 ** (zoom - 2)
    wanted = np.array(middle(page, "#map")) + (np.array([x, y]) - centre) * scale
    assert_near(middle(page, ".marker.selected"), wanted, scale + 1)


@command
def plays_from_folder(site: str) -> None:
    """With the keyboard alone."""
    with opened(f"{site}/index.html") as page:
        assert texts(page, "h1") == ["Gull Island"]
        assert sorted(texts(page, ".maps b")) == ["cellar", "inn", "island", "lighthouse"]
        assert search(page, "ZOE") == ["Zoë"]
        page.press(Keys.ESCAPE)
        assert search(page, "down the well") == ["Zoë"]
        assert "says: I dropped a key" in texts(page, "#results a")[0]
        page.press(Keys.ENTER)
        arrive(page, "island", "Zoë")
        assert_marker_at(page, 360, 198)
        assert texts(page, ".popup dt, .popup dd") == ["says", "I dropped a key down the well."]

        assert search(page, "inn")[:3] == ["inn", "Innkeeper Brann", "The Gull Inn"]
        page.press(Keys.DOWN, Keys.DOWN, Keys.ENTER)
        arrive(page, "island", "The Gull Inn")
        at_the_door = fragment(page)
        page.press(Keys.ENTER)
        arrive(page, "inn", "Front door")
        page.driver.back()
        arrive(page, "island", "The Gull Inn")
        assert fragment(page) == at_the_door
        page.press(Keys.ESCAPE)
        page.wait_until(lambda: not texts(page, ".popup"))
        assert "marker" not in fragment(page)
        page.press(Keys.ENTER)
        arrive(page, "island", "The Gull Inn")


@command
def plays_on_phone(host: str, path: str) -> None:
    """By touch, from a host that has the site under `path`."""
    with browsers.served(host) as (url, requests), opened(f"{url}/{path}/", size=browsers.PHONE) as page:
        def tap(selector: str) -> None:
            page.drag(middle(page, selector), pointer="touch")

        assert page.run("return document.documentElement.scrollWidth <= innerWidth")
        tap(".maps a[title='indoors/inn']")
        page.wait_until(lambda: texts(page, ".label"))
        tap(".marker[title='Cellar stairs']")
        arrive(page, "inn", "Cellar stairs")
        left, _, right, _ = boxes(page, ".leaflet-popup")[0]
        assert 0 <= left and right <= browsers.PHONE[0], "the popup is cut off"
        tap(".through")
        arrive(page, "cellar", "Stairs up")
        before = view(page)
        page.drag((100, 560), (120, 560), (200, 560), (201, 560), pointer="touch")
        page.wait_until(lambda: view(page)[1] < before[1])
        settle(page)
        page.driver.back()
        arrive(page, "inn", "Cellar stairs")
        assert search(page, "keeper il") == ["Keeper Ilse"]
        tap("#results a")
        arrive(page, "lighthouse", "Keeper Ilse")
        tap("#all-maps")
        page.wait_until(lambda: texts(page, "h1") == ["Gull Island"])
        assert all(request.startswith(f"/{path}/") for request in requests), requests


@command
def switches(island: str) -> None:
    with opened(f"{island}/index.html", "#2/320/208") as page:
        def roof_is_red() -> bool:
            x, y = browsers.whole(middle(page, "#map"))
            red, green, _ = screenshot(page)[y - 16:y - 10, x - 40:x - 10].mean(axis=(0, 1))
            return bool(red > 1.7 * green)

        assert len(texts(page, ".marker")) == 7 and roof_is_red()
        page.find("input[value=npc]").click()
        page.find("input[value=Roofs]").click()
        for _ in range(2):
            assert fragment(page) == "#2/320/208&hide=npc&off=Roofs"
            assert sorted(texts(page, ".marker")) == ["Castaway's chest", "Lighthouse", "The Gull Inn"]
            assert not roof_is_red() and not page.find("input[value=Roofs]").is_selected()
            page.driver.refresh()
        go_to(page, "#marker=Captain+Maren")
        arrive(page, "island", "Captain Maren")
        assert fragment(page) == "#3/344/326&marker=1" and page.find("input[value=Roofs]").is_selected()
        assert "ferry_intro" not in page.run("return document.documentElement.outerHTML")
        go_to(page, "#9e9/%/x&marker=nobody&at=1")
        assert fragment(page) == "#2/320/208"
        assert texts(page, "#notice") == ['This map has no marker "nobody".']
        go_to(page, "#marker=the+gull+inn&hide=chest&off=Roofs")
        assert not page.find("#notice").is_displayed()
        assert texts(page, "#doors legend") == ["To", "From"]
        assert texts(page, "#doors a") == ["inn", "lighthouse"] * 2
        page.find(".through").click()
        arrive(page, "inn", "Front door")
        page.find("#doors fieldset:last-child a[href*=island]").click()
        arrive(page, "island", "The Gull Inn")
        assert fragment(page).endswith("&hide=chest&off=Roofs")
        assert not page.find("input[value=Roofs]").is_selected()


@command
def steers(folder: str) -> None:
    """The folder has the island, at its top zoom of 5 alone."""
    with opened(f"{folder}/index.html", size=browsers.PHONE) as page:
        home = [4, 320, 208]
        assert view(page) == home and texts(page, "#scale") == ["1:2"]
        page.hover((199, 374))
        page.wait_until(lambda: texts(page, "#cell") == ["cell 20,13"])
        assert page.find("#grid-note").is_displayed()
        for key, wanted, cell in (("+", [5, 320, 208], "20,13"), (Keys.RIGHT, [5, 420, 208], "26,13")):
            page.press(key)
            page.wait_until(lambda: view(page) == wanted)
            settle(page)
            assert texts(page, "#cell") == [f"cell {cell}"]
        page.drag((380, 300), (370, 300), (10, 300), (9, 300))
        page.wait_until(lambda: abs(view(page)[1] - 640) <= 2)
        settle(page)
        page.press(Keys.HOME)
        page.wait_until(lambda: view(page) == home)
        go_to(page, "#7/9999/-50")
        assert view(page) == [7, 640, 0]
        page.find("#home").click()
        assert view(page) == home


@command
def shows_render(folder: str, render: str) -> None:
    """At 4:1, across the corner of four tiles. The top zoom is 4."""
    pixels = np.array(Image.open(render).convert("RGB"))[158:258, 270:370]
    with opened(f"{folder}/index.html", "#6/320/208") as page:
        x, y = browsers.whole(middle(page, "#map"))
        assert_near(screenshot(page)[y - 200:y + 200, x - 200:x + 200], pixels.repeat(4, 0).repeat(4, 1))


@command
def has_no_hairlines(folder: str, render: str, display_scale: str) -> None:
    """A seam would mix in the page's background, and give colours that the render does not have."""
    def colors(pixels: np.ndarray) -> set[int]:
        return set(np.unique(pixels @ [65536, 256, 1]))

    wanted = colors(np.array(Image.open(render).convert("RGB")))
    with opened(f"{folder}/index.html", display_scale=float(display_scale)) as page:
        for address in ("#4/321/207", "#5/333/211", "#6/301/199"):
            go_to(page, address)
            x, y = (round(side * float(display_scale)) for side in middle(page, "#map"))
            assert colors(screenshot(page)[y - 180:y + 180, x - 250:x + 250]) <= wanted, address


@command
def follows_rerun(first: str, second: str) -> None:
    with tempfile.TemporaryDirectory() as host, browsers.served(host) as (url, _):
        shutil.copytree(first, host, dirs_exist_ok=True)
        with opened(f"{url}/town/index.html") as page:
            assert_near(screenshot(page)[500, 700], [255, 0, 0])
            assert search(page, "npc") == ["Early"]
            shutil.copytree(second, host, copy_function=shutil.copy, dirs_exist_ok=True)
            # Hosts tell a changed file by its time, in whole seconds.
            later = os.path.getmtime(f"{host}/search.js") + 2
            os.utime(f"{host}/search.js", (later, later))
            page.driver.refresh()
            assert_near(screenshot(page)[500, 700], [0, 0, 255])
            assert search(page, "npc") == ["Late"]


@command
def declutters(folder: str) -> None:
    with opened(f"{folder}/index.html") as page:
        for address in ("#0/500/500", "#2/500/500", "#3/300/300", "#3/380/340", "#4/500/500"):
            go_to(page, address)
            labels = boxes(page, ".label:not([hidden])")
            assert labels and {round(bottom - top) for _, top, _, bottom in labels} == {20}, address
            assert_apart(labels + boxes(page, ".marker"), address)
        assert search(page, "twin") == ["Twin A", "Twin B"]
        page.press(Keys.ENTER)
        arrive(page, "crowd.tmj", "Twin A")
        page.find(".nearby a").click()
        arrive(page, "crowd.tmj", "Twin B")


@command
def keeps_text(site: str, name: str) -> None:
    """The site's title, its one map, a door, the door's class and a property all have that name."""
    with opened(f"{site}/index.html") as page:
        assert [page.driver.title, *texts(page, "h1, .maps b")] == [name] * 3
        page.wait_until(lambda: page.run("return document.images[0].naturalWidth"))
        assert search(page, "onerror") == [name, name]
        page.press(Keys.DOWN, Keys.ENTER)
        arrive(page, name, name)
        assert texts(page, ".label, #switches span, dt") == [name] * 3
        assert texts(page, "dd") == [f"</script>{name}"] and not page.find_all("img")
        page.find(".through").click()
        page.wait_until(lambda: page.find_all(".arrival"))
        assert view(page)[1:] == [900, 700]
        page.driver.back()
        arrive(page, name, name)
        page.find("#switches input").click()
        page.driver.refresh()
        assert not page.find("#switches input").is_selected() and not page.find_all(".marker")


@command
def loads_lazily(site: str) -> None:
    with browsers.served(site) as (url, requests), opened(f"{url}/") as page:
        def asked_for() -> list[str]:
            return sorted(path.split("/")[1] for path in requests if "thumbnail" in path)

        cards = zip(texts(page, ".maps b"), boxes(page, ".maps a"))
        in_view = [name for name, (_, top, _, _) in cards if top <= browsers.DESKTOP[1]]
        page.wait_until(lambda: len(asked_for()) >= len(in_view))
        assert asked_for() == in_view and len(in_view) < 30 and "/search.js" not in requests, requests
        page.run("scrollTo(0, document.body.scrollHeight)")
        page.wait_until(lambda: "room69" in asked_for())
        assert "room40" not in asked_for()


@command
def keeps_links(first: str, second: str) -> None:
    """The second folder's map has another rat before the others, and the rat at 60,60 has moved."""
    with opened(f"{first}/index.html") as page:
        links = []
        for key in ("ODAIR", "Rat@40,40", "Rat@60,60"):
            go_to(page, f"#marker={key}")
            links.append("#" + fragment(page).split("&")[1])
        page.go(f"{second}/index.html")
        for link, says, has_notice in zip(links, ("hello", "one", "two"), (False, False, True)):
            go_to(page, link)
            assert texts(page, ".popup dd") == [says], link
            assert page.find("#notice").is_displayed() == has_notice, link


@command
def fits_popups(folder: str, *markers: str) -> None:
    """No control covers a popup, another control, or the door's button."""
    with opened(f"{folder}/index.html") as page:
        for size in (browsers.DESKTOP, (700, 360), (320, 568)):
            page.resize(size)
            page.driver.refresh()
            for marker in markers:
                go_to(page, f"#marker={marker}")
                popup, door = boxes(page, ".leaflet-popup")[0], boxes(page, ".through")[0]
                assert popup[0] >= 0 and popup[2] <= size[0], f"{size}, {marker}: {popup}"
                assert door[3] <= popup[3], f"{size}, {marker}: {door}"
                assert_apart([popup, *boxes(page, "header, .card:not([hidden])")], f"{size}, {marker}")


@command
def plays_world(site: str) -> None:
    """The world `land` holds `town` and `field`. Ann is in the field, and the town has a house."""
    with opened(f"{site}/index.html") as page:
        assert texts(page, "#summary") == ["6 maps, 3 markers"]
        assert texts(page, "h2, .maps b") == ["Start", "house", "1 door away", "field", "land", "town",
                                              "Not reached", "level2", "Level10"]
        page.go(f"{site}/house/index.html", "#marker=Out")
        page.find(".through").click()
        arrive(page, "land", "In")
        assert search(page, "ann") == ["Ann"] and texts(page, "#results small") == ["npc \u00b7 field.tmj"]
        page.press(Keys.ESCAPE)
        assert search(page, "field.")[0] == "field.tmj"
        page.press(Keys.ENTER)
        page.wait_until(lambda: view(page)[1:] == [192, 64])


@command
def opens(folder: str) -> None:
    with opened(f"{folder}/index.html") as page:
        settle(page)
        assert search(page, os.path.basename(folder))[0] == texts(page, "h1")[0]


@command
def retries(folder: str) -> None:
    """The folder's one piece is red."""
    os.rename(f"{folder}/0", f"{folder}/away")
    with browsers.served(folder) as (url, _), browsers.opened(os.environ["TEST_BROWSER"], f"{url}/") as page:
        settle(page)
        os.rename(f"{folder}/away", f"{folder}/0")
        page.wait_until(lambda: list(screenshot(page)[400, 640]) == [255, 0, 0])


def pointed_at(page: Page, zoom: int, x: int, y: int) -> str:
    go_to(page, f"#{zoom}/{x}.0/{y}")
    across, down = middle(page, "#map")
    page.hover((across + 3, down + 3))
    page.hover((across + 1, down + 1))
    return str(page.find("#cell").text)


@command
def names_cells(*folders: str) -> None:
    """Each folder has a render beside it, of one tile, in which cells 0,0 1,0 0,1 and 1,1 are r, g, b and y.

    Over the outermost solid pixels of each, the viewer must name that cell.
    """
    with opened(f"{folders[0]}/index.html") as page:
        for folder in folders:
            page.go(f"{folder}/index.html")
            pixels = straight(f"{folder}.png")
            for color, cell in zip("rgby", ["0,0", "1,0", "0,1", "1,1"]):
                solid = pictures.spread((pixels == rgba(color)).all(2, keepdims=True), 1, np.minimum)
                ys, xs, _ = np.nonzero(solid)
                for i in (np.argmin(xs + ys), np.argmax(xs + ys)):
                    label = pointed_at(page, 2, xs[i], ys[i])
                    assert label == f"cell {cell}", f"{folder} at {xs[i]},{ys[i]}: '{label}', not {cell}"


@command
def labels(folder: str, title: str, *claims: str) -> None:
    """Each claim is X,Y=LABEL."""
    with opened(f"{folder}/index.html") as page:
        assert [page.driver.title] == texts(page, "h1") == [title], page.driver.title
        for claim in claims:
            pixel, _, wanted = claim.partition("=")
            x, y = numbers(pixel)
            label = pointed_at(page, 4, x, y)
            assert label == wanted, f"at {pixel} it says '{label}'"


if __name__ == "__main__":
    main()

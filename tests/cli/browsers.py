"""Open the pages that tmrender writes in headless Chromium or Firefox, through one Selenium interface."""
import functools
import http.server
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

import marionette

DESKTOP = (1280, 800)
PHONE = (390, 740)
PATIENCE_SECONDS = 120
CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                  "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
                  "--disable-smooth-scrolling", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

Point = tuple[float, float]


def whole(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])


class Page:
    """A browser's one tab. Points are CSS pixels from the top left of the viewport."""

    def __init__(self, driver: Any) -> None:
        self.driver = driver
        driver.set_script_timeout(PATIENCE_SECONDS)

    def resize(self, size: tuple[int, int]) -> None:
        """Gives the viewport exactly that size."""
        raise NotImplementedError

    def errors(self) -> list[str]:
        """All uncaught errors so far. Chromium adds failed loads."""
        raise NotImplementedError

    def go(self, address: str, fragment: str = "") -> None:
        """Loads a URL or a local file. A fragment starts with '#'."""
        self.driver.get((address if "://" in address else Path(address).resolve().as_uri()) + fragment)

    def leave(self) -> None:
        """Ends the page's loads, which would be logged as errors if their host stopped first."""
        self.driver.get("about:blank")

    def run(self, script: str, *arguments: Any) -> Any:
        """The value that the JavaScript returns."""
        return self.driver.execute_script(script, *arguments)

    def find(self, selector: str) -> Any:
        return self.driver.find_element("css selector", selector)

    def find_all(self, selector: str) -> Any:
        return self.driver.find_elements("css selector", selector)

    def wait_until(self, condition: Callable[[], Any]) -> Any:
        """The condition's first true value. While one page gives way to the next, any command may fail."""
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05, [WebDriverException])
        return wait.until(lambda _: condition())

    def await_frame(self) -> None:
        """Returns once the page has drawn all that it had put off until the next frame."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def press(self, *keys: str) -> None:
        """Types into whatever has the focus."""
        ActionChains(self.driver).send_keys(*keys).perform()

    def _finish_move(self, actions: ActionBuilder) -> None:
        """Has the page draw a frame before the next action, since Leaflet follows a pointer only then."""
        raise NotImplementedError

    def hover(self, point: Point) -> None:
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*whole(point))
        actions.perform()
        self.await_frame()

    def drag(self, *points: Point, pointer: str = "mouse") -> None:
        """Presses a "mouse" or "touch" pointer at the first point, and lets go at the last or only one."""
        actions = ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=0)
        actions.pointer_action.move_to_location(*whole(points[0])).pointer_down()
        for point in points[1:]:
            actions.pointer_action.move_to_location(*whole(point))
            self._finish_move(actions)
            actions.pointer_action.pause(0.1)  # A pointer that has rested this long flings nothing.
        actions.pointer_action.pointer_up()
        actions.perform()


class ChromiumPage(Page):
    def __init__(self, driver: Any, display_scale: float) -> None:
        super().__init__(driver)
        self._display_scale = display_scale
        self._errors: list[str] = []

    def resize(self, size: tuple[int, int]) -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": self._display_scale, "mobile": False})

    def _finish_move(self, actions: ActionBuilder) -> None:
        """Chromium delivers a move as it starts a frame, and its driver waits for that."""

    def errors(self) -> list[str]:
        entries = self.driver.get_log("browser")
        self._errors += [entry["message"] for entry in entries if entry["level"] == "SEVERE"]
        return self._errors


class FirefoxPage(Page):
    def _run_in_browser_window(self, script: str, *arguments: Any) -> Any:
        connection = self.driver.command_executor
        connection.send("Marionette:SetContext", {"value": "chrome"})
        try:
            return self.run(script, *arguments)
        finally:
            connection.send("Marionette:SetContext", {"value": "content"})

    def resize(self, size: tuple[int, int]) -> None:
        # A window cannot be as narrow as a phone, but the frame that shows the page can.
        self._run_in_browser_window("""
            const [width, height] = arguments[0].map((side) => `${side}px`);
            Object.assign(gBrowser.selectedBrowser.style,
                          {minWidth: width, maxWidth: width, minHeight: height, maxHeight: height});""", size)
        self.wait_until(lambda: abs(self.run("return innerWidth") - size[0]) <= 1)

    def _finish_move(self, actions: ActionBuilder) -> None:
        actions.perform()
        self.await_frame()

    def errors(self) -> list[str]:
        return list(self._run_in_browser_window("""
            return Services.console.getMessageArray()
                .filter((entry) => entry instanceof Ci.nsIScriptError && entry.flags === entry.errorFlag)
                .filter((entry) => /^(file|http):/.test(entry.sourceName))
                .map((entry) => entry.message);"""))


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH"
    return path


class ChromeDriverService(Service):
    """The driver picks its own port. One that Selenium picks may be taken before the driver has started."""

    def start(self) -> None:
        self.process = subprocess.Popen([program("chromedriver"), "--port=0"], text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        for line in self.process.stdout or []:
            if started := re.search(r"successfully on port (\d+)", line):
                self.port = int(started[1])
                return
        raise AssertionError("chromedriver did not start")


@contextmanager
def chromium(profile: str, display_scale: float) -> Iterator[Page]:
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    options.add_argument(f"--force-device-scale-factor={display_scale}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=ChromeDriverService(), options=options)
    try:
        yield ChromiumPage(driver, display_scale)
    finally:
        driver.quit()


@contextmanager
def firefox(profile: str, display_scale: float) -> Iterator[Page]:
    preferences = {"layout.css.devPixelsPerPx": str(display_scale)}
    with marionette.started(program("firefox-esr"), Path(profile), preferences) as connection:
        yield FirefoxPage(webdriver.Remote(connection, options=webdriver.FirefoxOptions()))


@contextmanager
def opened(browser: str, address: str, fragment: str = "", size: tuple[int, int] = DESKTOP,
           display_scale: float = 1) -> Iterator[Page]:
    """A URL or a local file in "chromium" or "firefox", once it has loaded."""
    start = {"chromium": chromium, "firefox": firefox}[browser]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        with start(profile, display_scale) as page:
            page.resize(size)
            page.go(address, fragment)
            yield page


@contextmanager
def served(folder: str) -> Iterator[tuple[str, list[str]]]:
    """A static host on the loopback interface: its URL, and a growing list of the paths asked for.

    It lets browsers keep everything but pages for an hour, as many hosts do.
    """
    requests: list[str] = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def end_headers(self) -> None:
            is_page = self.path.endswith((".html", "/"))
            self.send_header("Cache-Control", "no-store" if is_page else "max-age=3600")
            super().end_headers()

        def log_request(self, code: Any = "-", size: Any = "-") -> None:
            requests.append(self.path)

    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()

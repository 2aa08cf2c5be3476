"""Open the pages that tmrender writes in headless Chromium."""
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]
PATIENCE_SECONDS = 60


class Page:
    def __init__(self, driver: Any) -> None:
        self.driver = driver
        self._errors: list[str] = []
        self._requests: list[str] = []

    def run(self, script: str, *arguments: Any) -> Any:
        """The value that the JavaScript returns."""
        return self.driver.execute_script(script, *arguments)

    def find(self, selector: str) -> Any:
        return self.driver.find_element("css selector", selector)

    def find_all(self, selector: str) -> Any:
        return self.driver.find_elements("css selector", selector)

    def wait_until(self, condition: Callable[[], Any]) -> None:
        WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05).until(lambda _: condition())

    def errors(self) -> list[str]:
        """All that the console has shown as errors, failed loads included."""
        self._errors += [entry["message"] for entry in self.driver.get_log("browser")
                         if entry["level"] == "SEVERE"]
        return self._errors

    def requests(self) -> list[str]:
        """The addresses that the page has asked for."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        self._requests += [event["params"]["request"]["url"] for event in events
                           if event["method"] == "Network.requestWillBeSent"
                           and event["params"]["documentURL"].startswith("file:")]
        return self._requests


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH"
    return path


@contextmanager
def opened(path: str, fragment: str = "", width: int = 1280, height: int = 900) -> Iterator[Page]:
    """A local file, once it has loaded. A fragment starts with '#'."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        for flag in [*FLAGS, f"--user-data-dir={profile}", f"--window-size={width},{height}"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        try:
            driver.get(Path(path).resolve().as_uri() + fragment)
            yield Page(driver)
        finally:
            driver.quit()

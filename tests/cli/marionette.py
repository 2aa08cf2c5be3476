"""Let Selenium drive Firefox through Marionette, Firefox's own protocol, since Debian has no geckodriver."""
import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

STARTUP_SECONDS = 120

# Selenium's name for each command, and Marionette's.
COMMANDS = {
    "newSession": "NewSession", "get": "Navigate", "goBack": "Back", "goForward": "Forward",
    "refresh": "Refresh", "setTimeouts": "SetTimeouts",
    "getTitle": "GetTitle", "getCurrentUrl": "GetCurrentURL", "screenshot": "TakeScreenshot",
    "w3cExecuteScript": "ExecuteScript", "w3cExecuteScriptAsync": "ExecuteAsyncScript",
    "findElement": "FindElement", "findElements": "FindElements", "w3cGetActiveElement": "GetActiveElement",
    "findChildElement": "FindElement", "findChildElements": "FindElements",
    "clickElement": "ElementClick", "clearElement": "ElementClear", "sendKeysToElement": "ElementSendKeys",
    "getElementText": "GetElementText", "getElementRect": "GetElementRect",
    "getElementTagName": "GetElementTagName",
    "getElementProperty": "GetElementProperty", "getElementAttribute": "GetElementAttribute",
    "getElementValueOfCssProperty": "GetElementCSSValue", "isElementSelected": "IsElementSelected",
    "isElementEnabled": "IsElementEnabled", "actions": "PerformActions", "clearActionState": "ReleaseActions",
}

PREFERENCES = {
    "marionette.port": 0,  # Firefox picks a free port, and writes it into the profile.
    # Only the loopback interface and local files can be reached, so Firefox calls no service of its own.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "general.smoothScroll": False,
}


class Connection:
    """What Selenium calls a command executor."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._receive()  # Firefox speaks first.

    def _receive(self) -> Any:
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox closed the connection"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def send(self, command: str, parameters: dict[str, Any]) -> tuple[Any, Any]:
        """The error, or None, and the result."""
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        return error, result

    def execute(self, command: str, parameters: dict[str, Any]) -> dict[str, Any]:
        parameters.pop("sessionId", None)
        if command == "newSession":
            parameters = {}
        elif command == "screenshot":
            parameters = {"full": False}
        elif command.startswith("findChild"):
            parameters = {**parameters, "element": parameters["id"]}
        error, result = self.send(f"WebDriver:{COMMANDS[command]}", parameters)
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        is_wrapped = isinstance(result, dict) and "value" in result
        return result if is_wrapped else {"value": result}


def wait_for_port(process: subprocess.Popen[bytes], profile: Path) -> int:
    port_file = profile / "MarionetteActivePort"
    deadline = time.monotonic() + STARTUP_SECONDS
    while not (port_file.exists() and port_file.read_text().strip()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.05)
    return int(port_file.read_text())


@contextmanager
def started(firefox: str, profile: Path, preferences: dict[str, Any]) -> Iterator[Connection]:
    """A headless Firefox that keeps its files in the empty folder `profile`."""
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                             for name, value in {**PREFERENCES, **preferences}.items()))
    # System access lets tests read the console, and size the viewport.
    command = [firefox, "--headless", "--marionette", "--remote-allow-system-access", "--no-remote",
               "--profile", str(profile), "--window-size", "1400,1000"]
    with subprocess.Popen(command, env={**os.environ, "HOME": str(profile)},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with socket.create_connection(("127.0.0.1", wait_for_port(process, profile))) as link:
                yield Connection(link.makefile("rwb"))
        finally:
            process.terminate()

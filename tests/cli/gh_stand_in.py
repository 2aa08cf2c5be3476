#!/usr/bin/python3
"""Stand in for `gh api`, for the three endpoints of a pull request's comments. Any other call fails.

The comments are kept in the JSON file that GH_COMMENTS names. The token "read-only" may not write.
"""
import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

PAGE_SIZE = 2  # GitHub's is 30.
MAX_BODY_LENGTH = 65536


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("command", choices=["api"])
    parser.add_argument("endpoint")
    parser.add_argument("--method", choices=["GET", "POST", "PATCH"], default="GET")
    parser.add_argument("--field", choices=["body=@-"])
    parser.add_argument("--jq", default=".")
    parser.add_argument("--paginate", action="store_true")
    parser.add_argument("--silent", action="store_true")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    store = Path(os.environ["GH_COMMENTS"])
    comments = json.loads(store.read_text())
    path = r"comments/(\d+)" if arguments.method == "PATCH" else r"(\d+)/comments"
    endpoint = re.fullmatch(f"repos/studio/game/issues/{path}", arguments.endpoint)
    if not endpoint:
        sys.exit("gh: Not Found (HTTP 404)")
    number = int(endpoint[1])
    if arguments.method == "GET":
        listed = [comment for comment in comments if comment["issue"] == number]
        for start in range(0, len(listed) if arguments.paginate else 1, PAGE_SIZE):
            page = json.dumps(listed[start:start + PAGE_SIZE])
            subprocess.run(["jq", "--raw-output", arguments.jq], input=page, text=True, check=True)
        return
    body = sys.stdin.read() if arguments.field else ""
    if os.environ["GH_TOKEN"] == "read-only":
        sys.exit("gh: Resource not accessible by integration (HTTP 403)")
    if not 0 < len(body) <= MAX_BODY_LENGTH:
        sys.exit("gh: Validation Failed (HTTP 422)")
    if arguments.method == "POST":
        author = {"login": "github-actions[bot]"}
        comments.append({"id": len(comments) + 1, "issue": number, "user": author, "body": body})
    else:
        [comment] = [comment for comment in comments if comment["id"] == number]
        comment["body"] = body
    store.write_text(json.dumps(comments))


if __name__ == "__main__":
    main()

#!/usr/bin/env bats
# The GitHub action's script, our own workflow and the pre-commit hook, as a runner and git call them.

load helpers

# A repository with two maps in maps/, on the branch main.
repository() {
    mkdir -p bin game/maps
    ln -s "$TMRENDER" bin/tmrender
    export PATH=$PWD/bin:$PATH
    export GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_OUTPUT=$PWD/outputs
    export GITHUB_ACTION_PATH=$REPO GITHUB_WORKSPACE=$PWD/game
    export GITHUB_SERVER_URL=file://$PWD/server GITHUB_REPOSITORY=studio/game GITHUB_REF=refs/heads/main
    export GITHUB_RUN_ID=99 GH_TOKEN=writable
    isolate_git
    cp map.tmx tiles.* game/maps
    cp map.tmx game/maps/other.tmx
    cd game || return
    git init --quiet --initial-branch main
    commit
}

# action COMMAND [INPUT_NAME=VALUE...]: the other inputs have the defaults of action.yml.
action() {
    : >"$GITHUB_STEP_SUMMARY"
    env INPUT_COMMAND="$1" INPUT_PATHS=. INPUT_OPTIONS= INPUT_REVISIONS=... \
        INPUT_REPORT=tmrender-report INPUT_FAIL_ON_CHANGE=false INPUT_COMMENT=false \
        INPUT_PICTURE_BRANCH= PULL_REQUEST= "${@:2}" "$REPO/packaging/action/run"
}

# Gives the repository a bare remote, and a stand-in for gh that keeps its comments in ../comments.json.
hosted_repository() {
    repository
    REMOTE=${GITHUB_SERVER_URL#file://}/$GITHUB_REPOSITORY.git
    git clone --quiet --bare . "$REMOTE"
    ln -s "$REPO/tests/cli/gh_stand_in.py" ../bin/gh
    export GH_COMMENTS=$BATS_TEST_TMPDIR/comments.json
    echo '[]' >"$GH_COMMENTS"
}

# review_pull_request NUMBER CELLS [INPUT_NAME=VALUE...]: reviews an edit of the working tree.
review_pull_request() {
    tile_map "$2" >maps/map.tmx
    action review INPUT_REVISIONS=HEAD INPUT_COMMENT=true INPUT_PICTURE_BRANCH=pictures "PULL_REQUEST=$1" "${@:3}"
}

# linked_pictures BRANCH: prints the path on that branch of each picture that the Markdown on standard input shows.
linked_pictures() {
    /usr/bin/python3 -c 'import re, sys, urllib.parse
for link in re.findall(r"/studio/game/raw/([\w%./-]+)", sys.stdin.read(), re.ASCII):
    print(urllib.parse.unquote(link).removeprefix(f"refs/heads/{sys.argv[1]}/"))' "$1"
}

# Git then acts as it does in a container job, whose user does not own the workspace.
disown_repository() {
    export GIT_TEST_ASSUME_DIFFERENT_OWNER=1
}

# workflow_step NAME: runs that step of release.yml.
workflow_step() {
    bash -eo pipefail -c "$(/usr/bin/python3 -c 'import sys, yaml
jobs = yaml.safe_load(sys.stdin)["jobs"].values()
[script] = [step["run"] for job in jobs for step in job["steps"] if step.get("name") == sys.argv[1]]
print(script)' "$1" <"$REPO/.github/workflows/release.yml")"
}

# documented LANGUAGE: prints the blocks of that language in docs/ci.md.
documented() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" "$REPO/docs/ci.md"
}

@test "the action lints, and its matcher reads each finding" {
    repository
    ends_with 0 '*' action lint
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" '### tmrender lint passed*'
    rm maps/tiles.png
    ends_with 1 '::add-matcher::*' action lint INPUT_PATHS=$'maps\r\n\n'
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" $'### tmrender lint failed\n\n    maps/tiles.tsx:*missing-file*'
    assert_like "$(tail -n 1 "$GITHUB_OUTPUT")" status=1
    local pattern
    pattern=$(/usr/bin/python3 -c 'import json, sys
print(json.load(sys.stdin)["problemMatcher"][0]["pattern"][0]["regexp"])' <"$REPO/packaging/action/lint-matcher.json")
    action lint | grep -qP "$pattern"
}

@test "the action checks goldens, with options that no shell reads" {
    repository
    # shellcheck disable=SC2016 # Nothing may expand it.
    local folder='my $(touch ran) goldens'
    renders maps -o "$folder/"
    ends_with 0 '*2 passed, 0 failed*' action check INPUT_PATHS=maps "INPUT_OPTIONS=--golden '$folder'"
    tile_map 4,3/2,1 >maps/map.tmx
    ends_with 1 '*1 passed, 1 failed*' action check INPUT_PATHS=maps "INPUT_OPTIONS=--golden '$folder'"
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" '### tmrender check failed*    FAIL maps/map.tmx*'
    [[ -s tmrender-report/index.html && ! -e ran ]]
}

@test "the action reviews a branch, and the names of branches and files stay text" {
    repository
    # shellcheck disable=SC2016 # Nothing may expand them.
    local branch='x$(touch${IFS}ran);`touch${IFS}ran`' name='::error::$(touch ran).tmx'
    git switch --quiet --create "$branch"
    tile_map 4,3/2,1 >maps/map.tmx
    cp maps/tiles.* .
    tile_map 1,1 >"$name"
    commit
    action review "INPUT_REVISIONS=main...$branch" >../log
    assert_like "$(<../log)" '::stop-commands::*::error::*::+([0-9a-f])::'
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" '*maps/map.tmx*'
    assert_like "$(tail -n 1 "$GITHUB_OUTPUT")" status=1
    [[ -s tmrender-report/index.html && ! -e ran ]]
    ends_with 1 '*' action review "INPUT_REVISIONS=main...$branch" INPUT_FAIL_ON_CHANGE=true
}

@test "the action lints only what a pull request adds, unless the history is missing" {
    repository
    echo '<map' >maps/old.tmx
    commit
    echo '<map' >maps/new.tmx
    commit
    ends_with 1 '!(*old.tmx*)' action lint INPUT_REVISIONS=HEAD~...HEAD
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" '*    maps/new.tmx:2: error: *'
    git clone --quiet --depth 1 "file://$PWD" ../shallow
    cd ../shallow
    ends_with 1 '*::notice::*fetch-depth*old.tmx*' action lint INPUT_REVISIONS=HEAD~...HEAD
}

@test "the action edits its one comment, whose pictures are on a branch of one commit" {
    needs_full_suite jq
    hosted_repository
    # shellcheck disable=SC2016 # Nothing may expand it.
    local branch='-art/$(touch${IFS}ran)#é)' body
    review_pull_request 7 4,3/2,1 "INPUT_PICTURE_BRANCH=$branch"
    # A person has copied the comment, and another workflow has written one.
    jq '[.[0] + {id: 50, user: {login: "someone"}}, .[0] + {id: 51, body: "Coverage"}] + .' "$GH_COMMENTS" >../earlier.json
    cp ../earlier.json "$GH_COMMENTS"
    review_pull_request 7 1,1/1,1 "INPUT_PICTURE_BRANCH=$branch"
    diff <(jq '.[:-1]' ../earlier.json) <(jq '.[:-1]' "$GH_COMMENTS")
    body=$(jq -r '.[-1].body' "$GH_COMMENTS")
    [[ $body != "$(jq -r '.[-1].body' ../earlier.json)" && $body == *"$(<"$GITHUB_STEP_SUMMARY")"* && ! -e ran ]]
    assert_like "$body" '*/studio/game/actions/runs/99).'
    ends_with 0 '7-*.png' linked_pictures "$branch" <<<"$body"
    diff <(linked_pictures "$branch" <<<"$body") <(git -C "$REMOTE" ls-tree -r --name-only "refs/heads/$branch")
    ends_with 0 1 git -C "$REMOTE" rev-list --count "refs/heads/$branch"
    review_pull_request 7 1,1/1,1 INPUT_PATHS=maps
    ends_with 0 4 jq length "$GH_COMMENTS"
}

@test "two pull requests at once keep each other's pictures" {
    needs_full_suite jq
    hosted_repository
    local pair
    # The hook lets another review finish in the middle of the next push, once with no branch and once with one.
    for pair in 1 2; do
        cat >"$REMOTE/hooks/pre-receive" <<END
#!/bin/sh
rm "\$0"
unset \$(git rev-parse --local-env-vars) GIT_QUARANTINE_PATH
"$REPO/packaging/action/push-pictures" pictures other-$pair "$PWD/maps"
END
        chmod +x "$REMOTE/hooks/pre-receive"
        ends_with 0 '!(*::warning*)' review_pull_request $pair 4,3/2,1
    done
    ends_with 0 $'1-*.png\n2-*.png\nother-1/tiles.png\nother-2/tiles.png' git -C "$REMOTE" ls-tree -r --name-only pictures
    ends_with 0 1 git -C "$REMOTE" rev-list --count pictures
}

@test "the branch of pictures keeps the fifty latest reviews" {
    needs_full_suite 'fifty pushes'
    hosted_repository
    local name
    for name in {1..50} 1 51; do "$REPO/packaging/action/push-pictures" pictures "$name" "$PWD/maps"; done
    diff <(git -C "$REMOTE" ls-tree --name-only pictures | sort -n) <(printf '%s\n' 1 {3..51})
}

@test "the action refuses a branch that it did not make, or that someone has added to" {
    needs_full_suite jq
    hosted_repository
    local branch refs
    review_pull_request 7 4,3/2,1
    git clone --quiet --branch pictures "$REMOTE" ../edited
    (cd ../edited && touch notes && git add notes && git commit --quiet --amend --no-edit && git push --quiet --force)
    refs=$(git ls-remote "$REMOTE")
    for branch in main pictures; do
        ends_with 2 '*::error::*did not make*' review_pull_request 7 1,1/1,1 INPUT_PICTURE_BRANCH=$branch
        assert_like "$(<"$GITHUB_STEP_SUMMARY")" '*maps/map.tmx*There are no pictures here*did not make*'
    done
    ends_with 0 "$refs" git ls-remote "$REMOTE"
}

@test "with a read-only token the action writes its summary, and says why it has no pictures" {
    needs_full_suite jq
    hosted_repository
    ln -s "$(type -P false)" "$REMOTE/hooks/pre-receive"
    ends_with 0 '*hook declined*HTTP 403*::warning::The comment*::warning::There are no pictures*' \
        review_pull_request 7 4,3/2,1 GH_TOKEN=read-only
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" "*maps/map.tmx*There are no pictures here*'contents: write'*fork*"
    ends_with 1 '' grep -F .png "$GITHUB_STEP_SUMMARY"
    [[ -s tmrender-report/index.html ]]
}

@test "the action says what is wrong with its inputs" {
    repository
    ends_with 2 "::error::*needs the input 'revisions'." action review
    ends_with 2 '::error::*must be lint, check or review.' action draw
    ends_with 2 '::error::*not a valid name*' action review INPUT_REVISIONS=HEAD INPUT_PICTURE_BRANCH=a:main
    ends_with 2 '*is not a revision*' action review INPUT_REVISIONS=--output=x
    assert_like "$(<"$GITHUB_STEP_SUMMARY")" '### tmrender review met an error*is not a revision*'
}

@test "the action reviews a workspace that another user owns" {
    repository
    tile_map 4,3/2,1 >maps/map.tmx
    disown_repository
    ends_with 128 '*dubious ownership*' git status
    ends_with 0 '*1 changed*' action review INPUT_REVISIONS=HEAD
}

@test "the action leaves out its own checkout, which is a submodule" {
    repository
    git init --quiet ../copy
    mkdir ../copy/testdata
    echo '<map' >../copy/testdata/broken.tmx
    (cd ../copy && commit)
    git submodule --quiet add ../copy 'tools/tm[render]'
    commit
    ends_with 1 '*testdata/broken.tmx*' action lint
    GITHUB_ACTION_PATH="$PWD/./tools/tm[render]"
    ends_with 0 '*' action lint
    ends_with 0 '*' action lint INPUT_PATHS=$'maps\ntools'
    action review INPUT_REVISIONS=HEAD~..HEAD
    assert_like "$(tail -n 1 "$GITHUB_OUTPUT")" status=0
}

@test "the release's job reads git in its container, and checks the program and not its manual" {
    needs_full_suite PyYAML
    repository
    disown_repository
    workflow_step 'Trust the workspace'
    git log -1
    mkdir -p build/release/tmrender-1-{windows,linux}
    touch build/release/tmrender-1-{windows/tmrender{.1,.exe,-diff.1},linux/tmrender{,.1}}
    ln -s "$(type -P echo)" ../bin/python
    TARGET=windows SUFFIX=.exe ends_with 0 'tools/check-release *-windows/tmrender.exe' workflow_step 'Check the program'
    TARGET=linux SUFFIX='' ends_with 0 'tools/check-release *-linux/tmrender' workflow_step 'Check the program'
}

@test "actionlint passes our workflow and the documented one" {
    command -v actionlint || skip 'needs actionlint, which Debian does not package'
    repository
    mkdir -p .github/workflows tools/tmrender
    cp "$REPO/.github/workflows/release.yml" .github/workflows
    documented yaml >.github/workflows/maps.yml
    cp "$REPO/action.yml" .
    cp "$REPO/action.yml" tools/tmrender
    actionlint
}

@test "the hook stops a commit that deletes an atlas" {
    needs_full_suite pre-commit
    repository
    git init --quiet ../tmrender
    cp "$REPO/.pre-commit-hooks.yaml" ../tmrender
    (cd ../tmrender && commit)
    documented sh | bash -e
    # An old fault stops no commit.
    echo '<map' >maps/old.tmx
    git add maps
    git commit --quiet --no-verify --message 'Break a map'
    git add --all
    # pre-commit warns of a `rev` that it does not support.
    ends_with 0 '!(*WARNING*)' git commit --message 'Add the hook'
    git rm --quiet maps/tiles.png
    ends_with 1 '*tmrender lint*Failed*missing-file*' git commit --message 'Lose an atlas'
}

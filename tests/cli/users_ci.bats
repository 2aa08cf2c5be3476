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
        INPUT_REPORT=tmrender-report INPUT_FAIL_ON_CHANGE=false "${@:2}" "$REPO/packaging/action/run"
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

@test "the action says what is wrong with its inputs" {
    repository
    ends_with 2 "::error::*needs the input 'revisions'." action review
    ends_with 2 '::error::*must be lint, check or review.' action draw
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
    git add --all
    # pre-commit warns of a `rev` that it does not support.
    ends_with 0 '!(*WARNING*)' git commit --message 'Add the hook'
    git rm --quiet maps/tiles.png
    ends_with 1 '*tmrender lint*Failed*missing-file*' git commit --message 'Lose an atlas'
}

#!/usr/bin/env bats
# The GitHub action's script and the pre-commit hook, as a runner and git call them.

load helpers

# A repository with two maps in maps/, on the branch main.
repository() {
    mkdir -p bin game/maps
    ln -s "$TMRENDER" bin/tmrender
    export PATH=$PWD/bin:$PATH
    export GITHUB_STEP_SUMMARY=$PWD/summary.md GITHUB_OUTPUT=$PWD/outputs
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

@test "the hook stops a commit that deletes an atlas" {
    needs_full_suite pre-commit
    repository
    git init --quiet ../hooks
    cp "$REPO/.pre-commit-hooks.yaml" ../hooks
    (cd ../hooks && commit)
    echo "repos: [{repo: ../hooks, rev: $(git -C ../hooks rev-parse HEAD), hooks: [{id: tmrender-lint}]}]" \
        >.pre-commit-config.yaml
    pre-commit install
    commit
    git rm --quiet maps/tiles.png
    ends_with 1 '*tmrender lint*Failed*missing-file*' git commit --message 'Lose an atlas'
}

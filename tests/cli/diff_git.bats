#!/usr/bin/env bats
# diff --git, on repositories that are made here. diff_trees.bats has what it shares with folders.

load helpers

# enter_new_repository NAME
enter_new_repository() {
    isolate_git
    export WORK=$BATS_TEST_TMPDIR/work
    git init --quiet --initial-branch main "$WORK/$1"
    cd "$WORK/$1" || return
}

# Writes a map that uses art/tiles.tsx from a folder beside that.
add_map() {
    mkdir -p -- "${1%/*}"
    tile_map "${2:-1,2/3,4}" | sed 's|"tiles|"../art/tiles|' >"$1"
}

add_art() {
    mkdir -p "$1"
    cp "$WORK"/tiles.{png,tsx} "$1"
}

repaint() {
    images "paint ${1:-art}/tiles.png 2 rrwwbbyyrg/rrwwbbyyby"
}

# Its second commit repaints the atlas.
make_game() {
    enter_new_repository game
    add_art art
    add_map town/inn.tmx
    add_map wild/cave.tmx
    commit
    repaint
    commit
}

BOTH='atlas art/tiles.png changed: 2 maps*town/inn.tmx: 16 pixels*wild/cave.tmx: 16 pixels*'

# finds GLOB REVISIONS [ARGUMENT...]: status 1, and nothing is written below the current folder.
finds() {
    local before
    before=$(folder_state)
    ends_with 1 "$1" "$TMRENDER" diff --git "${@:2}" && diff <(echo "$before") <(folder_state)
}

@test "each revision is drawn with its own atlas, whatever the working tree holds" {
    make_game
    rm -r art town
    finds "$BOTH" HEAD~..HEAD
    finds "$BOTH" HEAD~..
    renders diff --git HEAD..HEAD
}

@test "three dots start from the merge base" {
    make_game
    git switch --quiet --create side HEAD~
    add_map town/shop.tmx
    commit
    finds 'added: 1 map?  town/shop.tmx: 8x8?1 added, 2 unchanged' main...side
    finds 'atlas*added*' main..side
}

@test "one revision is compared with the working tree, less what git ignores" {
    make_game
    renders diff --git HEAD
    finds "$BOTH" HEAD~
    echo build/ >.gitignore
    add_map build/copy.tmx
    add_map town/shop.tmx 1
    rm wild/cave.tmx
    finds 'added: 1 map*shop*removed: 1 map*cave*1 unchanged' HEAD
}

@test "what a sparse checkout leaves out is read from the index" {
    make_game
    git sparse-checkout set town
    [[ ! -e wild && ! -e art ]]
    renders diff --git HEAD
    finds "$BOTH" HEAD~
    finds '*1 map*wild/cave.tmx*0 unchanged' HEAD~ wild
    add_map town/inn.tmx 1,1/1,1
    finds 'edited: 1 map*town/inn.tmx: 48 pixels*1 unchanged' HEAD
    git checkout --quiet .
    git sparse-checkout set --sparse-index art
    cp "$WORK/tiles.png" art
    ends_with 1 "$BOTH" "$TMRENDER" diff --git HEAD
}

@test "paths limit the maps as in git diff, from any folder" {
    make_game
    local inn='atlas art/tiles.png changed: 1 map*town/inn.tmx*0 unchanged'
    finds "$inn" HEAD~..HEAD town
    finds "$inn" HEAD~ '*inn.tmx'
    finds "$inn" HEAD~..HEAD ':!wild'
    cd town
    finds "$BOTH" HEAD~..HEAD
    finds "$BOTH" HEAD~
    finds "$inn" HEAD~..HEAD .
    refuses 'the paths select no map or world on either side' diff --git HEAD~..HEAD town
}

@test "odd names are only names" {
    make_game
    add_map $'./-x/a b\n"é\xff.tmx'
    mv town/inn.tmx town/--help.tmx
    commit
    git update-ref refs/heads/-b HEAD
    finds 'added: 1 map?  -x/a b*.tmx: 8x8?1 added, 0 unchanged' HEAD~..-b -- -x
    finds '*town/inn.tmx -> town/--help.tmx*' HEAD~
    renders diff --git -b
    refuses "'--output=x' is not a revision*" diff --git --output=x
    refuses 'the paths select no map*' diff --git HEAD~..HEAD -- --output=x
    [[ ! -e x ]]
}

@test "no git, no repository and a bad revision are clear errors" {
    make_game
    refuses "'nope' is not a revision of this repository" diff --git nope..HEAD
    refuses "'HEAD:art/tiles.png' is not a revision*" diff --git HEAD:art/tiles.png
    refuses '*outside repository*' diff --git HEAD ../elsewhere
    refuses '*outside --root' diff --git HEAD~..HEAD --root town
    fails_cleanly 'git is needed*' env PATH=/nowhere "$TMRENDER" diff --git HEAD
    cd ..
    refuses 'not a git repository*' diff --git HEAD
}

@test "symbolic links are followed inside the revision" {
    enter_new_repository game
    add_art day
    add_art night
    repaint night
    ln -s day art
    add_map town/inn.tmx
    commit
    ln -sfn night art
    finds 'atlas art/tiles.png changed*16 pixels*' HEAD
    commit
    finds 'atlas art/tiles.png changed*16 pixels*' HEAD~..HEAD
    ln -sfn art art
    commit
    ends_with 2 '*Too many levels of symbolic links*' "$TMRENDER" diff --git HEAD~..HEAD
}

@test "a map reads nothing outside the repository" {
    make_game
    ln -s "$WORK/tiles.png" absolute.png
    ln -s ../tiles.png relative.png
    local number=0
    for path in ../tiles.png "$WORK/tiles.png" absolute.png relative.png 'art\..\..\TILES.png'; do
        atlas_map "$path" >"$number.tmx"
        number=$((number + 1))
    done
    atlas_map "$(pwd -P)/art/tiles.png" >inside.tmx
    commit
    for revisions in HEAD~..HEAD HEAD~; do
        ends_with 2 '*outside the repository*1 added, 2 unchanged*' "$TMRENDER" diff --git "$revisions"
        ends_with 2 '*5 broken*' "$TMRENDER" diff --git "$revisions"
    done
}

@test "bare, shallow and linked clones work, and missing history is named" {
    make_game
    git worktree add --quiet ../linked HEAD~
    git clone --quiet --bare . ../bare
    git clone --quiet --depth 1 "file://$PWD" ../shallow
    cd ../linked
    finds "$BOTH" main
    cd ../bare
    finds "$BOTH" HEAD~..HEAD
    refuses 'there is no working tree*' diff --git HEAD
    cd ../shallow
    renders diff --git HEAD
    refuses "'HEAD~' is not a revision*shallow*--unshallow*" diff --git HEAD~...HEAD
}

@test "a submodule is read at each revision's commit" {
    enter_new_repository art
    add_art .
    cp "$WORK/map.tmx" sample.tmx
    commit
    enter_new_repository game
    git submodule --quiet add "$WORK/art" art
    add_map town/inn.tmx
    commit
    (cd ../art && repaint . && commit)
    git -C art pull --quiet
    local both='atlas art/tiles.png changed: 2 maps*art/sample.tmx*town/inn.tmx: 16 pixels*'
    finds "$both" HEAD
    commit
    finds "$both" HEAD~..HEAD
    finds '*1 map*art/sample.tmx*0 unchanged' HEAD~..HEAD art
    git submodule --quiet deinit art
    finds "$both" HEAD~..HEAD

    git clone --quiet . ../plain
    cd ../plain
    renders diff --git HEAD..HEAD
    ends_with 2 '*warning: *art*git submodule update --init*not compared*broken*' \
        "$TMRENDER" diff --git HEAD~..HEAD
}

@test "a path may lie inside a submodule" {
    make_game
    enter_new_repository outer
    git submodule --quiet add "$WORK/game" game
    git -C game checkout --quiet HEAD~
    mkdir docs
    touch docs/notes.txt
    commit
    git -C game checkout --quiet main
    local inn='*1 map*game/town/inn.tmx*0 unchanged'
    finds "$inn" HEAD game/town
    commit
    for path in game/town ./game/town/ game/town/inn.tmx '*inn.tmx' "$(pwd -P)/game/town" ':(icase)GAME/town' ':!game/wild'; do
        finds "$inn" HEAD~..HEAD "$path"
    done
    finds "$inn" HEAD~..HEAD game ':(exclude)game/wild'
    cd docs
    finds "$inn" HEAD~..HEAD ../game/town
    finds "$inn" HEAD~..HEAD :/game/town

    git clone --quiet .. "$WORK/plain"
    cd "$WORK/plain"
    ends_with 2 '*git submodule update --init*select no map*' "$TMRENDER" diff --git HEAD~..HEAD game/town
}

@test "a pointer that cannot be resolved is an error, on either side" {
    make_game
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 1 >art/tiles.png
    commit
    ends_with 2 '*broken: 2 maps*Git LFS pointer*' "$TMRENDER" diff --git HEAD~..HEAD
    ends_with 2 '*broken: 2 maps*earlier version*Git LFS pointer*' "$TMRENDER" diff --git HEAD..HEAD~
}

@test "Git LFS files are read, or downloaded without writing to the repository" {
    needs_full_suite git-lfs
    enter_new_repository game
    git lfs install --skip-repo
    git lfs track '*.png'
    add_art art
    add_map town/inn.tmx
    add_map wild/cave.tmx
    commit
    repaint
    commit
    finds "$BOTH" HEAD~..HEAD
    renders diff --git HEAD
    git worktree add --quiet ../linked HEAD~
    (cd ../linked && finds "$BOTH" main)

    git clone --quiet "file://$PWD" ../clone
    cd ../clone
    [[ $(find .git/lfs/objects -type f | wc -l) == 1 ]]
    rm -r .git/hooks
    mkdir ../scratch
    TMPDIR=$WORK/scratch finds "$BOTH" HEAD~..HEAD
    rmdir ../scratch

    git config --global safe.bareRepository explicit
    git config lfs.fetchexclude '*.png'
    git remote set-url origin ../game
    GIT_LFS_SKIP_SMUDGE=1 GIT_DIR=.git finds "$BOTH" HEAD~..HEAD
    cd town
    finds "$BOTH" HEAD~..HEAD
}

@test "--exclude starts below a named folder, as in a batch, and spares what is named" {
    make_game
    local inn='*1 map*town/inn.tmx*0 unchanged'
    finds "$inn" HEAD~ --exclude wild/cave.tmx
    finds "$inn" HEAD~ town wild --exclude ./cave.tmx
    finds "$inn" HEAD~ town/inn.tmx --exclude town/ --exclude '*.tmx'
    cd wild
    finds "$inn" HEAD~ . ../town --exclude ./cave.tmx
}

@test "a broken map's line names it once" {
    make_game
    ends_with 2 "*1 map?  town/inn.tmx: --show-layer 'Sky' matches no layer*" \
        "$TMRENDER" diff --git HEAD~ town --show-layer Sky
}

@test "a second revision after a space is refused, unless a file has that name" {
    enter_new_repository spaced
    add_art art
    add_map maps/a.tmx
    git add --all
    git commit --quiet --message first
    refuses "'HEAD' is a revision, not a path; to compare two, write 'main..HEAD'*" diff --git main HEAD maps
    git branch maps
    renders diff --git main maps
}

@test "maps that are fetched ahead of need are told apart, whether equal, edited or changed by an atlas" {
    needs_full_suite 'over a second'
    local number
    enter_new_repository many
    add_art art
    for number in {10..69}; do add_map "maps/$number.tmx" "1,1/1,$((number % 3 + 1))"; done
    git add --all
    git commit --quiet --message first
    add_map maps/40.tmx 4,4/4,4
    images 'paint art/tiles.png 2 rrwwbbyyrg/rrwwbbyyby'
    git commit --quiet --all --message second
    ends_with 1 '*edited: 1 map*tiles.png changed: 19 maps*20 changed, 40 unchanged' "$TMRENDER" diff --git HEAD~..HEAD
}

@test "a commit is compared with its parent by git's shorthands" {
    make_game
    finds "$BOTH" 'HEAD^!'
    finds "$BOTH" HEAD^-
    git switch --quiet --create side HEAD~
    add_map town/shop.tmx
    commit
    git merge --quiet --no-edit main
    finds 'atlas*3 maps*' 'HEAD^!'
    finds 'added: 1 map*shop*2 unchanged' HEAD^-2
    refuses "'main~^' is not a revision*" diff --git 'main~^!'
}

@test "the variables that editors and hooks set for git change nothing" {
    make_game
    local variable inn='*1 map*town/inn.tmx*0 unchanged'
    for variable in GIT_{LITERAL,GLOB,NOGLOB,ICASE}_PATHSPECS=1 GIT_TRACE=1 GIT_DIR=.git GIT_INDEX_FILE=.git/index; do
        ends_with 0 '' env "$variable" "$TMRENDER" diff --git HEAD
        ends_with 1 "$inn" env "$variable" "$TMRENDER" diff --git HEAD~ '*inn.tmx' WILD
    done
}

@test "a hook's variables do not reach into a submodule" {
    make_game
    enter_new_repository outer
    git submodule --quiet add "$WORK/game" game
    commit
    git -C game checkout --quiet HEAD~
    commit
    GIT_DIR=$PWD/.git GIT_OBJECT_DIRECTORY=$PWD/.git/objects finds '*2 changed, 0 unchanged' 'HEAD^!'
}

@test "a name that the disk spells otherwise than git is the same file" {
    make_game
    local composed=$'for\xc3\xaat' decomposed=$'fore\xcc\x82t'
    mkdir "$composed"
    cp art/tiles.png "$composed/$composed.png"
    atlas_map "$decomposed.png" >"$composed/$composed.tmx"
    commit
    mv "$composed/$composed.tmx" "$composed/$decomposed.tmx"
    mv "$composed/$composed.png" "$composed/$decomposed.png"
    mv "$composed" "$decomposed"
    git config core.ignorecase true
    mv town Town
    renders diff --git HEAD
    add_map Town/inn.tmx 1,1/1,1
    add_map Town/shop.tmx
    cp "$WORK/tiles.png" "$decomposed/$decomposed.png"
    finds "edited*town/inn.tmx*atlas $composed/$composed.png changed*added*town/shop.tmx*1 unchanged" HEAD
    finds "*$composed/$composed.tmx*1 changed, 0 unchanged" HEAD "$composed"
}

@test "an edit is seen even where git was told not to look for one" {
    make_game
    git update-index --assume-unchanged town/inn.tmx
    git update-index --skip-worktree wild/cave.tmx
    add_map town/inn.tmx 1,1/1,1
    add_map wild/cave.tmx 1,1/1,1
    finds 'edited: 2 maps*' HEAD
}

@test "files are read through the filter that the user set up, whose complaints are passed on" {
    enter_new_repository game
    git config filter.secret.clean base64
    git config filter.secret.smudge 'base64 -d'
    git config filter.secret.required true
    printf '%s filter=secret\n' '*.png' inn.tmx >.gitattributes
    add_art art
    add_map town/inn.tmx
    add_map wild/cave.tmx
    commit
    repaint
    finds "$BOTH" HEAD
    commit
    renders diff --git HEAD
    cd town
    GIT_FLUSH=0 finds "$BOTH" 'HEAD^!'
    git config filter.secret.smudge 'yes noise | head -n 50000 >&2; echo the key is missing >&2; false'
    ends_with 2 '*broken*the key is missing*' timeout 600 "$TMRENDER" diff --git 'HEAD^!'
}

# fake_git_lfs SCRIPT: makes the last commit's atlas a pointer, and runs the script in place of git-lfs.
fake_git_lfs() {
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 1 >art/tiles.png
    commit
    mkdir ../programs ../scratch
    printf '#!/bin/sh\n%s\n' "$1" >../programs/git-lfs
    chmod +x ../programs/git-lfs
    export PATH=$WORK/programs:$PATH TMPDIR=$WORK/scratch
}

@test "git-lfs's own reason for a failure is passed on" {
    make_game
    fake_git_lfs 'echo "batch response: over its data quota" >&2; exit 2'
    ends_with 2 '*Git LFS pointer*: batch response: over its data quota*' "$TMRENDER" diff --git 'HEAD^!'
}

@test "the folder of a download goes even if the run is killed" {
    make_game
    fake_git_lfs "touch '$WORK/started'; until [ -e '$WORK/killed' ]; do sleep 0.01; done
        mkdir -p \"\$(git config lfs.storage)/late\"; touch '$WORK/ended'"
    "$TMRENDER" diff --git 'HEAD^!' 3>&- &
    eventually test -e ../started
    kill -KILL $!
    touch ../killed
    eventually test -e ../ended
    eventually rmdir ../scratch
}

@test "a map or tileset that cannot be had does not pass for one whose art is unchanged" {
    make_game
    local file
    for file in town/inn.tmx art/tiles.tsx; do
        printf '\0GITCRYPT\0secret' >"$file"
        commit
        ends_with 2 "*broken*$file*git-crypt unlock*" "$TMRENDER" diff --git HEAD..HEAD
    done
    git rev-parse HEAD:wild/cave.tmx | sed 's|..|.git/objects/&/|' | xargs rm
    ends_with 2 '*cave.tmx: git does not have the object*' "$TMRENDER" diff --git HEAD..HEAD wild
}

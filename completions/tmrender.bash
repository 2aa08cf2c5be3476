# shellcheck shell=bash
# bash completion for tmrender, which lists the candidates itself.

_tmrender() {
    local word words=() answer
    # bash makes three words of --option=value.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]}" "$2" 2>/dev/null)

    COMPREPLY=()
    for word in "${answer[@]:1}"; do
        [[ $word != "$2"* ]] || COMPREPLY+=("${word%%$'\t'*}")
    done
    case ${answer[0]-} in
    folders) compopt -o dirnames ;;
    files)
        # bash's own completion of files applies only when nothing else matches.
        compopt -o default -o filenames
        ((${#COMPREPLY[@]} == 0)) || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
        ;;
    esac
}

complete -F _tmrender tmrender

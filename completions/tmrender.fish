# fish completion for tmrender, which lists the candidates itself.

function __tmrender_candidates
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l option ''
    if set -l parts (string match -r -- '^(--[^=]+)=(.*)' "$typed")
        set -a words $parts[2]
        set option $parts[2]=
        set typed $parts[3]
    end
    set -l program (string replace -r -- '^~/' $HOME/ $words[1])
    command -q $program; or return
    set -l answer ($program --complete $words[2..] "$typed" 2>/dev/null)

    set -l candidates $answer[2..]
    switch "$answer[1]"
        case files
            set -a candidates (__fish_complete_path "$typed")
        case folders
            set -a candidates (__fish_complete_directories "$typed" '')
    end
    string join \n -- $option$candidates
end

complete -c tmrender --no-files --arguments '(__tmrender_candidates)'

#compdef tmrender
# zsh completion for tmrender, which lists the candidates itself.

local -a before answer candidates
local result=1
before=("${(@Q)words[2,CURRENT-1]}")
compset -P 1 '--*=' && before+=("${IPREFIX%=}")
answer=("${(@f)$(${(Q)${words[1]/#\~\//$HOME/}} --complete "${before[@]}" "$PREFIX" 2>/dev/null)}")

candidates=(${${answer[2,-1]%$'\t'}/$'\t'/:})
_describe tmrender candidates && result=0
case $answer[1] in
files) _files && result=0 ;;
folders) _files -/ && result=0 ;;
esac
return result

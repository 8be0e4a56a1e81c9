# Bash completion for bench-compare's programs. The flags and their choices come from --help.

_bench_compare_complete() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    if [[ $current == -* ]]; then
        words=$("$1" --help | sed -n 's/^  \(--[a-z_-]*\).*/\1/p'; echo --help --version)
    elif [[ $previous =~ ^--[a-z_-]+$ ]]; then
        words=$("$1" --help | sed -n "s/^  $previous \([a-z-]*|[a-z|-]*\).*/\1/p" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}

complete -o default -F _bench_compare_complete bench-run bench-compare bench-db bench-trace

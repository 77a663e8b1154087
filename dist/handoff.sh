# Written by hook-to-otlp. Takes the payload, answers the agent, and leaves Node to work in the background.
case $FI_HOOK_SYNC in 1 | [Tt]* | [Yy]* | [Oo][Nn]) exec "${fi_node:-node}" "${0%/*}/emit.js" "$@" ;; esac
# An agent may kill the hook's process group once it returns. Bash can leave that group by itself, and dash cannot.
[ -z "$BASH_VERSINFO$fi_left" ] && [ -x /usr/bin/setsid ] && fi_left=1 exec /usr/bin/setsid /bin/sh "$0" "$@"
# An exported payload would not fit in Node's environment. A closing terminal can end Node's first try.
set +a; trap '' HUP; unset fi_in fi_left
fi_in=$(PATH=/usr/bin:/bin:$PATH; exec cat)
case "$1 $fi_in" in 'cursor '* | *'"cursor_version"'*) printf %s '{}' ;; esac
[ -z "$BASH_VERSINFO" ] || set -m
(trap '' HUP INT TERM; for i in 1 2; do printf %s "$fi_in" | "${fi_node:-node}" "${0%/*}/emit.js" "$@" $$ && break; done) </dev/null >/dev/null 2>&1 &

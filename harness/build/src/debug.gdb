# Stops in the bot's `choose` on every turn, and leaves gdb when the game is over.
set breakpoint pending on
set confirm off
set pagination off
set print thread-events off
set print inferior-events off
# `backtrace` does better than the trace that a panic would print.
unset environment RUST_BACKTRACE
# Forgets the harness's own functions, some of which are called `choose` too.
symbol-file

# `step` stays in the bot's own code: the source of the rest is not at hand.
pipe -d INTO skip -rfunction ^<?(umatobi_sdk|core|std|alloc):: INTO cat >/dev/null

# Each `pipe` hides a remark that the bot is not loaded yet.
pipe break choose | cat >/dev/null

set language rust
pipe tbreak umatobi_sdk::plugin::about_to_call | cat >/dev/null
commands
  silent
  break *(_function as usize)
  commands
    silent
    step
  end
  continue
end
set language auto

pipe break rust_panic | cat >/dev/null
commands
  silent
  echo Stopped at the panic: `backtrace` shows the way there.\n
end

pipe break _exit | cat >/dev/null
commands
  silent
  quit
end

echo \nYour bot stops in `choose` on each turn. Try next, step, print NAME, break FILE:LINE, continue or quit.\n\n
run
